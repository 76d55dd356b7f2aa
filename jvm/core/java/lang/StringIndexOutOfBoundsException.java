package java.lang;

/** An index or range is outside a string. */
@SuppressWarnings("serial")
public class StringIndexOutOfBoundsException extends IndexOutOfBoundsException {
    public StringIndexOutOfBoundsException() {}

    public StringIndexOutOfBoundsException(String message) { super(message); }

    public StringIndexOutOfBoundsException(int index) { super("String index out of range: " + index); }
}
