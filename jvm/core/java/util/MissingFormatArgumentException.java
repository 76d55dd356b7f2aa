package java.util;

/** A format specifier has no argument. */
@SuppressWarnings("serial")
public class MissingFormatArgumentException extends IllegalFormatException {
    public MissingFormatArgumentException(String specifier) { super("Format specifier '" + specifier + "'"); }
}
