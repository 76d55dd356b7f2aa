package java.lang;

/** The box of {@code short}. */
@SuppressWarnings("serial")
public final value class Short extends Number implements Comparable<Short> {
    public static final short MIN_VALUE = -32768;
    public static final short MAX_VALUE = 32767;
    public static final int SIZE = 16;
    public static final int BYTES = 2;
    public static final Class<Short> TYPE = Class.getPrimitiveClass("short");

    private final short value;

    public Short(short value) { this.value = value; }

    public Short(String text) { this(parseShort(text)); }

    public static Short valueOf(short value) { return new Short(value); }

    public static Short valueOf(String text) { return valueOf(parseShort(text)); }

    @Override
    public byte byteValue() { return (byte) value; }

    @Override
    public short shortValue() { return value; }

    @Override
    public int intValue() { return value; }

    @Override
    public long longValue() { return value; }

    @Override
    public float floatValue() { return value; }

    @Override
    public double doubleValue() { return value; }

    @Override
    public boolean equals(Object other) { return other instanceof Short that && value == that.value; }

    @Override
    public int hashCode() { return hashCode(value); }

    @Override
    public int compareTo(Short other) { return compare(value, other.value); }

    @Override
    public String toString() { return toString(value); }

    public static String toString(short value) { return String.valueOf(value); }

    public static int hashCode(short value) { return value; }

    public static int compare(short a, short b) { return a - b; }

    public static int compareUnsigned(short a, short b) { return toUnsignedInt(a) - toUnsignedInt(b); }

    public static int toUnsignedInt(short value) { return value & 0xFFFF; }

    public static long toUnsignedLong(short value) { return toUnsignedInt(value); }

    public static short parseShort(String text) { return parseShort(text, 10); }

    public static short parseShort(String text, int radix) {
        return (short) Digits.parseNarrow(text, radix, MAX_VALUE);
    }

    public static Short valueOf(String text, int radix) { return valueOf(parseShort(text, radix)); }

    public static short reverseBytes(short value) { return (short) (value << 8 | value >> 8 & 0xFF); }
}
