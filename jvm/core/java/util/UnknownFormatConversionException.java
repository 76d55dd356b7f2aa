package java.util;

/** A format specifier names no conversion. */
@SuppressWarnings("serial")
public class UnknownFormatConversionException extends IllegalFormatException {
    public UnknownFormatConversionException(String conversion) { super("Conversion = '" + conversion + "'"); }
}
