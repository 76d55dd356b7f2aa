package java.lang;

/** The box of {@code long}. */
@SuppressWarnings("serial")
public final value class Long extends Number implements Comparable<Long> {
    public static final long MIN_VALUE = 0x8000000000000000L;
    public static final long MAX_VALUE = 0x7FFFFFFFFFFFFFFFL;
    public static final int SIZE = 64;
    public static final int BYTES = 8;
    public static final Class<Long> TYPE = Class.getPrimitiveClass("long");

    private final long value;

    public Long(long value) { this.value = value; }

    public Long(String text) { this(parseLong(text)); }

    public static Long valueOf(long value) { return new Long(value); }

    public static Long valueOf(String text) { return valueOf(parseLong(text)); }

    @Override
    public byte byteValue() { return (byte) value; }

    @Override
    public short shortValue() { return (short) value; }

    @Override
    public int intValue() { return (int) value; }

    @Override
    public long longValue() { return value; }

    @Override
    public float floatValue() { return value; }

    @Override
    public double doubleValue() { return value; }

    @Override
    public boolean equals(Object other) { return other instanceof Long that && value == that.value; }

    @Override
    public int hashCode() { return hashCode(value); }

    @Override
    public int compareTo(Long other) { return compare(value, other.value); }

    @Override
    public String toString() { return toString(value); }

    public static String toString(long value) { return String.valueOf(value); }

    public static int hashCode(long value) { return (int) (value ^ value >>> 32); }

    public static int compare(long a, long b) { return a < b ? -1 : a == b ? 0 : 1; }

    public static int compareUnsigned(long a, long b) { return compare(a ^ MIN_VALUE, b ^ MIN_VALUE); }

    public static String toString(long value, int radix) { return Digits.signed(value, radix); }

    public static String toUnsignedString(long value) { return toUnsignedString(value, 10); }

    public static String toUnsignedString(long value, int radix) { return Digits.unsigned(value, radix); }

    public static String toBinaryString(long value) { return toUnsignedString(value, 2); }

    public static String toOctalString(long value) { return toUnsignedString(value, 8); }

    public static String toHexString(long value) { return toUnsignedString(value, 16); }

    public static long parseLong(String text) { return parseLong(text, 10); }

    public static long parseLong(String text, int radix) { return Digits.parse(text, radix, MAX_VALUE); }

    public static long parseLong(CharSequence text, int from, int to, int radix) {
        return Digits.parse(text, from, to, radix, MAX_VALUE);
    }

    public static long parseUnsignedLong(String text) { return parseUnsignedLong(text, 10); }

    public static long parseUnsignedLong(String text, int radix) {
        return Digits.parseUnsigned(text, radix, 0xFFFFFFFFFFFFFFFFL, "long");
    }

    public static Long valueOf(String text, int radix) { return valueOf(parseLong(text, radix)); }

    public static Long decode(String text) { return valueOf(Digits.decode(text, MAX_VALUE)); }

    public static Long getLong(String property) { return getLong(property, null); }

    public static Long getLong(String property, long fallback) { return getLong(property, valueOf(fallback)); }

    public static Long getLong(String property, Long fallback) {
        String text = property == null || property.isEmpty() ? null : System.getProperty(property);
        try {
            return text == null ? fallback : decode(text);
        } catch (NumberFormatException e) {
            return fallback;
        }
    }

    public static long sum(long a, long b) { return a + b; }

    public static long min(long a, long b) { return Math.min(a, b); }

    public static long max(long a, long b) { return Math.max(a, b); }

    public static int signum(long value) { return (int) (value >> 63 | -value >>> 63); }

    public static long divideUnsigned(long a, long b) {
        if (b < 0) return compareUnsigned(a, b) < 0 ? 0 : 1;
        if (a >= 0) return a / b;
        // Halving makes the dividend positive, and leaves the quotient short by at most one.
        long quotient = (a >>> 1) / b * 2;
        return compareUnsigned(a - quotient * b, b) < 0 ? quotient : quotient + 1;
    }

    public static long remainderUnsigned(long a, long b) { return a - divideUnsigned(a, b) * b; }

    public static int bitCount(long bits) {
        bits -= bits >>> 1 & 0x5555555555555555L;
        bits = (bits & 0x3333333333333333L) + (bits >>> 2 & 0x3333333333333333L);
        return (int) ((bits + (bits >>> 4) & 0x0F0F0F0F0F0F0F0FL) * 0x0101010101010101L >>> 56);
    }

    public static int numberOfLeadingZeros(long bits) {
        bits |= bits >>> 1;
        bits |= bits >>> 2;
        bits |= bits >>> 4;
        bits |= bits >>> 8;
        bits |= bits >>> 16;
        bits |= bits >>> 32;
        return bitCount(~bits);
    }

    public static int numberOfTrailingZeros(long bits) { return bitCount(~bits & bits - 1); }

    public static long highestOneBit(long bits) { return bits == 0 ? 0 : MIN_VALUE >>> numberOfLeadingZeros(bits); }

    public static long lowestOneBit(long bits) { return bits & -bits; }

    public static long rotateLeft(long bits, int distance) { return bits << distance | bits >>> -distance; }

    public static long rotateRight(long bits, int distance) { return bits >>> distance | bits << -distance; }

    public static long reverse(long bits) {
        bits = swap(swap(bits, 0x5555555555555555L, 1), 0x3333333333333333L, 2);
        return reverseBytes(swap(bits, 0x0F0F0F0F0F0F0F0FL, 4));
    }

    public static long reverseBytes(long bits) {
        return rotateLeft(swap(swap(bits, 0x00FF00FF00FF00FFL, 8), 0x0000FFFF0000FFFFL, 16), 32);
    }

    /** Exchanges each masked group of bits with the group above it. */
    private static long swap(long bits, long mask, int width) {
        return (bits & mask) << width | bits >>> width & mask;
    }

    public static long compress(long bits, long mask) {
        long result = 0;
        for (long next = 1; mask != 0; mask &= mask - 1, next <<= 1) {
            if ((bits & lowestOneBit(mask)) != 0) result |= next;
        }
        return result;
    }

    public static long expand(long bits, long mask) {
        long result = 0;
        for (; mask != 0; mask &= mask - 1, bits >>>= 1) {
            if ((bits & 1) != 0) result |= lowestOneBit(mask);
        }
        return result;
    }
}
