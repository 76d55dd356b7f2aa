package java.lang;

/** A class is missing, or failed to initialize earlier. */
@SuppressWarnings("serial")
public class NoClassDefFoundError extends LinkageError {
    public NoClassDefFoundError() {}

    public NoClassDefFoundError(String message) { super(message); }
}
