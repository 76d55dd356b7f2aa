package java.lang;

/** A text is not a number of the wanted type. */
@SuppressWarnings("serial")
public class NumberFormatException extends IllegalArgumentException {
    public NumberFormatException() {}

    public NumberFormatException(String message) { super(message); }
}
