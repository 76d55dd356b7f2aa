package java.lang;

/** A wait was interrupted. */
@SuppressWarnings("serial")
public class InterruptedException extends Exception {
    public InterruptedException() {}

    public InterruptedException(String message) { super(message); }
}
