package java.lang;

/** Bytecode refers to a missing field. */
@SuppressWarnings("serial")
public class NoSuchFieldError extends IncompatibleClassChangeError {
    public NoSuchFieldError() {}

    public NoSuchFieldError(String message) { super(message); }
}
