/** Objects whose constructors have not returned, at a deoptimization. */
class Larval {
    static class HalfBuilt {
        static int built, surprises;

        static value class Labelled {
            final Line line;
            final Point missing;
            final int late;

            Labelled(int n) {
                line = new Line(new Point(n, -n), null);
                missing = null;
                // An effect, so that the guard after it cannot start again from before the constructor.
                built++;
                if (n < 0) surprises++;
                late = n * 3;
            }
        }

        static int demo(int n) {
            Labelled l = new Labelled(n);
            return l.line.from().y() + l.late + (l.missing == null && l.line.to() == null ? 100 : 0);
        }

        static long run(int n) { return demo(n) + built + surprises; }
    }

    static class MergedAtExit {
        static Line heap = new Line(new Point(1, 2), null);
        static String seen = "";

        static int demo(int n) {
            int kind = Math.abs(n % 3);
            Line line = kind == 0 ? heap : kind == 1 ? null : new Line(null, new Point(n, 5));
            int twice = n * 2;
            if (n < 0) seen = String.valueOf(line);
            return twice;
        }

        static long run(int n) { return demo(n) + seen.hashCode(); }
    }
}
