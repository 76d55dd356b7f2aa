package java.lang;

import jdk.internal.exuvia.Native;

/** The main thread is the only one. */
final class ThreadPatch {
    long eetop;
    Thread$FieldHolderPatch holder;
    ClassLoader contextClassLoader;

    static Thread currentThread() { return Lifecycle.mainThread; }
    static Thread currentCarrierThread() { return Lifecycle.mainThread; }
    static Thread[] getThreads() { return new Thread[] {Lifecycle.mainThread}; }
    static Object[] scopedValueCache() { return Lifecycle.scopedValueCache; }
    static void setScopedValueCache(Object[] cache) { Lifecycle.scopedValueCache = cache; }

    static StackTraceElement[][] dumpThreads(Thread[] threads) {
        return new StackTraceElement[][] {new Throwable().getStackTrace()};
    }

    static long getNextThreadIdOffset() {
        long counter = Native.reallocate(0, Long.BYTES);
        Native.store(null, counter, Long.BYTES, Lifecycle.mainThread.threadId() + 1);
        return counter;
    }

    static void sleepNanos0(long nanos) throws InterruptedException {
        Lifecycle.checkInterrupt("sleep interrupted");
        if (nanos > 0) Native.sleep(nanos);
    }

    void start0() { throw Native.unsupported("threads"); }

    ClassLoader getContextClassLoader() {
        Lifecycle.giveContextLoader();
        return contextClassLoader;
    }

    void setContextClassLoader(ClassLoader loader) {
        Lifecycle.giveContextLoader();
        contextClassLoader = loader;
    }
}

final class Thread$FieldHolderPatch {
    int threadStatus;
}

final class ObjectPatch {
    void wait0(long millis) throws InterruptedException {
        if (Thread.holdsLock(this)) Lifecycle.checkInterrupt(null);
        Native.await(this, millis);
    }
}
