package java.lang;

/** The class cannot be instantiated reflectively. */
@SuppressWarnings("serial")
public class InstantiationException extends ReflectiveOperationException {
    public InstantiationException() {}

    public InstantiationException(String message) { super(message); }
}
