package java.lang;

import java.io.InputStream;
import java.io.PrintStream;
import java.lang.ref.References;
import java.lang.reflect.AccessibleObject;
import java.util.IdentityHashMap;
import jdk.internal.exuvia.Native;
import jdk.internal.misc.VM;

/** What the VM calls to start and end a program. */
final class Lifecycle {
    private static final int RUNNABLE = 5, FULLY_BOOTED = 4;

    static Thread mainThread;
    static boolean hasContextLoader;
    static Object[] scopedValueCache;

    /** Of the JDK's three phases only the first runs. The others start the module system and make class loaders. */
    static void start() {
        Native.initialize(System.class);
        Native.initialize(Throwable.class);
        Native.initialize(java.lang.ref.Reference.class);
        Native.initialize(AccessibleObject.class);
        ThreadGroup system = (ThreadGroup) (Object) new ThreadGroupPatch();
        ThreadGroup group = new ThreadGroup(system, "main", Thread.MAX_PRIORITY, false);
        // A thread's constructor asks for the current thread.
        mainThread = (Thread) Native.allocate(Thread.class);
        int constructor = Native.methodSlot(Thread.class, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V");
        Native.invoke(Thread.class, constructor, mainThread, new Object[] {group, "main"});
        ThreadPatch thread = (ThreadPatch) (Object) mainThread;
        thread.eetop = 1;
        thread.holder.threadStatus = RUNNABLE;
        SystemPatch.initPhase1();
        VM.initLevel(FULLY_BOOTED);
    }

    static void uncaught(Throwable thrown) {
        mainThread.dispatchUncaughtException(thrown);
    }

    static void end() {
        Shutdown.shutdown();
    }

    static void giveContextLoader() {
        if (!hasContextLoader) ((ThreadPatch) (Object) mainThread).contextClassLoader = ClassLoader.getSystemClassLoader();
        hasContextLoader = true;
    }

    static void checkInterrupt(String message) throws InterruptedException {
        if (Thread.interrupted()) throw new InterruptedException(message);
    }
}

final class SystemPatch {
    static InputStream in;
    static PrintStream out, err;

    static native void initPhase1();

    static void setIn0(InputStream stream) { in = stream; }
    static void setOut0(PrintStream stream) { out = stream; }
    static void setErr0(PrintStream stream) { err = stream; }
    static String mapLibraryName(String name) { return "lib".concat(name).concat(".so"); }
}

final class ThreadGroupPatch {}

final class Thread$FieldHolderPatch {
    int threadStatus;
}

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

final class ObjectPatch {
    void wait0(long millis) throws InterruptedException {
        if (Thread.holdsLock(this)) Lifecycle.checkInterrupt(null);
        Native.await(this, millis);
    }
}

final class RuntimePatch {
    void gc() {
        Native.collect();
        References.enqueueCleared();
    }

    void load0(Class<?> caller, String file) { loadLibrary0(caller, file); }

    void loadLibrary0(Class<?> caller, String name) {
        if (!Native.isLibrary(caller)) throw new UnsatisfiedLinkError(name + " (this VM does not support JNI)");
    }
}

final class ApplicationShutdownHooksPatch {
    static IdentityHashMap<Thread, Thread> hooks;

    static void runHooks() {
        var threads = hooks.keySet();
        hooks = null;
        for (Thread hook : threads) {
            try {
                hook.run();
            } catch (Throwable thrown) {
                hook.dispatchUncaughtException(thrown);
            }
        }
    }
}

final class MathPatch {
    static double sin(double x) { return Native.sin(x); }
    static double cos(double x) { return Native.cos(x); }
    static double tan(double x) { return Native.tan(x); }
    static double exp(double x) { return Native.exp(x); }
    static double log(double x) { return Native.log(x); }
    static double log10(double x) { return Native.log10(x); }

    /** Unlike C, Java makes no exception for a base of one when the exponent is not finite. */
    static double pow(double x, double y) {
        if (y == 2) return x * x;
        return Math.abs(x) == 1 && !Double.isFinite(y) ? Double.NaN : Native.pow(x, y);
    }
}
