package java.lang;

/** A class changed incompatibly after its users were compiled. */
@SuppressWarnings("serial")
public class IncompatibleClassChangeError extends LinkageError {
    public IncompatibleClassChangeError() {}

    public IncompatibleClassChangeError(String message) { super(message); }
}
