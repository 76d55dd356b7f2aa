package java.lang;

/** No class has the name that was asked for. */
@SuppressWarnings("serial")
public class ClassNotFoundException extends ReflectiveOperationException {
    public ClassNotFoundException() {}

    public ClassNotFoundException(String message) { super(message); }

    public ClassNotFoundException(String message, Throwable cause) { super(message, cause); }
}
