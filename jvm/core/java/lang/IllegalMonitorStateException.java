package java.lang;

/** The thread does not hold the monitor. */
@SuppressWarnings("serial")
public class IllegalMonitorStateException extends RuntimeException {
    public IllegalMonitorStateException() {}

    public IllegalMonitorStateException(String message) { super(message); }
}
