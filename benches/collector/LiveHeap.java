// group: collector
/** Keeps SIZE MB of small trees alive and replaces them at random, among as much short-lived garbage. */
public class LiveHeap {
    static final int SIZE = 100;
    static final int DEPTH = 5;
    /** At 32 bytes for each of a tree's 63 nodes. */
    static final int TREES_PER_MB = 500;
    static final int REPLACEMENTS = 100_000;

    record Node(long key, Node left, Node right) {}

    static Node tree(int depth, long key) {
        return depth == 0 ? new Node(key, null, null) : new Node(key, tree(depth - 1, key * 3), tree(depth - 1, key + 1));
    }

    static long sum(Node node) { return node == null ? 0 : node.key() + sum(node.left()) + sum(node.right()); }

    static long churn(Node[] forest, Bench.Rng rng) {
        long hash = 0;
        for (int i = 0; i < REPLACEMENTS; i++) {
            forest[rng.nextInt(forest.length)] = tree(DEPTH, i);
            hash = Bench.mix(hash, sum(tree(DEPTH, hash)));
        }
        return hash + sum(forest[0]);
    }

    public static void main(String[] args) {
        Bench bench = new Bench(args, SIZE);
        Node[] forest = new Node[bench.size * TREES_PER_MB];
        for (int i = 0; i < forest.length; i++) forest[i] = tree(DEPTH, i);
        Bench.Rng rng = bench.rng();
        while (bench.next()) bench.done(churn(forest, rng));
    }
}
