/**
 * Loops that are entered in the middle. Each case is a program that prints one number. A short first call lets the
 * profile see a loop's exit, so that the code after it is compiled too.
 */
class Loops {
    static final int TRIPS = 200_000;

    static class Initialized {
        static long demo(Point step) {
            Point at = new Point(0, 0);
            for (int i = 0; i < TRIPS; i++) at = new Point(at.x() + step.x(), at.y() ^ step.y() + i);
            return at.x() + at.y();
        }

        public static void main(String[] args) { System.out.println(demo(new Point(3, 4))); }
    }

    static class Nested {
        static long demo() {
            Point total = new Point(0, 0);
            for (int round = 0; round < TRIPS / 10; round++) {
                for (int i = 0; i < 10; i++) total = new Point(total.x() + i, round);
            }
            return total.x() + total.y();
        }

        public static void main(String[] args) { System.out.println(demo()); }
    }

    static class Prologue {
        static value class Sum {
            final int seed;
            final long total;

            Sum(int trips) {
                seed = trips;
                long sum = 0;
                for (int i = 0; i < trips; i++) sum += i;
                total = sum;
            }
        }

        public static void main(String[] args) {
            Sum first = new Sum(3), second = new Sum(TRIPS);
            System.out.println(first.seed + first.total + second.seed + second.total);
        }
    }

    static class OnStack {
        static int demo(int trips) {
            return new Point(trips, switch (trips) {
                case 0 -> 0;
                default -> {
                    int sum = 0;
                    for (int i = 0; i < trips; i++) sum += i;
                    yield sum;
                }
            }).y();
        }

        public static void main(String[] args) { System.out.println(demo(3) + demo(TRIPS)); }
    }

    static class Locked {
        long work;

        synchronized long demo(Point step) {
            for (int i = 0; i < TRIPS; i++) work += new Point(step.y(), i).x();
            return work;
        }

        public static void main(String[] args) { System.out.println(new Locked().demo(new Point(3, 4))); }
    }

    static class Unpredictable {
        static final int[] LEFT = {3, 9, 4, 1}, RIGHT = {5, 2, 8, 0};

        static double demo(int[] left, int[] right, int n) {
            int i = n & 3, j = n >> 2 & 3, factor = 0;
            double weight = left[i] + right[j];
            if (Integer.bitCount(n * 0x9E3779B1) % 2 == 0) {
                weight += left[i];
                factor = right[j];
            }
            return n % 3 == 0 ? weight : weight * factor;
        }

        static long run(int n) { return (long) demo(LEFT, RIGHT, n); }
    }
}
