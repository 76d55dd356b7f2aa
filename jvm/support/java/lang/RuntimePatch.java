package java.lang;

import java.lang.ref.References;
import jdk.internal.exuvia.Linux;
import jdk.internal.exuvia.Native;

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

final class ProcessHandleImplPatch {
    static long getCurrentPid0() { return Linux.call(Linux.GETPID, 0, 0, 0, 0); }

    /** Zero stands for a start time that is not known. */
    static long isAlive0(long pid) {
        if (pid != getCurrentPid0()) throw Native.unsupported("other processes");
        return 0;
    }
}
