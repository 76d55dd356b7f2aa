package java.lang;

/** The box of {@code int}. */
@SuppressWarnings("serial")
public final value class Integer extends Number implements Comparable<Integer> {
    public static final int MIN_VALUE = 0x80000000;
    public static final int MAX_VALUE = 0x7FFFFFFF;
    public static final int SIZE = 32;
    public static final int BYTES = 4;
    public static final Class<Integer> TYPE = Class.getPrimitiveClass("int");

    private final int value;

    public Integer(int value) { this.value = value; }

    public Integer(String text) { this(parseInt(text)); }

    public static Integer valueOf(int value) { return new Integer(value); }

    public static Integer valueOf(String text) { return valueOf(parseInt(text)); }

    @Override
    public byte byteValue() { return (byte) value; }

    @Override
    public short shortValue() { return (short) value; }

    @Override
    public int intValue() { return value; }

    @Override
    public long longValue() { return value; }

    @Override
    public float floatValue() { return value; }

    @Override
    public double doubleValue() { return value; }

    @Override
    public boolean equals(Object other) { return other instanceof Integer that && value == that.value; }

    @Override
    public int hashCode() { return hashCode(value); }

    @Override
    public int compareTo(Integer other) { return compare(value, other.value); }

    @Override
    public String toString() { return toString(value); }

    public static String toString(int value) { return String.valueOf(value); }

    public static int hashCode(int value) { return value; }

    public static int compare(int a, int b) { return a < b ? -1 : a == b ? 0 : 1; }

    public static int compareUnsigned(int a, int b) { return compare(a ^ MIN_VALUE, b ^ MIN_VALUE); }

    public static String toString(int value, int radix) { return Digits.signed(value, radix); }

    public static String toUnsignedString(int value) { return toUnsignedString(value, 10); }

    public static String toUnsignedString(int value, int radix) {
        return Digits.unsigned(toUnsignedLong(value), radix);
    }

    public static String toBinaryString(int value) { return toUnsignedString(value, 2); }

    public static String toOctalString(int value) { return toUnsignedString(value, 8); }

    public static String toHexString(int value) { return toUnsignedString(value, 16); }

    public static int parseInt(String text) { return parseInt(text, 10); }

    public static int parseInt(String text, int radix) { return (int) Digits.parse(text, radix, MAX_VALUE); }

    public static int parseInt(CharSequence text, int from, int to, int radix) {
        return (int) Digits.parse(text, from, to, radix, MAX_VALUE);
    }

    public static int parseUnsignedInt(String text) { return parseUnsignedInt(text, 10); }

    public static int parseUnsignedInt(String text, int radix) {
        return (int) Digits.parseUnsigned(text, radix, 0xFFFFFFFFL, "int");
    }

    public static Integer valueOf(String text, int radix) { return valueOf(parseInt(text, radix)); }

    public static Integer decode(String text) { return valueOf((int) Digits.decode(text, MAX_VALUE)); }

    public static Integer getInteger(String property) { return getInteger(property, null); }

    public static Integer getInteger(String property, int fallback) { return getInteger(property, valueOf(fallback)); }

    public static Integer getInteger(String property, Integer fallback) {
        String text = property == null || property.isEmpty() ? null : System.getProperty(property);
        try {
            return text == null ? fallback : decode(text);
        } catch (NumberFormatException e) {
            return fallback;
        }
    }

    public static int sum(int a, int b) { return a + b; }

    public static int min(int a, int b) { return Math.min(a, b); }

    public static int max(int a, int b) { return Math.max(a, b); }

    public static int signum(int value) { return value >> 31 | -value >>> 31; }

    public static long toUnsignedLong(int value) { return value & 0xFFFFFFFFL; }

    public static int divideUnsigned(int a, int b) { return (int) (toUnsignedLong(a) / toUnsignedLong(b)); }

    public static int remainderUnsigned(int a, int b) { return a - divideUnsigned(a, b) * b; }

    public static int bitCount(int bits) {
        bits -= bits >>> 1 & 0x55555555;
        bits = (bits & 0x33333333) + (bits >>> 2 & 0x33333333);
        return (bits + (bits >>> 4) & 0x0F0F0F0F) * 0x01010101 >>> 24;
    }

    public static int numberOfLeadingZeros(int bits) {
        bits |= bits >>> 1;
        bits |= bits >>> 2;
        bits |= bits >>> 4;
        bits |= bits >>> 8;
        bits |= bits >>> 16;
        return bitCount(~bits);
    }

    public static int numberOfTrailingZeros(int bits) { return bitCount(~bits & bits - 1); }

    public static int highestOneBit(int bits) { return bits == 0 ? 0 : MIN_VALUE >>> numberOfLeadingZeros(bits); }

    public static int lowestOneBit(int bits) { return bits & -bits; }

    public static int rotateLeft(int bits, int distance) { return bits << distance | bits >>> -distance; }

    public static int rotateRight(int bits, int distance) { return bits >>> distance | bits << -distance; }

    public static int reverse(int bits) {
        return reverseBytes(swap(swap(swap(bits, 0x55555555, 1), 0x33333333, 2), 0x0F0F0F0F, 4));
    }

    public static int reverseBytes(int bits) { return rotateLeft(swap(bits, 0x00FF00FF, 8), 16); }

    /** Exchanges each masked group of bits with the group above it. */
    private static int swap(int bits, int mask, int width) { return (bits & mask) << width | bits >>> width & mask; }

    public static int compress(int bits, int mask) {
        int result = 0;
        for (int next = 1; mask != 0; mask &= mask - 1, next <<= 1) {
            if ((bits & lowestOneBit(mask)) != 0) result |= next;
        }
        return result;
    }

    public static int expand(int bits, int mask) {
        int result = 0;
        for (; mask != 0; mask &= mask - 1, bits >>>= 1) {
            if ((bits & 1) != 0) result |= lowestOneBit(mask);
        }
        return result;
    }
}
