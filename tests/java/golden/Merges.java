/** Values that meet at merges and loop headers. */
class Merges {
    static class Branches {
        static Line heap = new Line(new Point(1, 2), new Point(3, 4));

        static int demo(int n) {
            Line line = n % 3 == 0 ? heap : n % 3 == 1 ? null : new Line(new Point(n, 0), null);
            int twice = n * 2;
            return twice + (line == null ? 0 : line.from().x());
        }

        static long run(int n) { return demo(n); }
    }

    static class LoopHeader {
        static Point heap = new Point(1, 2);

        static int demo(int n) {
            Point previous = null, current = heap;
            for (int i = 0; i < n; i++) {
                previous = current;
                current = new Point(current.y(), current.x() + i);
            }
            return previous == null ? -1 : previous.x() + current.y();
        }

        static long run(int n) { return demo(n % 6); }
    }

    static class Depths {
        value record Box(Object content) {}

        static Box heap = new Box(new Point(1, 2));
        static Point point = new Point(3, 4);

        static int demo(int n) {
            Box box = n % 3 == 0 ? heap : n % 3 == 1 ? new Box(point) : new Box(new Point(n, n));
            int twice = n * 2;
            return twice + ((Point) box.content()).x();
        }

        static long run(int n) { return demo(n); }
    }

    static class Cyclic {
        value record Chain(int head, Chain tail) {}

        static int demo(int n) {
            Chain chain = null;
            for (int i = 0; i < n; i++) chain = new Chain(i, chain);
            return chain == null ? 0 : chain.tail() == null ? 1 : chain.head() + chain.tail().head();
        }

        static long run(int n) { return demo(n % 6); }
    }

    static class Exponential {
        value record L1(Line a, Line b, Line c, Line d) {}
        value record L2(L1 a, L1 b, L1 c, L1 d) {}
        value record L3(L2 a, L2 b, L2 c, L2 d) {}
        value record L4(L3 a, L3 b, L3 c, L3 d) {}
        value record L5(L4 a, L4 b, L4 c, L4 d) {}

        static L5 heap = build(7);

        static L5 build(int n) {
            Line line = new Line(new Point(n, 1), null);
            L1 l1 = new L1(line, line, line, line);
            L2 l2 = new L2(l1, l1, l1, l1);
            L3 l3 = new L3(l2, l2, l2, l2);
            L4 l4 = new L4(l3, l3, l3, l3);
            return new L5(l4, l4, l4, l4);
        }

        static int demo(int n) {
            L5 old = heap;
            L5 tree = n % 2 == 0 ? old : new L5(old.d(), old.c(), old.b(), old.a());
            int twice = n * 2;
            return twice + tree.a().b().c().d().a().from().x();
        }

        static long run(int n) { return demo(n); }
    }

    static class OnePointer {
        static Point heap = new Point(1, 2);
        static Object first, second;

        static void demo(int n) {
            Point p = n % 2 == 0 ? heap : new Point(n, n);
            if (n % 4 < 2) first = p;
            second = p;
        }

        static long run(int n) {
            demo(n);
            return ((Point) second).x();
        }
    }

    static class OncePerLoop {
        static Object sink;

        static void demo(int n) {
            Point p = new Point(n, n);
            for (int i = 0; i < n; i++) sink = p;
        }

        static long run(int n) {
            demo(n % 8);
            return n;
        }
    }

    static class SeveralClasses {
        sealed interface Result {}
        value record Ok(long number) implements Result {}
        value record Failed(int code) implements Result {}
        record Other() implements Result {}

        static final Result OTHER = new Other();

        static Result outlined(int n) { return n % 3 == 0 ? new Ok(n) : n % 3 == 1 ? new Failed(n) : OTHER; }

        static long demo(int n) {
            Result result = outlined(n);
            return result instanceof Ok ok ? ok.number() : result instanceof Failed failed ? -failed.code() : 0;
        }

        static long run(int n) { return demo(n); }
    }
}
