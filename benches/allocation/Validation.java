// group: escape
/** Checks readings, of which one in eight throws to a handler close by. SIZE is the number of readings. */
public class Validation {
    static final int SIZE = 1_000_000;

    value record Reading(int sensor, double level) {}

    static final class OutOfRange extends Exception {
        private static final long serialVersionUID = 1;
        final double excess;

        OutOfRange(double excess) {
            super("out of range");
            this.excess = excess;
        }
    }

    static double calibrated(Reading reading) throws OutOfRange {
        if (reading.level() > 7) throw new OutOfRange(reading.level() - 7);
        return reading.level() * (1 + reading.sensor() * 0.01);
    }

    static long check(int count, Bench.Rng rng) {
        double total = 0, excess = 0;
        for (int i = 0; i < count; i++) {
            try {
                total += calibrated(new Reading(i & 15, rng.nextDouble(0, 8)));
            } catch (OutOfRange e) {
                excess += e.excess;
            }
        }
        return Bench.mix(Bench.mix(0, total), excess);
    }

    public static void main(String[] args) {
        Bench bench = new Bench(args, SIZE);
        while (bench.next()) bench.done(check(bench.size, bench.rng()));
    }
}
