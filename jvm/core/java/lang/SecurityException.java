package java.lang;

/** The operation is not permitted. */
@SuppressWarnings("serial")
public class SecurityException extends RuntimeException {
    public SecurityException() {}

    public SecurityException(String message) { super(message); }

    public SecurityException(String message, Throwable cause) { super(message, cause); }

    public SecurityException(Throwable cause) { super(cause); }
}
