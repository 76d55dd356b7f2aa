package java.lang;

/** Holds the native that ends the process, under the JDK's name for it. */
final class Shutdown {
    private Shutdown() {}

    static native void halt0(int status);
}
