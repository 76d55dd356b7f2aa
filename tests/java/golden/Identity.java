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
            for (int i = 0; i < 3; i++) {
                if (n % 16 == i) published = counter;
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
}
