// The messages of the exceptions that the VM throws, the first time that hot code fails.
public class VmMessages {
    value record Point(int x) {}
    static class Plain {
        Object copy() throws CloneNotSupportedException { return clone(); }
    }

    static final int HOT = 30_000;

    static long attempt(int fault) throws CloneNotSupportedException {
        int[] ints = new int[fault == 0 ? -7 : 3];
        Point[] points = new Point[fault == 1 ? Integer.MIN_VALUE : 2];
        Object[] erased = points;
        ints[fault == 2 ? 3 : 0] = 1;
        erased[fault == 3 ? -1 : 0] = new Point(2);
        Object[] plains = new Plain[1];
        plains[0] = fault == 4 ? "text" : fault == 5 ? new Point(1) : fault == 6 ? ints : null;
        Object point = fault == 7 ? new Plain() : fault == 8 ? "text" : fault == 9 ? ints : points[0];
        long result = ((Point) point).x + ints[fault == 10 ? Integer.MAX_VALUE : 0];
        result += 7 / (fault == 11 ? 0 : 1) + 7 % (fault == 12 ? 0 : 2);
        result += result / (fault == 13 ? 0L : 1L) + result % (fault == 14 ? 0L : 2L);
        if (fault == 15) new Plain().copy();
        return result;
    }

    public static void main(String[] args) {
        long total = 0;
        for (int i = 0; i < HOT + 16; i++) {
            try {
                total += attempt(i - HOT);
            } catch (ClassCastException e) {
                // HotSpot goes on to name modules and loaders, which not every VM has.
                int modules = e.getMessage().indexOf(" (");
                System.out.println(modules < 0 ? e.getMessage() : e.getMessage().substring(0, modules));
            } catch (RuntimeException | CloneNotSupportedException e) {
                System.out.println(e);
            }
        }
        System.out.println(total);
    }
}
