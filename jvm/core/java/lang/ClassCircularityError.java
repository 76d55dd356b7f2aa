package java.lang;

/** A class is its own supertype. */
@SuppressWarnings("serial")
public class ClassCircularityError extends LinkageError {
    public ClassCircularityError() {}

    public ClassCircularityError(String message) { super(message); }
}
