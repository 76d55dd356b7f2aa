package java.lang;

import java.util.Objects;

/** Integers to text and back, for all four widths. */
final class Digits {
    /** The least number with each count of digits, negated since the most negative one has no positive counterpart. */
    private static final long[] NEGATED_POWERS = new long[19];

    static {
        for (int i = 1; i < NEGATED_POWERS.length; i++) NEGATED_POWERS[i] = i == 1 ? -10 : NEGATED_POWERS[i - 1] * 10;
    }

    private Digits() {}

    static String decimal(long value) {
        byte[] bytes = new byte[decimalLength(value)];
        putDecimal(value, bytes, bytes.length);
        return new String(bytes, Chars.LATIN1);
    }

    /** Counts the sign too. */
    static int decimalLength(long value) {
        long negated = value < 0 ? value : -value;
        // 1233 / 4096 is just under the logarithm of 2.
        int fewest = Math.min((Long.SIZE - Long.numberOfLeadingZeros(-negated)) * 1233 >> 12, NEGATED_POWERS.length - 1);
        return fewest + (negated <= NEGATED_POWERS[fewest] ? 1 : 0) + (value < 0 ? 1 : 0);
    }

    /** Writes backwards from {@code end}. Each division waits for the one before, so most take two digits. */
    static void putDecimal(long value, byte[] bytes, int end) {
        long negated = value < 0 ? value : -value;
        for (; negated < -Integer.MAX_VALUE; negated /= 100) end = putPair((int) -(negated % 100), bytes, end);
        int rest = (int) -negated;
        for (; rest >= 100; rest /= 100) end = putPair(rest % 100, bytes, end);
        if (rest >= 10) {
            end = putPair(rest, bytes, end);
        } else {
            bytes[--end] = (byte) ('0' + rest);
        }
        if (value < 0) bytes[end - 1] = '-';
    }

    private static int putPair(int pair, byte[] bytes, int end) {
        int tens = pair * 103 >> 10;
        bytes[end - 1] = (byte) ('0' + pair - 10 * tens);
        bytes[end - 2] = (byte) ('0' + tens);
        return end - 2;
    }

    static String signed(long value, int radix) {
        return value < 0 ? "-".concat(unsigned(-value, radix)) : unsigned(value, radix);
    }

    static String unsigned(long value, int radix) {
        if (radix < Character.MIN_RADIX || radix > Character.MAX_RADIX) radix = 10;
        byte[] bytes = new byte[Long.SIZE];
        int start = bytes.length;
        do {
            long quotient = Long.divideUnsigned(value, radix);
            int digit = (int) (value - quotient * radix);
            bytes[--start] = (byte) (digit < 10 ? '0' + digit : 'a' - 10 + digit);
            value = quotient;
        } while (value != 0);
        return Chars.slice(bytes, Chars.LATIN1, start, bytes.length);
    }

    /** Parses a number in {@code ~max..=max}. */
    static long parse(String text, int radix, long max) {
        check(text, radix);
        return parse(text, 0, text.length(), radix, max, false);
    }

    static long parse(CharSequence text, int from, int to, int radix, long max) {
        Objects.checkFromToIndex(from, to, text.length());
        checkRadix(radix);
        return parse(text, from, to, radix, max, true);
    }

    private static long parse(CharSequence text, int from, int to, int radix, long max, boolean reportIndex) {
        if (from == to) throw badInput("", radix);
        char first = text.charAt(from);
        long limit = first == '-' ? ~max : -max;
        long lastSafe = limit / radix;
        long negated = 0;
        int i = first == '-' || first == '+' ? from + 1 : from;
        for (; i < to; i++) {
            int digit = Character.digit(text.charAt(i), radix);
            if (digit < 0 || negated < lastSafe || negated * radix < limit + digit) break;
            negated = negated * radix - digit;
            if (i == to - 1) return first == '-' ? negated : -negated;
        }
        String input = text.subSequence(from, to).toString();
        if (!reportIndex) throw badInput(input, radix);
        throw new NumberFormatException("Error at index " + (i - from) + " in: \"" + input + "\"");
    }

    static int parseNarrow(String text, int radix, int max) {
        int value = Integer.parseInt(text, radix);
        if (value < ~max || value > max) {
            throw new NumberFormatException("Value out of range. Value:\"" + text + "\" Radix:" + radix);
        }
        return value;
    }

    /** Parses a number in {@code 0..=max}, both taken as unsigned. */
    static long parseUnsigned(String text, int radix, long max, String type) {
        check(text, radix);
        if (text.startsWith("-")) {
            throw new NumberFormatException("Illegal leading minus sign on unsigned string " + text + ".");
        }
        int i = text.startsWith("+") ? 1 : 0;
        if (i == text.length()) throw badInput(text, radix);
        long value = 0;
        for (; i < text.length(); i++) {
            int digit = Character.digit(text.charAt(i), radix);
            if (digit < 0) throw badInput(text, radix);
            if (Long.compareUnsigned(value, Long.divideUnsigned(max - digit, radix)) > 0) {
                throw new NumberFormatException("String value " + text + " exceeds range of unsigned " + type + ".");
            }
            value = value * radix + digit;
        }
        return value;
    }

    /** Parses a number whose radix is given by a prefix: {@code 0x}, {@code #} or {@code 0}. */
    static long decode(String text, long max) {
        if (text.isEmpty()) throw new NumberFormatException("Zero length string");
        int i = text.startsWith("-") || text.startsWith("+") ? 1 : 0;
        int hexPrefix = text.regionMatches(true, i, "0x", 0, 2) ? 2 : text.startsWith("#", i) ? 1 : 0;
        boolean octal = hexPrefix == 0 && text.startsWith("0", i) && text.length() > i + 1;
        String digits = text.substring(i + (octal ? 1 : hexPrefix));
        if (digits.startsWith("-") || digits.startsWith("+")) {
            throw new NumberFormatException("Sign character in wrong position");
        }
        return parse(text.startsWith("-") ? "-".concat(digits) : digits, hexPrefix > 0 ? 16 : octal ? 8 : 10, max);
    }

    static NumberFormatException badInput(String text, int radix) {
        String base = radix == 10 ? "" : " under radix " + radix;
        return new NumberFormatException("For input string: \"" + text + "\"" + base);
    }

    private static void check(String text, int radix) {
        if (text == null) throw new NumberFormatException("Cannot parse null string");
        checkRadix(radix);
    }

    private static void checkRadix(int radix) {
        if (radix < Character.MIN_RADIX) {
            throw new NumberFormatException("radix " + radix + " less than Character.MIN_RADIX");
        }
        if (radix > Character.MAX_RADIX) {
            throw new NumberFormatException("radix " + radix + " greater than Character.MAX_RADIX");
        }
    }
}
