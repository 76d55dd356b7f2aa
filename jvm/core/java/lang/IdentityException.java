package java.lang;

/** A value object was used where identity is needed. */
@SuppressWarnings("serial")
public final class IdentityException extends RuntimeException {
    public IdentityException() {}

    public IdentityException(String message) { super(message); }
}
