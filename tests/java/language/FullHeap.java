// Fills the heap with small objects again and again, and carries on each time. The JVM's tests call it with a small heap.
public class FullHeap {
    value record Pair(long id, Object next) {}

    static final class Node {
        Pair pair;
    }

    static byte[] spare = new byte[1 << 21];

    /** Gives how many of the rounds ended in OutOfMemoryError with the list intact. */
    static int fill(int rounds) {
        int recovered = 0;
        for (int round = 0; round < rounds; round++) {
            Node head = null;
            long count = 0;
            try {
                while (true) {
                    Node node = new Node();
                    node.pair = new Pair(count, head);
                    head = node;
                    count++;
                }
            } catch (OutOfMemoryError e) {
                // Reading a flat field may allocate, so some room is made first.
                spare = null;
                while (head != null && head.pair.id == count - 1) {
                    head = (Node) head.pair.next;
                    count--;
                }
                if (count == 0) recovered++;
                spare = new byte[1 << 21];
            }
        }
        return recovered;
    }

    static Node kept;

    /** Keeps objects that are off the heap, one of them locked, so that a deoptimization here has to make them. */
    static void grow(Object lock, long id) {
        long[] scratch = new long[60];
        Node local = new Node();
        synchronized (lock) {
            synchronized (local) {
                scratch[7] = id;
                local.pair = new Pair(id, scratch);
                Node node = new Node();
                node.pair = new Pair(local.pair.id, kept);
                kept = node;
                if (scratch[7] != id) throw new AssertionError();
            }
        }
    }

    /** Gives how many of the rounds ended in OutOfMemoryError with the lock released. */
    static int fillUnderLocks(int rounds) {
        Object lock = new Object();
        int released = 0;
        for (int round = 0; round < rounds; round++) {
            try {
                for (long id = 0; ; id++) grow(lock, id);
            } catch (OutOfMemoryError e) {
                kept = null;
            }
            try {
                lock.notify();
            } catch (IllegalMonitorStateException e) {
                released++;
            }
        }
        return released;
    }
}
