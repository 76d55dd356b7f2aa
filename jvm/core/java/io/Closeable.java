package java.io;

/** A resource whose closing may fail with an I/O error. */
public interface Closeable extends AutoCloseable {
    @Override
    void close() throws IOException;
}
