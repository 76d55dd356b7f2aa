package java.lang;

/** Bytecode instantiates an abstract class or an interface. */
@SuppressWarnings("serial")
public class InstantiationError extends IncompatibleClassChangeError {
    public InstantiationError() {}

    public InstantiationError(String message) { super(message); }
}
