package java.lang;

/** A call selected an abstract method. */
@SuppressWarnings("serial")
public class AbstractMethodError extends IncompatibleClassChangeError {
    public AbstractMethodError() {}

    public AbstractMethodError(String message) { super(message); }
}
