package java.lang;

import java.io.Serializable;

/** The box of {@code boolean}. */
@SuppressWarnings("serial")
public final value class Boolean implements Serializable, Comparable<Boolean> {
    public static final Boolean TRUE = new Boolean(true);
    public static final Boolean FALSE = new Boolean(false);
    public static final Class<Boolean> TYPE = Class.getPrimitiveClass("boolean");

    private final boolean value;

    public Boolean(boolean value) { this.value = value; }

    public Boolean(String text) { this(parseBoolean(text)); }

    public static Boolean valueOf(boolean value) { return new Boolean(value); }

    public static Boolean valueOf(String text) { return valueOf(parseBoolean(text)); }

    public boolean booleanValue() { return value; }

    @Override
    public boolean equals(Object other) { return other instanceof Boolean that && value == that.value; }

    @Override
    public int hashCode() { return hashCode(value); }

    @Override
    public int compareTo(Boolean other) { return compare(value, other.value); }

    @Override
    public String toString() { return toString(value); }

    public static String toString(boolean value) { return String.valueOf(value); }

    public static int hashCode(boolean value) { return value ? 1231 : 1237; }

    public static int compare(boolean a, boolean b) { return a == b ? 0 : a ? 1 : -1; }

    public static boolean parseBoolean(String text) { return "true".equalsIgnoreCase(text); }

    public static boolean getBoolean(String property) {
        return property != null && !property.isEmpty() && parseBoolean(System.getProperty(property));
    }

    public static boolean logicalAnd(boolean a, boolean b) { return a & b; }

    public static boolean logicalOr(boolean a, boolean b) { return a | b; }

    public static boolean logicalXor(boolean a, boolean b) { return a ^ b; }
}
