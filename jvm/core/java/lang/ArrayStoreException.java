package java.lang;

/** An array cannot hold an object of that class. */
@SuppressWarnings("serial")
public class ArrayStoreException extends RuntimeException {
    public ArrayStoreException() {}

    public ArrayStoreException(String message) { super(message); }
}
