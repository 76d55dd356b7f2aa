package java.lang;

import java.io.Serializable;
import java.util.Objects;
import jdk.internal.exuvia.Native;

/** The box of {@code char}. */
@SuppressWarnings("serial")
public final value class Character implements Serializable, Comparable<Character> {
    public static final char MIN_VALUE = 0;
    public static final char MAX_VALUE = 0xFFFF;
    public static final int MIN_RADIX = 2;
    public static final int MAX_RADIX = 36;
    public static final char MIN_HIGH_SURROGATE = 0xD800;
    public static final char MAX_HIGH_SURROGATE = 0xDBFF;
    public static final char MIN_LOW_SURROGATE = 0xDC00;
    public static final char MAX_LOW_SURROGATE = 0xDFFF;
    public static final char MIN_SURROGATE = MIN_HIGH_SURROGATE;
    public static final char MAX_SURROGATE = MAX_LOW_SURROGATE;
    public static final int MIN_CODE_POINT = 0;
    public static final int MIN_SUPPLEMENTARY_CODE_POINT = 0x10000;
    public static final int MAX_CODE_POINT = 0x10FFFF;
    public static final int SIZE = 16;
    public static final int BYTES = 2;
    public static final byte UNASSIGNED = 0;
    public static final byte UPPERCASE_LETTER = 1;
    public static final byte LOWERCASE_LETTER = 2;
    public static final byte TITLECASE_LETTER = 3;
    public static final byte MODIFIER_LETTER = 4;
    public static final byte OTHER_LETTER = 5;
    public static final byte NON_SPACING_MARK = 6;
    public static final byte ENCLOSING_MARK = 7;
    public static final byte COMBINING_SPACING_MARK = 8;
    public static final byte DECIMAL_DIGIT_NUMBER = 9;
    public static final byte LETTER_NUMBER = 10;
    public static final byte OTHER_NUMBER = 11;
    public static final byte SPACE_SEPARATOR = 12;
    public static final byte LINE_SEPARATOR = 13;
    public static final byte PARAGRAPH_SEPARATOR = 14;
    public static final byte CONTROL = 15;
    public static final byte FORMAT = 16;
    public static final byte PRIVATE_USE = 18;
    public static final byte SURROGATE = 19;
    public static final byte DASH_PUNCTUATION = 20;
    public static final byte START_PUNCTUATION = 21;
    public static final byte END_PUNCTUATION = 22;
    public static final byte CONNECTOR_PUNCTUATION = 23;
    public static final byte OTHER_PUNCTUATION = 24;
    public static final byte MATH_SYMBOL = 25;
    public static final byte CURRENCY_SYMBOL = 26;
    public static final byte MODIFIER_SYMBOL = 27;
    public static final byte OTHER_SYMBOL = 28;
    public static final byte INITIAL_QUOTE_PUNCTUATION = 29;
    public static final byte FINAL_QUOTE_PUNCTUATION = 30;
    public static final Class<Character> TYPE = Class.getPrimitiveClass("char");

    private final char value;

    public Character(char value) { this.value = value; }

    public static Character valueOf(char value) { return new Character(value); }

    public char charValue() { return value; }

    @Override
    public boolean equals(Object other) { return other instanceof Character that && value == that.value; }

    @Override
    public int hashCode() { return hashCode(value); }

    @Override
    public int compareTo(Character other) { return compare(value, other.value); }

    @Override
    public String toString() { return toString(value); }

    public static String toString(char value) { return String.valueOf(value); }

    public static int hashCode(char value) { return value; }

    public static int compare(char a, char b) { return a - b; }

    public static boolean isDigit(char c) { return isDigit((int) c); }

    public static boolean isLetter(char c) { return isLetter((int) c); }

    public static boolean isLetterOrDigit(char c) { return isLetterOrDigit((int) c); }

    public static boolean isLowerCase(char c) { return isLowerCase((int) c); }

    public static boolean isUpperCase(char c) { return isUpperCase((int) c); }

    public static boolean isWhitespace(char c) { return isWhitespace((int) c); }

    public static boolean isSpaceChar(char c) { return isSpaceChar((int) c); }

    public static boolean isISOControl(char c) { return isISOControl((int) c); }

    public static boolean isDefined(char c) { return isDefined((int) c); }

    public static boolean isJavaIdentifierStart(char c) { return isJavaIdentifierStart((int) c); }

    public static boolean isJavaIdentifierPart(char c) { return isJavaIdentifierPart((int) c); }

    public static char toLowerCase(char c) { return (char) toLowerCase((int) c); }

    public static char toUpperCase(char c) { return (char) toUpperCase((int) c); }

    public static int getType(char c) { return getType((int) c); }

    public static int digit(char c, int radix) { return digit((int) c, radix); }

    public static int getNumericValue(char c) { return getNumericValue((int) c); }

    public static char reverseBytes(char c) { return (char) (c << 8 | c >> 8); }

    public static int getType(int c) { return isValidCodePoint(c) ? Native.generalCategory(c) : UNASSIGNED; }

    public static boolean isDefined(int c) { return getType(c) != UNASSIGNED; }

    public static boolean isDigit(int c) {
        return c < 0x80 ? within(c, '0', '9') : getType(c) == DECIMAL_DIGIT_NUMBER;
    }

    public static boolean isLetter(int c) {
        return c < 0x80 ? within(c | 0x20, 'a', 'z') : within(getType(c), UPPERCASE_LETTER, OTHER_LETTER);
    }

    public static boolean isLetterOrDigit(int c) { return isLetter(c) || isDigit(c); }

    public static boolean isAlphabetic(int c) {
        return c < 0x80 ? isLetter(c) : c <= MAX_CODE_POINT && Native.isAlphabetic(c);
    }

    public static boolean isLowerCase(int c) {
        return c < 0x80 ? within(c, 'a', 'z') : c <= MAX_CODE_POINT && Native.isLowerCase(c);
    }

    public static boolean isUpperCase(int c) {
        return c < 0x80 ? within(c, 'A', 'Z') : c <= MAX_CODE_POINT && Native.isUpperCase(c);
    }

    public static boolean isISOControl(int c) { return within(c, 0, 0x1F) || within(c, 0x7F, 0x9F); }

    public static boolean isSpaceChar(int c) { return within(getType(c), SPACE_SEPARATOR, PARAGRAPH_SEPARATOR); }

    public static boolean isWhitespace(int c) {
        if (c < 0x80) return within(c, 0x1C, ' ') || within(c, '\t', '\r');
        boolean nonBreaking = c == 0xA0 || c == 0x2007 || c == 0x202F;
        return !nonBreaking && isSpaceChar(c);
    }

    public static boolean isJavaIdentifierStart(int c) {
        if (c < 0x80) return isLetter(c) || c == '_' || c == '$';
        int type = getType(c);
        return isLetter(c) || type == LETTER_NUMBER || type == CURRENCY_SYMBOL || type == CONNECTOR_PUNCTUATION;
    }

    public static boolean isJavaIdentifierPart(int c) {
        if (isJavaIdentifierStart(c) || isDigit(c)) return true;
        int type = getType(c);
        boolean ignorable = type == FORMAT || type == CONTROL && !isWhitespace(c);
        return ignorable || type == NON_SPACING_MARK || type == COMBINING_SPACING_MARK;
    }

    public static int toLowerCase(int c) {
        if (c < 0x80) return within(c, 'A', 'Z') ? c + 0x20 : c;
        // The one full mapping that is longer, of U+0130, starts with the simple mapping.
        return c > MAX_CODE_POINT ? c : Native.toLowerCase(toString(c)).codePointAt(0);
    }

    public static int toUpperCase(int c) {
        if (c < 0x80) return within(c, 'a', 'z') ? c - 0x20 : c;
        if (c > MAX_CODE_POINT) return c;
        String full = Native.toUpperCase(toString(c));
        if (full.length() == charCount(c)) return full.codePointAt(0);
        // Of the letters that expand, only Greek ones with an iota subscript also have a simple mapping.
        if (within(c, 0x1F80, 0x1FAF)) return c | 8;
        return c == 0x1FB3 || c == 0x1FC3 || c == 0x1FF3 ? c + 9 : c;
    }

    public static int digit(int c, int radix) {
        int value = within(c, '0', '9') ? c - '0' : digitValue(c);
        return value < radix && within(radix, MIN_RADIX, MAX_RADIX) ? value : -1;
    }

    private static int digitValue(int c) {
        if (c < 0x80) return within(c | 0x20, 'a', 'z') ? (c | 0x20) - 'a' + 10 : -1;
        boolean fullWidthLetter = within(c, 0xFF21, 0xFF3A) || within(c, 0xFF41, 0xFF5A);
        if (fullWidthLetter) return (c & 0x1F) + 9;
        // Unicode encodes decimal digits in whole runs from zero to nine.
        int run = 0;
        while (isDigit(c - run)) run++;
        return (run - 1) % 10;
    }

    public static int getNumericValue(int c) {
        int value = digit(c, MAX_RADIX);
        if (value < 0 && c >= 0x80 && within(getType(c), LETTER_NUMBER, OTHER_NUMBER)) {
            throw new UnsupportedOperationException("exuvia's core library lacks the numeric value of " + toString(c));
        }
        return value;
    }

    public static char forDigit(int digit, int radix) {
        if (!within(radix, MIN_RADIX, MAX_RADIX) || !within(digit, 0, radix - 1)) return 0;
        return (char) (digit < 10 ? '0' + digit : 'a' + digit - 10);
    }

    public static boolean isValidCodePoint(int c) { return within(c, 0, MAX_CODE_POINT); }

    public static boolean isBmpCodePoint(int c) { return within(c, 0, MAX_VALUE); }

    public static boolean isSupplementaryCodePoint(int c) {
        return within(c, MIN_SUPPLEMENTARY_CODE_POINT, MAX_CODE_POINT);
    }

    public static boolean isSurrogate(char c) { return within(c, MIN_SURROGATE, MAX_SURROGATE); }

    public static boolean isHighSurrogate(char c) { return within(c, MIN_HIGH_SURROGATE, MAX_HIGH_SURROGATE); }

    public static boolean isLowSurrogate(char c) { return within(c, MIN_LOW_SURROGATE, MAX_LOW_SURROGATE); }

    public static boolean isSurrogatePair(char high, char low) { return isHighSurrogate(high) && isLowSurrogate(low); }

    public static int charCount(int c) { return c > MAX_VALUE ? 2 : 1; }

    public static char highSurrogate(int c) {
        return (char) (MIN_HIGH_SURROGATE + (c - MIN_SUPPLEMENTARY_CODE_POINT >> 10));
    }

    public static char lowSurrogate(int c) { return (char) (MIN_LOW_SURROGATE + (c & 0x3FF)); }

    public static int toCodePoint(char high, char low) {
        return MIN_SUPPLEMENTARY_CODE_POINT + (high - MIN_HIGH_SURROGATE << 10) + low - MIN_LOW_SURROGATE;
    }

    public static String toString(int c) { return new String(toChars(c)); }

    public static char[] toChars(int c) {
        if (isBmpCodePoint(c)) return new char[] {(char) c};
        if (isValidCodePoint(c)) return new char[] {highSurrogate(c), lowSurrogate(c)};
        throw new IllegalArgumentException("Not a valid Unicode code point: 0x" + Integer.toHexString(c).toUpperCase());
    }

    public static int codePointAt(CharSequence text, int index) {
        char c = text.charAt(index);
        boolean pair = isHighSurrogate(c) && index + 1 < text.length() && isLowSurrogate(text.charAt(index + 1));
        return pair ? toCodePoint(c, text.charAt(index + 1)) : c;
    }

    public static int codePointBefore(CharSequence text, int index) {
        char c = text.charAt(index - 1);
        boolean pair = isLowSurrogate(c) && index > 1 && isHighSurrogate(text.charAt(index - 2));
        return pair ? toCodePoint(text.charAt(index - 2), c) : c;
    }

    public static int codePointCount(CharSequence text, int from, int to) {
        Objects.checkFromToIndex(from, to, text.length());
        int count = 0;
        for (int i = from; i < to; i += charCount(codePointAt(text, i))) count++;
        return count;
    }

    public static int offsetByCodePoints(CharSequence text, int index, int offset) {
        if (!within(index, 0, text.length())) throw new IndexOutOfBoundsException();
        for (; offset > 0 && index < text.length(); offset--) index += charCount(codePointAt(text, index));
        for (; offset < 0 && index > 0; offset++) index -= charCount(codePointBefore(text, index));
        if (offset != 0) throw new IndexOutOfBoundsException();
        return index;
    }

    private static boolean within(int value, int first, int last) { return value >= first && value <= last; }
}
