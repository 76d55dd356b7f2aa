package java.lang;

import java.io.Serializable;
import java.util.Iterator;
import java.util.function.Function;
import jdk.internal.exuvia.Format;
import jdk.internal.exuvia.Native;
import jdk.internal.exuvia.SimpleRegex;

/** Immutable text, with the JDK's fields. The coder is UTF-16 only if some character is beyond Latin-1. */
@SuppressWarnings("serial")
public final class String implements Serializable, Comparable<String>, CharSequence {
    private final byte[] value;
    private final byte coder;
    private int hash;
    private boolean hashIsZero;

    /** Takes ownership of the array. */
    String(byte[] value, byte coder) {
        this.value = value;
        this.coder = coder;
    }

    public String() {
        this("");
    }

    public String(String original) {
        this(original.value, original.coder);
    }

    public String(StringBuilder builder) {
        this(builder.toString());
    }

    public String(char[] chars) {
        this(chars, 0, chars.length);
    }

    public String(char[] chars, int offset, int count) {
        Chars.checkSize(offset, count, chars.length);
        int bits = 0;
        for (int i = 0; i < count; i++) bits |= chars[offset + i];
        coder = bits > 0xFF ? Chars.UTF16 : Chars.LATIN1;
        value = Chars.allocate(count, coder);
        for (int i = 0; i < count; i++) Chars.put(value, coder, i, chars[offset + i]);
    }

    public String(int[] codePoints, int offset, int count) {
        this(fromCodePoints(codePoints, offset, count));
    }

    public String(byte[] utf8) {
        this(utf8, 0, utf8.length);
    }

    public String(byte[] utf8, int offset, int length) {
        this(Utf8.decode(utf8, offset, length));
    }

    private static String fromCodePoints(int[] codePoints, int offset, int count) {
        Chars.checkSize(offset, count, codePoints.length);
        StringBuilder text = new StringBuilder(count);
        for (int i = offset; i < offset + count; i++) {
            if (!Character.isValidCodePoint(codePoints[i])) throw new IllegalArgumentException(valueOf(codePoints[i]));
            text.appendCodePoint(codePoints[i]);
        }
        return text.toString();
    }

    public static String valueOf(Object object) { return object == null ? "null" : object.toString(); }

    public static String valueOf(boolean b) { return b ? "true" : "false"; }

    public static String valueOf(int i) { return Digits.decimal(i); }

    public static String valueOf(long l) { return Digits.decimal(l); }

    public static String valueOf(float f) { return Native.floatToString(f); }

    public static String valueOf(double d) { return Native.doubleToString(d); }

    public static String valueOf(char[] chars) { return new String(chars); }

    public static String valueOf(char[] chars, int offset, int count) { return new String(chars, offset, count); }

    public static String copyValueOf(char[] chars) { return new String(chars); }

    public static String copyValueOf(char[] chars, int offset, int count) { return new String(chars, offset, count); }

    public static String valueOf(char c) {
        if (c <= 0xFF) return new String(new byte[] {(byte) c}, Chars.LATIN1);
        return new String(new byte[] {(byte) c, (byte) (c >> 8)}, Chars.UTF16);
    }

    public static String format(String format, Object... arguments) {
        return Format.format(format, arguments);
    }

