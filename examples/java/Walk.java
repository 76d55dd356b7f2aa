public class Walk {
    value record Point(long x, long y) {}

    public static void main(String[] args) {
        Object[] trail = new Object[1000];
        Point at = new Point(0, 0);
        for (int i = 0; i < 10_000_000; i++) {
            Point step = new Point(i % 3, 1);
            at = new Point(at.x + step.x, at.y + step.y);
            if (i % 10 == 0) trail[i % 1000] = at;
        }
        System.out.println(trail[0]);
    }
}
