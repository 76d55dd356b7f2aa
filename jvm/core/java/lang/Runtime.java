package java.lang;

/** The heap's figures, and the way out of the process. */
public final class Runtime {
    private static final Runtime INSTANCE = new Runtime();

    private Runtime() {}

    public static Runtime getRuntime() {
        return INSTANCE;
    }

    public native int availableProcessors();

    public native long freeMemory();

    public native long totalMemory();

    public native long maxMemory();

    public native void gc();

    public void exit(int status) {
        Shutdown.halt0(status);
    }

    public void halt(int status) {
        Shutdown.halt0(status);
    }
}
