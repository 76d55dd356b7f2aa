package java.lang;

import java.util.Arrays;

/** The default charset. */
final class Utf8 {
    private static final char REPLACEMENT = '\uFFFD';

    private Utf8() {}

    /** A lone surrogate becomes a question mark. */
    static byte[] encode(String text) {
        if (text.coder() == Chars.LATIN1 && isAscii(text.value())) return text.value().clone();
        byte[] bytes = new byte[Math.multiplyExact(text.length(), 3)];
        int n = 0;
        for (int i = 0; i < text.length(); i++) {
            int c = text.codePointAt(i);
            int trailing = c < 0x80 ? 0 : c < 0x800 ? 1 : c < 0x10000 ? 2 : 3;
            if (trailing == 3) i++;
            if (trailing == 0) {
                bytes[n++] = (byte) c;
            } else if (trailing == 2 && Character.isSurrogate((char) c)) {
                bytes[n++] = '?';
            } else {
                bytes[n++] = (byte) (0xFF80 >> trailing | c >> 6 * trailing);
                while (trailing-- > 0) bytes[n++] = (byte) (0x80 | c >> 6 * trailing & 0x3F);
            }
        }
        return Arrays.copyOf(bytes, n);
    }

    /** Each malformed sequence becomes one replacement character. */
    static String decode(byte[] bytes, int offset, int length) {
        Chars.checkSize(offset, length, bytes.length);
        StringBuilder text = new StringBuilder(length);
        for (int i = offset, end = offset + length; i < end; ) {
            int lead = bytes[i++] & 0xFF;
            if (lead < 0xC2 || lead > 0xF4) {
                text.append(lead < 0x80 ? (char) lead : REPLACEMENT);
                continue;
            }
            int missing = lead < 0xE0 ? 1 : lead < 0xF0 ? 2 : 3;
            int c = lead & 0x3F >> missing;
            // The second byte's range rules out overlong forms and numbers beyond Unicode.
            int low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
            int high = lead == 0xF4 ? 0x8F : 0xBF;
            for (; missing > 0 && i < end && (bytes[i] & 0xFF) >= low && (bytes[i] & 0xFF) <= high; missing--) {
                c = c << 6 | bytes[i++] & 0x3F;
                low = 0x80;
                high = 0xBF;
            }
            boolean malformed = missing > 0 || c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE;
            text.appendCodePoint(malformed ? REPLACEMENT : c);
        }
        return text.toString();
    }

    private static boolean isAscii(byte[] bytes) {
        for (byte b : bytes) {
            if (b < 0) return false;
        }
        return true;
    }
}
