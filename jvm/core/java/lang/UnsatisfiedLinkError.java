package java.lang;

/** A native method has no implementation. */
@SuppressWarnings("serial")
public class UnsatisfiedLinkError extends LinkageError {
    public UnsatisfiedLinkError() {}

    public UnsatisfiedLinkError(String message) { super(message); }
}