    public static String join(CharSequence separator, CharSequence... parts) {
        String between = separator.toString();
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < parts.length; i++) text.append(i == 0 ? "" : between).append(parts[i]);
        return text.toString();
    }

    public static String join(CharSequence separator, Iterable<? extends CharSequence> parts) {
        String between = separator.toString();
        StringBuilder text = new StringBuilder();
        Iterator<? extends CharSequence> rest = parts.iterator();
        if (rest.hasNext()) text.append(rest.next());
        while (rest.hasNext()) text.append(between).append(rest.next());
        return text.toString();
    }

    byte[] value() {
        return value;
    }

    byte coder() {
        return coder;
    }

    private char at(int index) {
        return Chars.get(value, coder, index);
    }

    @Override
    public int length() {
        return value.length >> coder;
    }

    @Override
    public boolean isEmpty() {
        return value.length == 0;
    }

    @Override
    public char charAt(int index) {
        if (coder == Chars.LATIN1 && index >= 0 && index < value.length) return (char) (value[index] & 0xFF);
        Chars.checkIndex(index, length());
        return Chars.getWide(value, index);
    }

    public int codePointAt(int index) {
        return Character.codePointAt(this, index);
    }

    public int codePointBefore(int index) {
        return Character.codePointBefore(this, index);
    }

    public int codePointCount(int from, int to) {
        return Character.codePointCount(this, from, to);
    }

    public int offsetByCodePoints(int index, int offset) {
        return Character.offsetByCodePoints(this, index, offset);
    }

    public void getChars(int from, int to, char[] target, int offset) {
        Chars.checkRange(from, to, length());
        Chars.checkSize(offset, to - from, target.length);
        for (int i = from; i < to; i++) target[offset++] = at(i);
    }

    public char[] toCharArray() {
        char[] chars = new char[length()];
        for (int i = 0; i < chars.length; i++) chars[i] = at(i);
        return chars;
    }

    public byte[] getBytes() {
        return Utf8.encode(this);
    }

    public native String intern();

    @Override
    public String toString() {
        return this;
    }

    @Override
    public int hashCode() {
        return hash != 0 || hashIsZero ? hash : computeHash();
    }

    private int computeHash() {
        int h = 0;
        for (int i = 0, n = length(); i < n; i++) h = 31 * h + at(i);
        hashIsZero = h == 0;
        return hash = h;
    }

    @Override
    public boolean equals(Object other) {
        if (!(other instanceof String that)) return false;
        if (this == that) return true;
        byte[] a = value;
        byte[] b = that.value;
        if (a.length != b.length || coder != that.coder) return false;
        for (int i = 0; i < a.length; i++) {
            if (a[i] != b[i]) return false;
        }
        return true;
    }

    public boolean contentEquals(CharSequence other) {
        return length() == other.length() && CharSequence.compare(this, other) == 0;
    }

    public boolean equalsIgnoreCase(String other) {
        return other != null && length() == other.length() && compareToIgnoreCase(other) == 0;
    }

    @Override
    public int compareTo(String other) {
        for (int i = 0, n = Math.min(length(), other.length()); i < n; i++) {
            int difference = at(i) - other.at(i);
            if (difference != 0) return difference;
        }
        return length() - other.length();
    }

    public int compareToIgnoreCase(String other) {
        boolean pairs = coder == Chars.UTF16 && other.coder == Chars.UTF16;
        for (int i = 0, n = Math.min(length(), other.length()); i < n; ) {
            int a = Character.toLowerCase(Character.toUpperCase(pairs ? codePointAt(i) : at(i)));
            int b = Character.toLowerCase(Character.toUpperCase(pairs ? other.codePointAt(i) : other.at(i)));
            if (a != b) return a - b;
            i += Character.charCount(a);
        }
        return length() - other.length();
    }

    public boolean regionMatches(int from, String other, int otherFrom, int length) {
        if (!hasRegion(from, length) || !other.hasRegion(otherFrom, length)) return false;
        for (int i = 0; i < length; i++) {
            if (at(from + i) != other.at(otherFrom + i)) return false;
        }
        return true;
    }

    public boolean regionMatches(boolean ignoreCase, int from, String other, int otherFrom, int length) {
        if (!ignoreCase || length <= 0) return regionMatches(from, other, otherFrom, length);
        return hasRegion(from, length)
                && other.hasRegion(otherFrom, length)
                && substring(from, from + length).equalsIgnoreCase(other.substring(otherFrom, otherFrom + length));
    }

    private boolean hasRegion(int from, int length) {
        return from >= 0 && (long) from + length <= length();
    }

    public boolean startsWith(String prefix) {
        return startsWith(prefix, 0);
    }

    public boolean startsWith(String prefix, int from) {
        return regionMatches(from, prefix, 0, prefix.length());
    }

    public boolean endsWith(String suffix) {
        return startsWith(suffix, length() - suffix.length());
    }

    public boolean contains(CharSequence part) {
        return indexOf(part.toString()) >= 0;
    }

    public int indexOf(int codePoint) {
        return find(codePoint, 0, length());
    }

    public int indexOf(int codePoint, int from) {
        return find(codePoint, Math.max(from, 0), length());
    }

    public int indexOf(int codePoint, int from, int to) {
        Chars.checkRange(from, to, length());
        return find(codePoint, from, to);
    }

    public int indexOf(String part) {
        return find(part, 0, length());
    }

    public int indexOf(String part, int from) {
        return find(part, Math.clamp(from, 0, length()), length());
    }

    public int indexOf(String part, int from, int to) {
        Chars.checkRange(from, to, length());
        return find(part, from, to);
    }

    private int find(int codePoint, int from, int to) {
        if (codePoint > 0xFFFF && Character.isValidCodePoint(codePoint)) {
            return find(Character.toString(codePoint), from, to);
        }
        for (int i = from; i < to; i++) {
            if (at(i) == codePoint) return i;
        }
        return -1;
    }

    private int find(String part, int from, int to) {
        if (part.isEmpty()) return from;
        char first = part.at(0);
        for (int i = from, last = to - part.length(); i <= last; i++) {
            if (at(i) == first && startsWith(part, i)) return i;
        }
        return -1;
    }

    public int lastIndexOf(int codePoint) {
        return lastIndexOf(codePoint, length());
    }

    public int lastIndexOf(int codePoint, int from) {
        if (codePoint > 0xFFFF && Character.isValidCodePoint(codePoint)) {
            return lastIndexOf(Character.toString(codePoint), from);
        }
        for (int i = Math.min(from, length() - 1); i >= 0; i--) {
            if (at(i) == codePoint) return i;
        }
        return -1;
    }

    public int lastIndexOf(String part) {
        return lastIndexOf(part, length());
    }

    public int lastIndexOf(String part, int from) {
        for (int i = Math.min(from, length() - part.length()); i >= 0; i--) {
            if (startsWith(part, i)) return i;
        }
        return -1;
    }

    public String substring(int from) {
        return substring(from, length());
    }

    public String substring(int from, int to) {
        Chars.checkRange(from, to, length());
        if (to - from == length()) return this;
        return from == to ? "" : Chars.slice(value, coder, from, to);
    }

    @Override
    public CharSequence subSequence(int from, int to) {
        return substring(from, to);
    }

    public String concat(String other) {
        if (other.isEmpty()) return this;
        byte joint = (byte) (coder | other.coder);
        byte[] bytes = Chars.allocate((long) length() + other.length(), joint);
        Chars.copy(value, coder, 0, bytes, joint, 0, length());
        Chars.copy(other.value, other.coder, 0, bytes, joint, length(), other.length());
        return new String(bytes, joint);
    }

    public String repeat(int count) {
        if (count < 0) throw new IllegalArgumentException("count is negative: " + count);
        if (count == 1) return this;
        if (count == 0 || isEmpty()) return "";
        byte[] bytes = Chars.allocate((long) length() * count, coder);
        System.arraycopy(value, 0, bytes, 0, value.length);
        for (int done = value.length, step; done < bytes.length; done += step) {
            step = Math.min(done, bytes.length - done);
            System.arraycopy(bytes, 0, bytes, done, step);
        }
        return new String(bytes, coder);
    }

    public String replace(char old, char replacement) {
        if (old == replacement || indexOf(old) < 0) return this;
        char[] chars = toCharArray();
        for (int i = 0; i < chars.length; i++) {
            if (chars[i] == old) chars[i] = replacement;
        }
        return new String(chars);
    }

    public String replace(CharSequence old, CharSequence replacement) {
        String target = old.toString();
        String insert = replacement.toString();
        int found = indexOf(target);
        if (found < 0) return this;
        StringBuilder text = new StringBuilder();
        int done = 0;
        while (found >= 0) {
            text.append(this, done, found).append(insert);
            done = found + target.length();
            found = done == length() ? -1 : indexOf(target, Math.max(done, found + 1));
        }
        return text.append(this, done, length()).toString();
    }

    public boolean matches(String regex) {
        return new SimpleRegex(regex, this).matchesAll();
    }

    public String replaceAll(String regex, String replacement) {
        return new SimpleRegex(regex, this).replace(replacement, Integer.MAX_VALUE);
    }

    public String replaceFirst(String regex, String replacement) {
        return new SimpleRegex(regex, this).replace(replacement, 1);
    }

    public String[] split(String regex) {
        return split(regex, 0);
    }

    public String[] split(String regex, int limit) {
        return new SimpleRegex(regex, this).split(limit);
    }

    public String trim() {
        int from = 0;
        int to = length();
        while (from < to && at(from) <= ' ') from++;
        while (from < to && at(to - 1) <= ' ') to--;
        return substring(from, to);
    }

    public String strip() {
        return stripLeading().stripTrailing();
    }

    public String stripLeading() {
        return substring(leadingWhitespace());
    }

    public String stripTrailing() {
        int to = length();
        while (to > 0 && Character.isWhitespace(at(to - 1))) to--;
        return substring(0, to);
    }

    public boolean isBlank() {
        return leadingWhitespace() == length();
    }

    private int leadingWhitespace() {
        int n = 0;
        while (n < length() && Character.isWhitespace(at(n))) n++;
        return n;
    }

    public String toLowerCase() {
        String lower = Native.toLowerCase(this);
        return equals(lower) ? this : lower;
    }

    public String toUpperCase() {
        String upper = Native.toUpperCase(this);
        return equals(upper) ? this : upper;
    }

    public String formatted(Object... arguments) {
        return format(this, arguments);
    }

    public <R> R transform(Function<? super String, ? extends R> function) {
        return function.apply(this);
    }
}
