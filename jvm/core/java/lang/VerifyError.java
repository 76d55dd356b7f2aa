package java.lang;

/** Bytecode failed verification. */
@SuppressWarnings("serial")
public class VerifyError extends LinkageError {
    public VerifyError() {}

    public VerifyError(String message) { super(message); }
}
