package java.lang;

/** No field has the name that was asked for. */
@SuppressWarnings("serial")
public class NoSuchFieldException extends ReflectiveOperationException {
    public NoSuchFieldException() {}

    public NoSuchFieldException(String message) { super(message); }
}
