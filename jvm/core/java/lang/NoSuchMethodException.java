package java.lang;

/** No method has the signature that was asked for. */
@SuppressWarnings("serial")
public class NoSuchMethodException extends ReflectiveOperationException {
    public NoSuchMethodException() {}

    public NoSuchMethodException(String message) { super(message); }
}
