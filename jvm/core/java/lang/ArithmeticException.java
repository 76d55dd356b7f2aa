package java.lang;

/** Integer division by zero, or overflow in an exact operation. */
@SuppressWarnings("serial")
public class ArithmeticException extends RuntimeException {
    public ArithmeticException() {}

    public ArithmeticException(String message) { super(message); }
}
