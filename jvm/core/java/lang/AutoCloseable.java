package java.lang;

/** A resource for {@code try}-with-resources. */
public interface AutoCloseable {
    void close() throws Exception;
}
