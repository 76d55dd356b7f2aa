// group: escape
import java.util.function.LongUnaryOperator;

/** Prices parcels by one long method, and by rules that a mutable builder collects. SIZE is the number of parcels. */
public class Tariffs {
    static final int SIZE = 3_000_000;

    static final class Parcel {
        int grams, length, width, height, zone;
        long cents;
    }

    static final class Rules {
        LongUnaryOperator first, second;

        Rules first(LongUnaryOperator rule) { first = rule; return this; }
        Rules second(LongUnaryOperator rule) { second = rule; return this; }
        long apply(long cents) { return second.applyAsLong(first.applyAsLong(cents)); }
    }

    static void price(Parcel p) {
        int volume = p.length * p.width * p.height, girth = p.length + 2 * (p.width + p.height);
        p.cents = 350 + Math.max(p.grams, volume / 5) / 20;
        p.cents += Math.max(girth - 120, 0) * 3L + Math.max(p.length - 40, 0) * 5L;
        p.cents += Math.max(p.width - 30, 0) * 7L + Math.max(p.height - 30, 0) * 7L;
        p.cents += Math.max(p.grams - 5_000, 0) / 10 + Math.max(p.grams - 15_000, 0) / 4;
        p.cents += p.cents * p.zone / 16 + Math.min(p.zone, 3) * 40L;
        p.cents += Math.max(p.zone - 5, 0) * (long) Math.max(p.grams, 1_000) / 100;
        p.cents -= Math.min(p.cents / 10, Math.max(20 - p.length, 0) * (long) Math.max(20 - p.width, 0));
        p.cents += Math.abs(p.length - p.width) + Math.abs(p.width - p.height) + Math.abs(p.height - p.length);
        p.cents += (p.grams & 7) + (p.length & 3) + (p.width & 3) + (p.height & 3);
        p.cents = (p.cents + 4) / 5 * 5;
    }

    static long adjusted(long cents, int zone, int grams) {
        long taxed = new Rules().first(c -> c + zone).second(c -> c * 119 / 100).apply(cents);
        long insured = new Rules().first(c -> c + grams / 64).second(c -> Math.max(c, 500)).apply(taxed);
        long rounded = new Rules().first(c -> c - zone * 2L).second(c -> c & ~3L).apply(insured);
        long capped = new Rules().first(c -> Math.min(c, grams + 900L)).second(c -> c + 1).apply(rounded);
        return new Rules().first(c -> c ^ zone).second(c -> c + grams % 3).apply(capped);
    }

    static long ship(int count, Bench.Rng rng) {
        long hash = 0;
        for (int i = 0; i < count; i++) {
            Parcel parcel = new Parcel();
            parcel.grams = rng.nextInt(20_000);
            parcel.length = rng.nextInt(60);
            parcel.width = rng.nextInt(40);
            parcel.height = i & 31;
            parcel.zone = i & 7;
            price(parcel);
            hash = Bench.mix(hash, adjusted(parcel.cents, parcel.zone, parcel.grams));
        }
        return hash;
    }

    public static void main(String[] args) {
        Bench bench = new Bench(args, SIZE);
        while (bench.next()) bench.done(ship(bench.size, bench.rng()));
    }
}
