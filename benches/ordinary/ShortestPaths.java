// group: objects
import java.util.Arrays;

/** Dijkstra's algorithm with a binary heap of Comparable entries. SIZE is the number of searches. */
public class ShortestPaths {
    static final int SIZE = 30;
    static final int VERTICES = 10_000;

    record Edge(int to, int cost, Edge next) {}

    record Visit(int vertex, long distance) implements Comparable<Visit> {
        public int compareTo(Visit other) { return Long.compare(distance, other.distance); }
    }

    static final class Heap<T extends Comparable<T>> {
        private Object[] items = new Object[16];
        int size;

        @SuppressWarnings("unchecked")
        private T at(int index) { return (T) items[index]; }

        void add(T item) {
            if (size == items.length) items = Arrays.copyOf(items, size * 2);
            int index = size++;
            for (; index > 0 && item.compareTo(at((index - 1) / 2)) < 0; index = (index - 1) / 2) items[index] = at((index - 1) / 2);
            items[index] = item;
        }

        T take() {
            T least = at(0), last = at(--size);
            int index = 0;
            for (int child = 1; child < size; child = 2 * index + 1) {
                if (child + 1 < size && at(child + 1).compareTo(at(child)) < 0) child++;
                if (last.compareTo(at(child)) <= 0) break;
                items[index] = at(child);
                index = child;
            }
            items[index] = last;
            return least;
        }
    }

    static long search(Edge[] edges, int from) {
        long[] best = new long[VERTICES];
        Arrays.fill(best, Long.MAX_VALUE);
        Heap<Visit> open = new Heap<>();
        open.add(new Visit(from, best[from] = 0));
        long total = 0;
        while (open.size > 0) {
            Visit visit = open.take();
            if (visit.distance() > best[visit.vertex()]) continue;
            total += visit.distance();
            for (Edge e = edges[visit.vertex()]; e != null; e = e.next()) {
                long distance = visit.distance() + e.cost();
                if (distance < best[e.to()]) open.add(new Visit(e.to(), best[e.to()] = distance));
            }
        }
        return total;
    }

    public static void main(String[] args) {
        Bench bench = new Bench(args, SIZE);
        Bench.Rng rng = bench.rng();
        Edge[] edges = new Edge[VERTICES];
        for (int i = 0; i < VERTICES * 6; i++) edges[i / 6] = new Edge(rng.nextInt(VERTICES), 1 + rng.nextInt(99), edges[i / 6]);
        while (bench.next()) {
            long hash = 0;
            for (int i = 0; i < bench.size; i++) hash = Bench.mix(hash, search(edges, i % VERTICES));
            bench.done(hash);
        }
    }
}
