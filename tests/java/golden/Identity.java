/** Objects with identity, and memory. */
class Identity {
    static class Counter {
        int count;

        synchronized void add(int n) { count += n; }
    }

    static Counter published;

    static class EscapesOnOnePath {
        static int demo(int n) {
            Counter counter = new Counter();
            counter.add(n);
            if (n % 4 == 0) {
                published = counter;
                return -1;
            }
            return counter.count;
        }

        static long run(int n) { return demo(n); }
    }

    static class UsedAfterRareEscape {
        static int demo(int n) {
            Counter counter = new Counter();
            for (int i = 0; i < 30; i += 10) {
                if (n % 16 * 10 == i) published = counter;
                counter.count += n;
            }
            return counter.count;
        }

        static long run(int n) { return demo(n) + (published == null ? 0 : published.count); }
    }

    static class LockedAtExit {
        static int demo(int n) {
            Counter counter = new Counter();
            synchronized (counter) {
                if (n < 0) counter.notify();
                counter.count = n;
            }
            return counter.count;
        }

        static long run(int n) { return demo(n); }
    }

    static class SmallArray {
        static int demo(int n) {
            int[] pair = {1, 1};
            for (int i = 0; i < n; i++) {
                int sum = pair[0] + pair[1];
                pair[0] = pair[1];
                pair[1] = sum;
            }
            return pair[1];
        }

        static long run(int n) { return demo(n % 9); }
    }

    static class Varargs {
        static int sum(Point... points) {
            int sum = 0;
            for (Point p : points) sum += p.x() * p.y();
            return sum;
        }

        static int demo(int n) { return sum(new Point(n, 2), new Point(3, n), new Point(n, n)); }

        static long run(int n) { return demo(n); }
    }

    static class Lambdas {
        interface Step { int apply(int x); }

        static Step twice(Step step) { return x -> step.apply(step.apply(x)); }

        static int demo(int n) { return twice(x -> x * n).apply(3); }

        // The other lambdas leave the profile of `twice` with no favourite.
        static long run(int n) {
            if (n % 2 == 0) return demo(n);
            Step[] others = {x -> x + 1, x -> x - 2, x -> x ^ 3, x -> x | 4, x -> x & 5};
            for (Step other : others) n += twice(other).apply(n);
            return demo(n);
        }
    }

    static class ReadOnce {
        static final Counter COUNTER = new Counter();
        static final int[] STEPS = {1, 2, 3, 4, 5, 6};

        static int demo(Counter counter, int[] steps, int n) {
            for (int i = 0; i < n; i++) counter.count += steps[i];
            return counter.count;
        }

        static long run(int n) {
            try {
                return demo(COUNTER, STEPS, n < 0 ? 7 : n % 7);
            } catch (ArrayIndexOutOfBoundsException e) {
                return -COUNTER.count;
            }
        }
    }

    static class ColdCallee {
        static int outlined(Counter counter) { return counter.count++; }

        static int demo(int n) {
            Counter counter = new Counter();
            counter.count = n;
            if (n % 16 == 0) n = outlined(counter);
            return counter.count + n;
        }

        static long run(int n) { return demo(n); }
    }

    static class LargeCallee {
        static void stir(Counter c) {
            c.count ^= c.count >> 1; c.count ^= c.count >> 2; c.count ^= c.count >> 3; c.count ^= c.count >> 4;
            c.count ^= c.count >> 5; c.count ^= c.count >> 6; c.count ^= c.count >> 7; c.count ^= c.count >> 8;
            c.count ^= c.count >> 9; c.count ^= c.count >> 10; c.count ^= c.count >> 11; c.count ^= c.count >> 12;
            c.count ^= c.count >> 13; c.count ^= c.count >> 14; c.count ^= c.count >> 15; c.count ^= c.count >> 16;
            c.count ^= c.count >> 17; c.count ^= c.count >> 18; c.count ^= c.count >> 19; c.count ^= c.count >> 20;
            c.count ^= c.count >> 21; c.count ^= c.count >> 22; c.count ^= c.count >> 23; c.count ^= c.count >> 24;
            c.count ^= c.count >> 25; c.count ^= c.count >> 26; c.count ^= c.count >> 27; c.count ^= c.count >> 28;
        }

        static int demo(int n) {
            Counter counter = new Counter();
            counter.count = n;
            stir(counter);
            return counter.count;
        }

        static long run(int n) { return demo(n); }
    }

    static class Chain {
        interface Step { int apply(int n); }

        static class Stage {
            Stage previous;
            Step step;

            Stage then(Step step) {
                Stage next = new Stage();
                next.previous = this;
                next.step = step;
                return next;
            }

            int apply(int n) {
                for (Stage stage = this; stage.previous != null; stage = stage.previous) n = stage.step.apply(n);
                return n;
            }
        }

        static int demo(int n) { return new Stage().then(x -> x + n).then(x -> x * 3).apply(n); }

        static long run(int n) { return demo(n) + new Stage().then(x -> -x).then(x -> x ^ 5).then(x -> x >> 1).apply(n); }
    }

    static class Caught {
        static Exception kept;

        static int half(int n) {
            if (n % 2 != 0) throw new IllegalArgumentException("odd");
            return n / 2;
        }

        static int demo(int n) {
            try {
                return half(n);
            } catch (IllegalArgumentException e) {
                if (n < 0) kept = e;
                return -1;
            }
        }

        static long run(int n) { return demo(n) + (n < 0 ? kept.getStackTrace()[1].getLineNumber() : 0); }
    }
}
