package java.nio;

final class BufferCleanerPatch {
    static native boolean tryCleaning();

    static void startCleaningThreadIfNeeded() {
        while (tryCleaning()) {}
    }
}
