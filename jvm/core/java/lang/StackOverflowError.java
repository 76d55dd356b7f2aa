package java.lang;

/** The stack cannot hold another frame. */
@SuppressWarnings("serial")
public class StackOverflowError extends VirtualMachineError {
    public StackOverflowError() {}

    public StackOverflowError(String message) { super(message); }
}
