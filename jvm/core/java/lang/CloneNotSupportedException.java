package java.lang;

/** The object is not {@link Cloneable}. */
@SuppressWarnings("serial")
public class CloneNotSupportedException extends Exception {
    public CloneNotSupportedException() {}

    public CloneNotSupportedException(String message) { super(message); }
}
