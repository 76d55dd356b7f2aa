package java.lang;

/** The heap cannot hold a new object. */
@SuppressWarnings("serial")
public class OutOfMemoryError extends VirtualMachineError {
    public OutOfMemoryError() {}

    public OutOfMemoryError(String message) { super(message); }
}
