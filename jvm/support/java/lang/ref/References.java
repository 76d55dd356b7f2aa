package java.lang.ref;

import jdk.internal.exuvia.Native;

/** The work of the threads that handle references and run cleaners, done when the program looks for its results. */
public final class References {
    private References() {}

    public static void enqueueCleared() {
        while (Native.takeCleared() instanceof Reference<?> cleared) {
            if (cleared instanceof jdk.internal.ref.PhantomCleanable<?> cleanable) {
                try {
                    cleanable.clean();
                } catch (Throwable _) {
                    // A cleaner ignores what its actions throw.
                }
            } else {
                ((ReferencePatch) (Object) cleared).enqueueFromPending();
            }
        }
    }
}

/** Compiled code may keep a field's value across a collection, so whatever waits for clearing reads it natively. */
final class ReferencePatch {
    Object referent;

    native Object get0();
    native void enqueueFromPending();

    boolean refersTo0(Object other) { return other == null ? get0() == null : referent == other; }
    void clear0() { referent = null; }
}

final class PhantomReferencePatch {
    boolean refersTo0(Object other) { return ((ReferencePatch) (Object) this).get0() == other; }
    void clear0() { ((ReferencePatch) (Object) this).referent = null; }
}

final class SoftReferencePatch {
    Object get() { return ((ReferencePatch) (Object) this).referent; }
}

final class ReferenceQueuePatch {
    Object lock;

    native Reference<?> poll0();

    Reference<?> poll() {
        References.enqueueCleared();
        return poll0();
    }

    Reference<?> remove() throws InterruptedException { return remove(0); }

    /** While this thread waits, nothing else could start a collection. */
    Reference<?> remove(long millis) throws InterruptedException {
        if (millis < 0) throw new IllegalArgumentException("Negative timeout value");
        Reference<?> found = poll();
        if (found == null) {
            System.gc();
            found = poll0();
        }
        synchronized (lock) {
            if (found == null) lock.wait(millis);
        }
        return found;
    }
}
