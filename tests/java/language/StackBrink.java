// The stack runs out under compiled frames that hold locks and objects which are not on the heap. Each frame then takes
// a path that has never run, so it is rebuilt with almost no stack left.
public class StackBrink {
    value record Span(long from, long to, Object rest) {}

    static final class Counter {
        int count;
    }

    interface Step {
        long take(Span span, int limit);
    }

    static final Object LOCK = new Object();
    static int entered, left, damaged;
    static Object sink;

    static long inlined(Span span, Counter counter, int limit) {
        synchronized (counter) {
            counter.count++;
            return descend(new Span(span.from + 1, span.to + 1, span.rest), limit - 1);
        }
    }

    static long descend(Span span, int limit) {
        if (limit == 0) return span.to - span.from;
        Counter counter = new Counter();
        int[] scratch = {limit, 0, 0};
        entered++;
        try {
            synchronized (LOCK) {
                return inlined(span, counter, limit);
            }
        } catch (StackOverflowError e) {
            sink = counter;
            if (counter.count > 1 || scratch[0] != limit || span.to - span.from != 7) damaged++;
            throw e;
        } finally {
            left++;
        }
    }

    /** Every call is dispatched, and goes between compiled and interpreted code as each class grows hot. */
    static final Step[] STEPS = {
        (span, limit) -> next(span, limit),
        (span, limit) -> next(new Span(span.from, span.to, LOCK), limit) + 1,
        (span, limit) -> next(span, limit) + (span == new Span(0, 7, span) ? 1 : 0),
    };

    static long next(Span span, int limit) {
        return limit == 0 ? span.to : STEPS[(limit & 0xFF) % 3].take(span, limit - 1);
    }

    static boolean isHeld(Object lock) {
        try {
            lock.notify();
            return true;
        } catch (IllegalMonitorStateException e) {
            return false;
        }
    }

    public static void main(String[] args) {
        long sum = 0;
        int overflows = 0;
        for (int round = 0; round < 3; round++) {
            for (int i = 0; i < 1500; i++) {
                int limit = i == 1499 ? -1 : i % 5;
                for (int kind = 0; kind < 2; kind++) {
                    try {
                        sum += kind == 0 ? descend(new Span(i, i + 7, null), limit) : next(new Span(0, i, null), limit);
                    } catch (StackOverflowError e) {
                        overflows++;
                    }
                }
            }
            System.out.println(sum + " " + overflows + " " + (entered - left) + " " + damaged + " " + isHeld(LOCK));
        }
    }
}
