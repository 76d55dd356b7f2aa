package java.lang;

/** The VM failed for an unknown reason. */
@SuppressWarnings("serial")
public class UnknownError extends VirtualMachineError {
    public UnknownError() {}

    public UnknownError(String message) { super(message); }
}
