// group: erased
/** Looks spans up in a generic tree by recursion, which answers with a generic option. SIZE is the number of queries. */
public class Search {
    static final int SIZE = 600_000;

    value record Span(int from, int to) implements Comparable<Span> {
        public int compareTo(Span o) { return from != o.from ? Integer.compare(from, o.from) : Integer.compare(to, o.to); }
    }

    value record Match(long weight, int depth) {}

    value record Maybe<T>(T item) {
        boolean isPresent() { return item != null; }
    }

    record Tree<K extends Comparable<K>>(K key, long weight, Tree<K> left, Tree<K> right) {}

    static <K extends Comparable<K>> Maybe<Match> find(Tree<K> tree, K key, int depth) {
        if (tree == null) return new Maybe<>(null);
        int order = key.compareTo(tree.key());
        if (order == 0) return new Maybe<>(new Match(tree.weight(), depth));
        return find(order < 0 ? tree.left() : tree.right(), key, depth + 1);
    }

    static Tree<Span> build(int low, int high) {
        if (low >= high) return null;
        int middle = (low + high) >>> 1;
        return new Tree<>(new Span(middle / 8, middle % 8), middle * 7L, build(low, middle), build(middle + 1, high));
    }

    static long query(Tree<Span> tree, int count) {
        long hash = 0;
        for (int i = 0; i < count; i++) {
            Maybe<Match> found = find(tree, new Span(i / 9 % 140, i % 9), 0);
            if (found.isPresent()) hash = Bench.mix(hash, found.item().weight() + found.item().depth());
        }
        return hash;
    }

    public static void main(String[] args) {
        Bench bench = new Bench(args, SIZE);
        Tree<Span> tree = build(0, 1_024);
        while (bench.next()) bench.done(query(tree, bench.size));
    }
}
