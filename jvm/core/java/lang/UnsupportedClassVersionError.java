package java.lang;

/** A class file's version is not supported. */
@SuppressWarnings("serial")
public class UnsupportedClassVersionError extends ClassFormatError {
    public UnsupportedClassVersionError() {}

    public UnsupportedClassVersionError(String message) { super(message); }
}
