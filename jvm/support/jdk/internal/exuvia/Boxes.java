package jdk.internal.exuvia;

/** Unboxing with widening, as reflection does it. A box that does not fit throws ClassCastException. */
public final class Boxes {
    private Boxes() {}

    public static boolean asBoolean(Object box) {
        return (Boolean) box;
    }

    public static byte asByte(Object box) {
        return (Byte) box;
    }

    public static char asChar(Object box) {
        return (Character) box;
    }

    public static short asShort(Object box) {
        return box instanceof Short value ? value : asByte(box);
    }

    public static int asInt(Object box) {
        if (box instanceof Integer value) return value;
        return box instanceof Character value ? value : asShort(box);
    }

    public static long asLong(Object box) {
        return box instanceof Long value ? value : asInt(box);
    }

    public static float asFloat(Object box) {
        return box instanceof Float value ? value : asLong(box);
    }

    public static double asDouble(Object box) {
        if (box instanceof Double value) return value;
        return box instanceof Float value ? (double) value : (double) asLong(box);
    }

    /** A value of exactly a primitive type's wrapper, or else one that is of a class. */
    public static Object as(Class<?> type, Object value) {
        if (type == Object.class) return value;
        if (!type.isPrimitive()) return type.cast(value);
        if (type == int.class) return asInt(value);
        if (type == long.class) return asLong(value);
        if (type == boolean.class) return asBoolean(value);
        if (type == double.class) return asDouble(value);
        if (type == float.class) return asFloat(value);
        if (type == byte.class) return asByte(value);
        if (type == char.class) return asChar(value);
        return asShort(value);
    }
}
