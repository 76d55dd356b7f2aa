package java.lang;

/** The VM met a condition that it did not expect. */
@SuppressWarnings("serial")
public class InternalError extends VirtualMachineError {
    public InternalError() {}

    public InternalError(String message) { super(message); }

    public InternalError(String message, Throwable cause) { super(message, cause); }

    public InternalError(Throwable cause) { super(cause); }
}
