package java.lang;

import java.io.InputStream;
import java.io.PrintStream;
import java.lang.reflect.Members;
import java.util.IdentityHashMap;
import jdk.internal.access.SharedSecrets;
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
        // AccessibleObject would do this, and load much of reflection with it.
        SharedSecrets.setJavaLangReflectAccess(Members.access());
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
        if (!hasContextLoader) {
            ((ThreadPatch) (Object) mainThread).contextClassLoader = ClassLoader.getSystemClassLoader();
        }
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
