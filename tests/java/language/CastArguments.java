/** A reference that is a value on one path and an identity object on another is cast to one of them, and passed. */
public class CastArguments {
    value record Point(int x) {}

    static class Node { int count; }

    static final Node SHARED = new Node();

    static int touch(Node node, int depth) {
        if (depth > 0) return touch(node, depth - 1);
        return ++(node != null ? node : SHARED).count;
    }

    static Node weigh(Long amount, int depth) { return depth == 0 ? SHARED : weigh(amount, depth - 1); }

    static int asNode(int n) { return touch((Node) (n % 7 == 0 && (n & 1) == 0 ? (Object) new Point(n) : (Object) new Node()), 4); }

    static int asValue(int n, int rare) {
        Node node = weigh(null, 4);
        return weigh((Long) (rare == 1 && (n & 1) == 0 ? (Object) node : (Object) Long.valueOf(1)), 4).count;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int n = 0; n < 10_000; n++) {
            try {
                sum += asNode(n) + asValue(n, Integer.bitCount(n * 0x9E3779B1) % 3);
            } catch (ClassCastException e) {
                sum *= 3;
            }
        }
        System.out.println(sum);
    }
}
