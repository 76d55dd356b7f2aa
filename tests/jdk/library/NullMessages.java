/** A NullPointerException says what was null. */
public class NullMessages {
    static int[][] grid = new int[2][];
    NullMessages next;
    long size;

    static String nothing(Object key, int[] path) { return null; }

    static void show(Runnable action) {
        try {
            action.run();
        } catch (NullPointerException thrown) {
            thrown.addSuppressed(new Error());
            System.out.println(thrown.getMessage() + " " + thrown.getSuppressed().length);
        }
    }

    public static void main(String[] args) {
        var node = new NullMessages();
        int row = args.length;
        show(() -> node.next.size = 5L + row);
        show(() -> System.out.println(node.next.next));
        show(() -> grid[row][1] = 2);
        show(() -> System.out.println(grid[1].length));
        show(() -> nothing(node, null).indexOf("a", row > 0 ? 1 : 2));
        show(() -> { Integer boxed = null; System.out.println(boxed + 1); });
        show(() -> (row > 0 ? node : node.next).toString());
        show(() -> java.util.stream.Stream.of(nothing(null, null)).forEach(String::length));
        show(() -> { throw new NullPointerException(); });
    }
}
