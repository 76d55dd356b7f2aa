package java.lang;

/** An array's length would be negative. */
@SuppressWarnings("serial")
public class NegativeArraySizeException extends RuntimeException {
    public NegativeArraySizeException() {}

    public NegativeArraySizeException(String message) { super(message); }
}
