// group: objects
/** Builds and walks binary trees, and fills a search tree. SIZE is the number of trees. */
public class Trees {
    static final int SIZE = 300;

    static final class Node {
        int key;
        Node left, right;

        Node(int key, Node left, Node right) {
            this.key = key;
            this.left = left;
            this.right = right;
        }

        int weight() { return key + (left == null ? 0 : left.weight()) + (right == null ? 0 : right.weight()); }
    }

    static Node full(int depth, int key) {
        return depth == 0 ? new Node(key, null, null) : new Node(key, full(depth - 1, key * 2), full(depth - 1, key + 1));
    }

    static Node insert(Node node, int key) {
        if (node == null) return new Node(key, null, null);
        if (key < node.key) node.left = insert(node.left, key);
        else if (key > node.key) node.right = insert(node.right, key);
        return node;
    }

    static long grow(int count, Bench.Rng rng) {
        long hash = 0;
        Node search = null;
        for (int i = 0; i < count; i++) {
            hash = Bench.mix(hash, full(13, i).weight());
            for (int k = 0; k < 500; k++) search = insert(search, rng.nextInt(50_000));
        }
        return Bench.mix(hash, search.weight());
    }

    public static void main(String[] args) {
        Bench bench = new Bench(args, SIZE);
        while (bench.next()) bench.done(grow(bench.size, bench.rng()));
    }
}
