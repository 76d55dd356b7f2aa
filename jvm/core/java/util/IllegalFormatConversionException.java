package java.util;

/** An argument's class does not fit its format specifier. */
@SuppressWarnings("serial")
public class IllegalFormatConversionException extends IllegalFormatException {
    public IllegalFormatConversionException(char conversion, Class<?> type) {
        super(conversion + " != " + type.getName());
    }
}
