/** `==`, the identity hash and boxing. */
class Operations {
    static class Equality {
        value record Sample(double level, Point at) {}

        static final double[] LEVELS = {0.0, -0.0, Double.NaN};

        static boolean demo(Sample a, Sample b) { return a == b; }

        static long run(int n) {
            return demo(new Sample(LEVELS[n % 3], new Point(1, 2)), new Sample(LEVELS[n / 3 % 3], new Point(1, 2))) ? 1 : 0;
        }
    }

    static class ProfiledEquality {
        static final Object[] OBJECTS = {new Point(1, 2), new Point(1, 2), new Point(2, 1), "text", null};

        static boolean demo(Object a, Object b) { return a == b; }

        static long run(int n) { return demo(OBJECTS[n < 0 ? 3 : n % 3], OBJECTS[Math.abs(n) / 3 % 5]) ? 1 : 0; }
    }

    static class Hash {
        static int demo(int n) { return System.identityHashCode(new Line(new Point(n, 1), null)); }

        static long run(int n) { return demo(n); }
    }

    static class Boxing {
        static long demo(int n) {
            Long sum = 0L;
            for (Integer i = 0; i < n; i++) sum += i;
            return sum;
        }

        static long run(int n) { return demo(n % 9); }
    }
}
