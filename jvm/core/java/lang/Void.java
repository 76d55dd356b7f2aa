package java.lang;

/** The type without values. */
public final class Void {
    public static final Class<Void> TYPE = Class.getPrimitiveClass("void");

    private Void() {}
}
