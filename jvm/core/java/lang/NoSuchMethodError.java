package java.lang;

/** Bytecode refers to a missing method. */
@SuppressWarnings("serial")
public class NoSuchMethodError extends IncompatibleClassChangeError {
    public NoSuchMethodError() {}

    public NoSuchMethodError(String message) { super(message); }
}
