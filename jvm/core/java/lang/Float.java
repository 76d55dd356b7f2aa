package java.lang;

/** The box of {@code float}. */
@SuppressWarnings("serial")
public final value class Float extends Number implements Comparable<Float> {
    public static final float POSITIVE_INFINITY = 1.0f / 0.0f;
    public static final float NEGATIVE_INFINITY = -1.0f / 0.0f;
    public static final float NaN = 0.0f / 0.0f;
    public static final float MAX_VALUE = 0x1.FFFFFEp127f;
    public static final float MIN_NORMAL = 0x1p-126f;
    public static final float MIN_VALUE = 0x1p-149f;
    public static final int MAX_EXPONENT = 127;
    public static final int MIN_EXPONENT = -126;
    public static final int PRECISION = 24;
    public static final int SIZE = 32;
    public static final int BYTES = 4;
    public static final Class<Float> TYPE = Class.getPrimitiveClass("float");

    private final float value;

    public Float(float value) { this.value = value; }

    public Float(String text) { this(parseFloat(text)); }

    public static Float valueOf(float value) { return new Float(value); }

    public static Float valueOf(String text) { return valueOf(parseFloat(text)); }

    @Override
    public byte byteValue() { return (byte) value; }

    @Override
    public short shortValue() { return (short) value; }

    @Override
    public int intValue() { return (int) value; }

    @Override
    public long longValue() { return (long) value; }

    @Override
    public float floatValue() { return value; }

    @Override
    public double doubleValue() { return value; }

    @Override
    public boolean equals(Object other) { return other instanceof Float that && compare(value, that.value) == 0; }

    @Override
    public int hashCode() { return hashCode(value); }

    @Override
    public int compareTo(Float other) { return compare(value, other.value); }

    @Override
    public String toString() { return toString(value); }

    public static String toString(float value) { return String.valueOf(value); }

    public static int hashCode(float value) { return floatToIntBits(value); }

    public static int compare(float a, float b) {
        // As signed integers, the bits put -0.0 below 0.0 and NaN above everything.
        return a < b ? -1 : a > b ? 1 : Integer.compare(floatToIntBits(a), floatToIntBits(b));
    }

    public static native int floatToRawIntBits(float value);

    public static native float intBitsToFloat(int bits);

    public static int floatToIntBits(float value) { return value != value ? 0x7FC00000 : floatToRawIntBits(value); }

    public static float parseFloat(String text) { return (float) FloatParser.parse(text, true); }

    public boolean isNaN() { return isNaN(value); }

    public boolean isInfinite() { return isInfinite(value); }

    public static boolean isNaN(float value) { return value != value; }

    public static boolean isInfinite(float value) { return Math.abs(value) == POSITIVE_INFINITY; }

    public static boolean isFinite(float value) { return Math.abs(value) < POSITIVE_INFINITY; }

    public static float sum(float a, float b) { return a + b; }

    public static float min(float a, float b) { return Math.min(a, b); }

    public static float max(float a, float b) { return Math.max(a, b); }

    public static String toHexString(float value) {
        if (value == 0 || !(Math.abs(value) < MIN_NORMAL)) return Double.toHexString(value);
        // A subnormal float prints like the subnormal double with the same digits.
        double scaled = Math.scalb((double) value, Double.MIN_EXPONENT - MIN_EXPONENT);
        return Double.toHexString(scaled).replace("p-1022", "p-126");
    }
}
