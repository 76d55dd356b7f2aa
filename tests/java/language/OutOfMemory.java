// An allocation that cannot succeed throws OutOfMemoryError from hot code, and the program carries on.
public class OutOfMemory {
    value record Tally(long sum, int failures) {}

    static Object kept;

    static int allocate(int kind, int length) {
        kept = switch (kind) {
            case 0 -> new long[length];
            case 1 -> new Tally[length];
            case 2 -> new Object[length];
            default -> new double[2][length];
        };
        return length;
    }

    public static void main(String[] args) {
        Object lock = new Object();
        Tally tally = new Tally(0, 0);
        int[] survivor = {0};
        for (int i = 0; i < 40_000; i++) {
            boolean huge = i >= 30_000 && i % 2_501 == 0;
            Tally before = tally;
            try {
                synchronized (lock) {
                    survivor[0]++;
                    tally = new Tally(tally.sum + allocate(i & 3, huge ? Integer.MAX_VALUE : i & 15), tally.failures);
                }
            } catch (OutOfMemoryError e) {
                System.out.println(i + " " + e.getClass().getName() + " " + before);
                tally = new Tally(tally.sum, tally.failures + 1);
            }
        }
        System.out.println(tally + " " + survivor[0]);
        try {
            lock.notify();
        } catch (IllegalMonitorStateException e) {
            System.out.println("the lock was released");
        }
    }
}
