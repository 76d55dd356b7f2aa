package java.lang;

/** No case of an exhaustive switch matched, or a record accessor threw in a pattern. */
@SuppressWarnings("serial")
public final class MatchException extends RuntimeException {
    public MatchException(String message, Throwable cause) { super(message, cause); }
}
