package java.util;

/** There is no such element. */
@SuppressWarnings("serial")
public class NoSuchElementException extends RuntimeException {
    public NoSuchElementException() {}

    public NoSuchElementException(String message) { super(message); }

    public NoSuchElementException(String message, Throwable cause) { super(message, cause); }

    public NoSuchElementException(Throwable cause) { super(cause); }
}
