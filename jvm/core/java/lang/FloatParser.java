package java.lang;

import jdk.internal.exuvia.Native;

/** Java's syntax for floating-point text. The VM rounds decimals; hexadecimal is rounded here. */
final class FloatParser {
    /** Far beyond any finite result, and far from overflowing a long. */
    private static final long EXPONENT_LIMIT = 1L << 40;

    private final String input;
    private final String text;
    private final boolean single;
    private int position;

    private FloatParser(String input, boolean single) {
        this.input = input;
        this.text = input.trim();
        this.single = single;
    }

    /** With {@code single}, the result is rounded to a float. */
    static double parse(String input, boolean single) {
        FloatParser parser = new FloatParser(input, single);
        if (parser.text.isEmpty()) throw new NumberFormatException("empty String");
        return parser.negativeSign() ? -parser.magnitude() : parser.magnitude();
    }

    private double magnitude() {
        int start = position;
        if (text.substring(start).equals("NaN")) return Double.NaN;
        if (text.substring(start).equals("Infinity")) return Double.POSITIVE_INFINITY;
        boolean hex = text.startsWith("0x", start) || text.startsWith("0X", start);
        if (hex) position += 2;
        int digits = skipDigits(hex ? 16 : 10);
        if (accept(".")) digits += skipDigits(hex ? 16 : 10);
        if (accept(".")) throw new NumberFormatException("multiple points");
        int digitsEnd = position;
        boolean scaled = accept(hex ? "pP" : "eE");
        long exponent = scaled ? exponent() : 0;
        String number = text.substring(start, position);
        accept("fFdD");
        if (digits == 0 || hex && !scaled || position < text.length()) throw Digits.badInput(input, 10);
        if (hex) return hexadecimal(start + 2, digitsEnd, exponent);
        return single ? Native.parseFloat(number) : Native.parseDouble(number);
    }

    private long exponent() {
        boolean negative = negativeSign();
        int start = position;
        if (skipDigits(10) == 0) throw Digits.badInput(input, 10);
        long value = 0;
        for (int i = start; i < position; i++) value = Math.min(value * 10 + text.charAt(i) - '0', EXPONENT_LIMIT);
        return negative ? -value : value;
    }

    private double hexadecimal(int from, int to, long exponent) {
        long bits = 0;
        boolean fraction = false;
        for (int i = from; i < to; i++) {
            int digit = Character.digit(text.charAt(i), 16);
            if (digit < 0) {
                fraction = true;
            } else if (bits >>> 58 == 0) {
                bits = bits << 4 | digit;
                if (fraction) exponent -= 4;
            } else {
                // Digits this far down only break ties, for which one sticky bit is enough.
                if (digit != 0) bits |= 1;
                if (!fraction) exponent += 4;
            }
        }
        int precision = single ? Float.PRECISION : Double.PRECISION;
        int smallestUlp = (single ? Float.MIN_EXPONENT : Double.MIN_EXPONENT) - precision + 1;
        long excess = Math.max(Long.SIZE - Long.numberOfLeadingZeros(bits) - precision, smallestUlp - exponent);
        if (excess >= Long.SIZE - 1) return 0;
        if (excess > 0) {
            bits = bits + (1L << excess - 1) - 1 + (bits >> excess & 1) >> excess;
            exponent += excess;
        }
        return Math.scalb((double) bits, Math.clamp(exponent, Integer.MIN_VALUE, Integer.MAX_VALUE));
    }

    private boolean negativeSign() {
        return !accept("+") && accept("-");
    }

    private boolean accept(String anyOf) {
        if (position == text.length() || anyOf.indexOf(text.charAt(position)) < 0) return false;
        position++;
        return true;
    }

    private int skipDigits(int radix) {
        int start = position;
        String digits = radix == 10 ? "0123456789" : "0123456789abcdefABCDEF";
        while (position < text.length() && digits.indexOf(text.charAt(position)) >= 0) position++;
        return position - start;
    }
}
