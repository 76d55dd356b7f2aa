package java.lang;

import java.io.PrintStream;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Objects;

/** The superclass of exceptions and errors. Every method also works on an instance whose fields are all zero. */
@SuppressWarnings({"serial", "this-escape"})
public class Throwable implements Serializable {
    private transient Object backtrace;
    private transient int depth;
    private String detailMessage;
    /** {@code this} until a cause is given. */
    private Throwable cause;
    /** Decoded from {@code backtrace} on first use. */
    private StackTraceElement[] stackTrace;
    private Throwable[] suppressed;
    private boolean suppressionDisabled;
    private boolean stackTraceDisabled;

    public Throwable() {
        cause = this;
        fillInStackTrace();
    }

    public Throwable(String message) {
        cause = this;
        fillInStackTrace();
        detailMessage = message;
    }

    public Throwable(String message, Throwable cause) {
        fillInStackTrace();
        detailMessage = message;
        this.cause = cause;
    }

    public Throwable(Throwable cause) {
        this(cause == null ? null : cause.toString(), cause);
    }

    protected Throwable(String message, Throwable cause, boolean enableSuppression, boolean writableStackTrace) {
        if (writableStackTrace) fillInStackTrace();
        detailMessage = message;
        this.cause = cause;
        suppressionDisabled = !enableSuppression;
        stackTraceDisabled = !writableStackTrace;
    }

    public String getMessage() {
        return detailMessage;
    }

    public String getLocalizedMessage() {
        return getMessage();
    }

    public Throwable getCause() {
        return cause == this ? null : cause;
    }

    public Throwable initCause(Throwable cause) {
        if (this.cause != this) {
            throw new IllegalStateException("Can't overwrite cause with " + Objects.toString(cause, "a null"), this);
        }
        if (cause == this) throw new IllegalArgumentException("Self-causation not permitted", this);
        this.cause = cause;
        return this;
    }

    public final void addSuppressed(Throwable other) {
        if (other == this) throw new IllegalArgumentException("Self-suppression not permitted", other);
        Objects.requireNonNull(other, "Cannot suppress a null exception.");
        if (suppressionDisabled) return;
        suppressed = suppressed == null ? new Throwable[1] : Arrays.copyOf(suppressed, suppressed.length + 1);
        suppressed[suppressed.length - 1] = other;
    }

    public final Throwable[] getSuppressed() {
        return suppressed == null ? new Throwable[0] : suppressed.clone();
    }

    public Throwable fillInStackTrace() {
        if (!stackTraceDisabled) {
            fillInStackTrace(0);
            stackTrace = null;
        }
        return this;
    }

    private native Throwable fillInStackTrace(int unused);

    public StackTraceElement[] getStackTrace() {
        return frames().clone();
    }

    public void setStackTrace(StackTraceElement[] trace) {
        StackTraceElement[] copy = trace.clone();
        for (int i = 0; i < copy.length; i++) {
            if (copy[i] == null) throw new NullPointerException("stackTrace[" + i + "]");
        }
        if (!stackTraceDisabled) stackTrace = copy;
    }

    StackTraceElement[] frames() {
        if (stackTrace == null) stackTrace = StackTraceElement.of(backtrace, depth);
        return stackTrace;
    }

    public void printStackTrace() {
        printStackTrace(System.err);
    }

    public void printStackTrace(PrintStream out) {
        new TracePrinter(out).print(this, "", "", new StackTraceElement[0]);
    }

    @Override
    public String toString() {
        String message = getLocalizedMessage();
        return message == null ? getClass().getName() : getClass().getName() + ": " + message;
    }
}
