package java.lang;

/** Bytecode refers to a class or member that it may not access. */
@SuppressWarnings("serial")
public class IllegalAccessError extends IncompatibleClassChangeError {
    public IllegalAccessError() {}

    public IllegalAccessError(String message) { super(message); }
}
