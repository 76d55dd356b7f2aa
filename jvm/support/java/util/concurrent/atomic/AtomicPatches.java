package java.util.concurrent.atomic;

final class AtomicIntegerPatch {
    int value;

    boolean compareAndSet(int expected, int update) {
        if (value != expected) return false;
        value = update;
        return true;
    }

    int getAndSet(int update) {
        int old = value;
        value = update;
        return old;
    }

    int getAndAdd(int amount) { return getAndSet(value + amount); }
    int addAndGet(int amount) { return value += amount; }
    int getAndIncrement() { return value++; }
    int incrementAndGet() { return ++value; }
}

final class AtomicLongPatch {
    long value;

    boolean compareAndSet(long expected, long update) {
        if (value != expected) return false;
        value = update;
        return true;
    }

    long getAndSet(long update) {
        long old = value;
        value = update;
        return old;
    }

    long getAndAdd(long amount) { return getAndSet(value + amount); }
    long addAndGet(long amount) { return value += amount; }
    long getAndIncrement() { return value++; }
    long incrementAndGet() { return ++value; }
}
