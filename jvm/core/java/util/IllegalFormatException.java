package java.util;

/** A format string is malformed, or does not fit its arguments. */
@SuppressWarnings("serial")
public class IllegalFormatException extends IllegalArgumentException {
    IllegalFormatException(String message) { super(message); }
}
