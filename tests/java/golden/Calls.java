/** Values that cross real calls. */
class Calls {
    static class Recursive {
        static Point demo(Point p, int depth) {
            if (depth == 0) return p;
            Point inner = demo(new Point(p.y(), p.x() + p.y()), depth - 1);
            return new Point(inner.x(), -inner.y());
        }

        static long run(int n) { return demo(new Point(n, 1), n % 5).y(); }
    }

    static class Receiver {
        value record Scale(double factor) {
            double outlined(double x) { return x * factor; }
        }

        static long demo(int n) { return (long) new Scale(n).outlined(1.5); }

        static long run(int n) { return demo(n); }
    }

    static class Dispatched {
        interface Move { Point outlined(Point p); }

        static class Right implements Move { public Point outlined(Point p) { return new Point(p.x() + 1, p.y()); } }
        static class Up extends Right { public Point outlined(Point p) { return new Point(p.x(), p.y() + 1); } }
        static class Down extends Right { public Point outlined(Point p) { return new Point(p.x(), p.y() - 1); } }
        static class Stay extends Right { public Point outlined(Point p) { return p; } }
        static class Away extends Right { public Point outlined(Point p) { return null; } }
        value record By(int step) implements Move { public Point outlined(Point p) { return new Point(step, p.x()); } }

        static final Right[] RIGHTS = {new Right(), new Up(), new Down(), new Stay(), new Away()};
        static final Move[] MOVES = {RIGHTS[0], RIGHTS[1], RIGHTS[2], RIGHTS[3], new By(5)};

        static Point demo(Move move, Right right, int n) { return right.outlined(move.outlined(new Point(n, n))); }

        static long run(int n) {
            Point p = demo(MOVES[n % 5], RIGHTS[n / 5 % 5], n);
            return p == null ? -1 : p.x() * 31 + p.y();
        }
    }

    static class Erased {
        interface Step<T> { T outlined(T input); }

        static class Swap implements Step<Point> {
            public Point outlined(Point p) { return new Point(p.y(), p.x()); }
        }

        static final Step<Point> STEP = new Swap();

        static int demo(int n) { return STEP.outlined(new Point(n, 1)).y(); }

        static long run(int n) { return demo(n); }
    }

    static class TooWide {
        value record Row(long a, long b, long c, long d, long e, long f, long g, long h, String name) {}

        static Row demo(Row r) { return new Row(r.h, r.a, r.b, r.c, r.d, r.e, r.f, r.g, r.name); }

        static long run(int n) {
            Row r = demo(new Row(n, 2, 3, 4, 5, 6, 7, n * 8L, "row"));
            return r.a + r.b * 3 + r.h * 5 + r.name.length();
        }
    }

    static class ErasedField {
        value record Maybe<T>(T item) {}

        static <T> Maybe<T> outlined(Maybe<T> first, T second) { return first.item() == null ? new Maybe<>(second) : first; }

        static int demo(int n) { return outlined(new Maybe<>(n % 2 == 0 ? null : new Point(n, 1)), new Point(2, n)).item().y(); }

        static long run(int n) { return demo(n); }
    }
}
