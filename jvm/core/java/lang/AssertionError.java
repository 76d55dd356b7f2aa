package java.lang;

/** Thrown by a failed {@code assert}. */
@SuppressWarnings({"serial", "this-escape"})
public class AssertionError extends Error {
    public AssertionError() {}

    public AssertionError(String message, Throwable cause) { super(message, cause); }

    public AssertionError(Object detail) {
        super(String.valueOf(detail));
        if (detail instanceof Throwable cause) initCause(cause);
    }

    /** For the VM, which makes every throwable through this signature. */
    private AssertionError(String message) { super(message); }

    public AssertionError(boolean detail) { this(String.valueOf(detail)); }

    public AssertionError(char detail) { this(String.valueOf(detail)); }

    public AssertionError(int detail) { this(String.valueOf(detail)); }

    public AssertionError(long detail) { this(String.valueOf(detail)); }

    public AssertionError(float detail) { this(String.valueOf(detail)); }

    public AssertionError(double detail) { this(String.valueOf(detail)); }
}
