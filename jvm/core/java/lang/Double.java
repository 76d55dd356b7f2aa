package java.lang;

/** The box of {@code double}. */
@SuppressWarnings("serial")
public final value class Double extends Number implements Comparable<Double> {
    public static final double POSITIVE_INFINITY = 1.0 / 0.0;
    public static final double NEGATIVE_INFINITY = -1.0 / 0.0;
    public static final double NaN = 0.0 / 0.0;
    public static final double MAX_VALUE = 0x1.FFFFFFFFFFFFFp1023;
    public static final double MIN_NORMAL = 0x1p-1022;
    public static final double MIN_VALUE = 0x1p-1074;
    public static final int MAX_EXPONENT = 1023;
    public static final int MIN_EXPONENT = -1022;
    public static final int PRECISION = 53;
    public static final int SIZE = 64;
    public static final int BYTES = 8;
    public static final Class<Double> TYPE = Class.getPrimitiveClass("double");

    private final double value;

    public Double(double value) { this.value = value; }

    public Double(String text) { this(parseDouble(text)); }

    public static Double valueOf(double value) { return new Double(value); }

    public static Double valueOf(String text) { return valueOf(parseDouble(text)); }

    @Override
    public byte byteValue() { return (byte) value; }

    @Override
    public short shortValue() { return (short) value; }

    @Override
    public int intValue() { return (int) value; }

    @Override
    public long longValue() { return (long) value; }

    @Override
    public float floatValue() { return (float) value; }

    @Override
    public double doubleValue() { return value; }

    @Override
    public boolean equals(Object other) { return other instanceof Double that && compare(value, that.value) == 0; }

    @Override
    public int hashCode() { return hashCode(value); }

    @Override
    public int compareTo(Double other) { return compare(value, other.value); }

    @Override
    public String toString() { return toString(value); }

    public static String toString(double value) { return String.valueOf(value); }

    public static int hashCode(double value) { return Long.hashCode(doubleToLongBits(value)); }

    public static int compare(double a, double b) {
        // As signed integers, the bits put -0.0 below 0.0 and NaN above everything.
        return a < b ? -1 : a > b ? 1 : Long.compare(doubleToLongBits(a), doubleToLongBits(b));
    }

    public static native long doubleToRawLongBits(double value);

    public static native double longBitsToDouble(long bits);

    public static long doubleToLongBits(double value) {
        return value != value ? 0x7FF8000000000000L : doubleToRawLongBits(value);
    }

    public static double parseDouble(String text) { return FloatParser.parse(text, false); }

    public boolean isNaN() { return isNaN(value); }

    public boolean isInfinite() { return isInfinite(value); }

    public static boolean isNaN(double value) { return value != value; }

    public static boolean isInfinite(double value) { return Math.abs(value) == POSITIVE_INFINITY; }

    public static boolean isFinite(double value) { return Math.abs(value) < POSITIVE_INFINITY; }

    public static double sum(double a, double b) { return a + b; }

    public static double min(double a, double b) { return Math.min(a, b); }

    public static double max(double a, double b) { return Math.max(a, b); }

    public static String toHexString(double value) {
        if (!isFinite(value)) return toString(value);
        long bits = doubleToRawLongBits(value);
        // The bit above the fraction keeps its leading zeros.
        String fraction = Long.toHexString(bits & (1L << 52) - 1 | 1L << 52);
        int end = fraction.length();
        while (end > 2 && fraction.charAt(end - 1) == '0') end--;
        String start = (bits < 0 ? "-0x" : "0x") + (Math.abs(value) < MIN_NORMAL ? "0." : "1.");
        int exponent = value == 0 ? 0 : Math.max(Math.getExponent(value), MIN_EXPONENT);
        return start + fraction.substring(1, end) + "p" + exponent;
    }
}
