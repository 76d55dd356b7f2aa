/** Values that come from outside the compilation. */
class Sources {
    static class EveryOrigin {
        static Point global = new Point(1, 2);
        static Object erased = new Point(5, 6);
        static final Point[] POINTS = {new Point(7, 8)};
        static final EveryOrigin HOLDER = new EveryOrigin();
        Line line = new Line(new Point(3, 4), null);

        static Line outlined(int n) { return new Line(null, new Point(n, n)); }

        static int demo(int origin, Line parameter) {
            Point p = switch (origin) {
                case 0 -> parameter.from();
                case 1 -> global;
                case 2 -> HOLDER.line.from();
                case 3 -> POINTS[0];
                case 4 -> outlined(origin).to();
                case 5 -> (Point) erased;
                default -> new Point(origin, 1);
            };
            return p.x() * 31 + p.y();
        }

        static long run(int n) { return demo(n % 7, new Line(new Point(n, 9), null)); }
    }

    static class TypeGuard {
        interface Shape { Shape grown(int by); int area(); }

        value record Square(int side) implements Shape {
            public Shape grown(int by) { return new Square(side + by); }
            public int area() { return side * side; }
        }

        static Object shape = new Square(2);

        static int demo(int n) {
            Shape s = (Shape) shape;
            if (n % 2 == 0) s = s.grown(n);
            return n + s.area();
        }

        static long run(int n) { return demo(n); }
    }

    static class Constructor {
        static value class Outlined {
            final int size;

            Outlined(int n) { size = n * 2; }
        }

        static int demo(int n) { return new Outlined(n).size; }

        static long run(int n) { return demo(n); }
    }

    static class Numbered {
        static Point global = new Point(1, 2);
        static int sink;

        static void outlined() { sink++; }

        static int demo(int n) {
            Point p = global;
            int sum = p.x();
            outlined();
            sink = sum;
            for (int i = 0; i < n; i++) sum = sum * 3 + p.x();
            return sum + p.x();
        }

        static long run(int n) { return demo(n % 4); }
    }

    static class BelowCast {
        static Object point = new Point(1, 2), text = "no point";

        static int demo(Object o, int n) {
            int sum = 0;
            for (int i = 0; i < n; i++) {
                if (o instanceof Point p) sum += p.y();
            }
            return sum;
        }

        static long run(int n) { return demo(n % 2 == 0 ? point : text, n % 5); }
    }

    static class LateInlined {
        static Point global = new Point(1, 2);

        static int outlined(Point v) { return v.y(); }

        static int inlined(Point v) {
            outlined(v);
            return v.x();
        }

        static int demo() {
            Point v = global;
            inlined(v);
            return v.x();
        }

        static long run(int n) { return demo() + n; }
    }

    static class NullTest {
        static int demo(Line line) { return line == null ? -1 : line.to() == null ? -2 : line.to().x(); }

        static long run(int n) { return demo(n % 3 == 0 ? null : new Line(null, n % 3 == 1 ? null : new Point(n, 0))); }
    }

    static class ClassName {
        static int demo(Object object) { return object.getClass().getName().length(); }

        static long run(int n) { return demo(n % 2 == 0 ? "text" : ClassName.class); }
    }

    static class ConstantText {
        static int demo(int n) { return "literal".charAt(n & 3) + "literal".length(); }

        static long run(int n) { return demo(n); }
    }
}
