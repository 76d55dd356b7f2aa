package java.lang;

/** A cast failed. */
@SuppressWarnings("serial")
public class ClassCastException extends RuntimeException {
    public ClassCastException() {}

    public ClassCastException(String message) { super(message); }
}
