// group: library
import java.util.HashMap;
import java.util.Map;

/** Reads and updates hash maps whose keys and items are values. SIZE is the number of steps. */
public class Maps {
    static final int SIZE = 600_000;

    value record Cell(int x, int y) {}

    value record Heat(double level, int visits) {
        Heat plus(Heat o) { return new Heat(level + o.level, visits + o.visits); }
    }

    value record Zone(short row, short column) {}

    static long walk(Map<Cell, Heat> heat, Map<Zone, Long> tolls, int steps, Bench.Rng rng) {
        Heat cold = new Heat(0, 0);
        long hash = 0;
        for (int i = 0; i < steps; i++) {
            int x = rng.nextInt(30), y = rng.nextInt(30);
            double around = heat.getOrDefault(new Cell(x - 1, y), cold).level() + heat.getOrDefault(new Cell(x, y - 1), cold).level();
            if (heat.containsKey(new Cell(x + 1, y))) hash += tolls.get(new Zone((short) (x / 4), (short) (y / 4)));
            heat.merge(new Cell(x, y), new Heat(1 / (1 + around), 1), Heat::plus);
        }
        return Bench.mix(hash, heat.get(new Cell(3, 3)).level());
    }

    public static void main(String[] args) {
        Bench bench = new Bench(args, SIZE);
        Map<Zone, Long> tolls = new HashMap<>();
        for (int i = 0; i < 64; i++) tolls.put(new Zone((short) (i / 8), (short) (i % 8)), i * 1_000L);
        while (bench.next()) bench.done(walk(new HashMap<>(), tolls, bench.size, bench.rng()));
    }
}
