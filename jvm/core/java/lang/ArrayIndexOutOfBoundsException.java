package java.lang;

/** An index or range is outside an array. */
@SuppressWarnings("serial")
public class ArrayIndexOutOfBoundsException extends IndexOutOfBoundsException {
    public ArrayIndexOutOfBoundsException() {}

    public ArrayIndexOutOfBoundsException(String message) { super(message); }

    public ArrayIndexOutOfBoundsException(int index) { super("Array index out of range: " + index); }
}
