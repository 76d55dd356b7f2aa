/** Values that are stored in place. */
class Flat {
    static class Field {
        static final Field HOLDER = new Field();
        Line line = new Line(new Point(1, 2), null);

        static int demo(Field holder, int n) {
            holder.line = new Line(new Point(holder.line.from().y(), n), n % 2 == 0 ? null : holder.line.from());
            return holder.line.from().x();
        }

        static long run(int n) { return demo(HOLDER, n) + (HOLDER.line.to() == null ? 1 : 0); }
    }

    static class Elements {
        value record Named(String name, int rank) {}

        static final Named[] NAMES = {new Named("a", 1), null, new Named("ccc", 3)};

        static void demo(Named[] names, int i, int j) {
            Named kept = names[i];
            names[i] = names[j];
            names[j] = kept;
        }

        static long run(int n) {
            demo(NAMES, n % 3, n / 3 % 3);
            return NAMES[0] == null ? 0 : NAMES[0].name().length();
        }
    }

    static class Covariant {
        static final Point[] POINTS = {new Point(1, 2), new Point(3, 4)};

        static int demo(Object[] array, int n) {
            Point old = (Point) array[n & 1];
            array[n & 1] = n < 0 ? "misfit" : new Point(old.y(), n);
            return old.x();
        }

        static long run(int n) {
            try {
                return demo(POINTS, n);
            } catch (ArrayStoreException e) {
                return -1;
            }
        }
    }

    static class Copies {
        static final Point[] FROM = {new Point(1, 2), null, new Point(5, 6)}, TO = new Point[3];

        static int demo(int n) {
            System.arraycopy(FROM, n & 1, TO, 0, 2);
            Point[] copy = TO.clone();
            return copy[0] == null ? copy[1].x() : copy[0].y();
        }

        static long run(int n) { return demo(n); }
    }

    static class Sealed {
        sealed interface Amount permits Whole, Part {}
        value record Whole(long count) implements Amount {}
        value record Part(short above, float below) implements Amount {}

        static final Amount[] AMOUNTS = {new Whole(1), new Part((short) -1, 2), null};

        static long demo(Amount[] amounts, int n) {
            Amount before = amounts[n % 3];
            amounts[n % 3] = before instanceof Whole whole ? new Part((short) -n, whole.count()) : new Whole(n);
            return before instanceof Part part ? part.above() + (long) part.below() : 0;
        }

        static long run(int n) { return demo(AMOUNTS, n); }
    }
}
