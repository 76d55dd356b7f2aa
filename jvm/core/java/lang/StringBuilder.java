package java.lang;

import java.io.Serializable;
import java.util.Objects;

/** Mutable text. It stays Latin-1 until a wider character arrives. */
@SuppressWarnings("serial")
public final class StringBuilder implements Appendable, Serializable, Comparable<StringBuilder>, CharSequence {
    private static final int SPARE = 16;

    private byte[] value;
    private byte coder;
    private int count;

    public StringBuilder() {
        value = new byte[SPARE];
    }

    public StringBuilder(int capacity) {
        value = new byte[capacity];
    }

    public StringBuilder(String text) {
        this(text.length() + SPARE);
        append(text);
    }

    public StringBuilder(CharSequence text) {
        this(text.toString());
    }

    @Override
    public int length() {
        return count;
    }

    public int capacity() {
        return value.length >> coder;
    }

    public void ensureCapacity(int capacity) {
        if (capacity > count) reserve(capacity - count);
    }

    public void trimToSize() {
        reallocate(count, coder);
    }

    private void reserve(int extra) {
        if (extra > (value.length >> coder) - count) grow(extra);
    }

    private void grow(int extra) {
        long doubled = Math.min(2L * capacity() + 2, Integer.MAX_VALUE - SPARE >> coder);
        reallocate(Math.max(doubled, (long) count + extra), coder);
    }

    private void widenFor(int wanted) {
        if (wanted > coder) reallocate(capacity(), Chars.UTF16);
    }

    private void reallocate(long capacity, byte newCoder) {
        byte[] bytes = Chars.allocate(capacity, newCoder);
        Chars.copy(value, coder, 0, bytes, newCoder, 0, count);
        value = bytes;
        coder = newCoder;
    }

    public void setLength(int length) {
        if (length < 0) throw new StringIndexOutOfBoundsException(length);
        ensureCapacity(length);
        for (int i = count; i < length; i++) Chars.put(value, coder, i, '\0');
        count = length;
    }

    @Override
    public char charAt(int index) {
        Chars.checkIndex(index, count);
        return Chars.get(value, coder, index);
    }

    public void setCharAt(int index, char c) {
        Chars.checkIndex(index, count);
        if (c > 0xFF) widenFor(Chars.UTF16);
        Chars.put(value, coder, index, c);
    }

    public int codePointAt(int index) { return Character.codePointAt(this, index); }

    public int codePointBefore(int index) { return Character.codePointBefore(this, index); }

    public int codePointCount(int from, int to) { return Character.codePointCount(this, from, to); }

    public void getChars(int from, int to, char[] target, int offset) {
        Chars.checkRange(from, to, count);
        Objects.checkFromToIndex(offset, offset + to - from, target.length);
        for (int i = from; i < to; i++) target[offset++] = Chars.get(value, coder, i);
    }

    @Override
    public StringBuilder append(char c) {
        if (coder == Chars.LATIN1 && c <= 0xFF && count < value.length) {
            value[count++] = (byte) c;
        } else {
            appendSlowly(c);
        }
        return this;
    }

    private void appendSlowly(char c) {
        reserve(1);
        if (c > 0xFF) widenFor(Chars.UTF16);
        Chars.put(value, coder, count++, c);
    }

    public StringBuilder append(String text) {
        if (text == null) text = "null";
        return append(text.value(), text.coder(), 0, text.length());
    }

    private StringBuilder append(byte[] source, byte sourceCoder, int from, int length) {
        reserve(length);
        widenFor(sourceCoder);
        Chars.copy(source, sourceCoder, from, value, coder, count, length);
        count += length;
        return this;
    }

    public StringBuilder append(int i) { return append((long) i); }

    public StringBuilder append(long l) {
        if (coder != Chars.LATIN1) return append(Digits.decimal(l));
        int length = Digits.decimalLength(l);
        reserve(length);
        count += length;
        Digits.putDecimal(l, value, count);
        return this;
    }

    public StringBuilder append(boolean b) { return append(String.valueOf(b)); }

    public StringBuilder append(float f) { return append(String.valueOf(f)); }

    public StringBuilder append(double d) { return append(String.valueOf(d)); }

    public StringBuilder append(Object object) { return append(String.valueOf(object)); }

    public StringBuilder append(char[] chars) { return append(chars, 0, chars.length); }

    public StringBuilder append(char[] chars, int offset, int length) {
        Objects.checkFromToIndex(offset, offset + length, chars.length);
        reserve(length);
        for (int i = 0; i < length; i++) append(chars[offset + i]);
        return this;
    }

    @Override
    public StringBuilder append(CharSequence text) {
        return text == null ? append("null") : append(text, 0, text.length());
    }

    @Override
    public StringBuilder append(CharSequence text, int from, int to) {
        if (text == null) text = "null";
        Objects.checkFromToIndex(from, to, text.length());
        if (text instanceof String s) return append(s.value(), s.coder(), from, to - from);
        if (text instanceof StringBuilder b) return append(b.value, b.coder, from, to - from);
        reserve(to - from);
        for (int i = from; i < to; i++) append(text.charAt(i));
        return this;
    }

    public StringBuilder appendCodePoint(int codePoint) {
        return Character.isBmpCodePoint(codePoint) ? append((char) codePoint) : append(Character.toChars(codePoint));
    }

    public StringBuilder repeat(CharSequence text, int times) {
        return append(String.valueOf(text).repeat(times));
    }

    public StringBuilder repeat(int codePoint, int times) {
        return repeat(times > 0 ? Character.toString(codePoint) : "", times);
    }

    public StringBuilder insert(int offset, String text) {
        Chars.checkRange(offset, count, count);
        return replace(offset, offset, text == null ? "null" : text);
    }

    public StringBuilder insert(int offset, Object object) { return insert(offset, String.valueOf(object)); }

    public StringBuilder insert(int offset, CharSequence text) { return insert(offset, String.valueOf(text)); }

    public StringBuilder insert(int offset, char[] chars) { return insert(offset, String.valueOf(chars)); }

    public StringBuilder insert(int offset, boolean b) { return insert(offset, String.valueOf(b)); }

    public StringBuilder insert(int offset, char c) { return insert(offset, String.valueOf(c)); }

    public StringBuilder insert(int offset, int i) { return insert(offset, String.valueOf(i)); }

    public StringBuilder insert(int offset, long l) { return insert(offset, String.valueOf(l)); }

    public StringBuilder insert(int offset, float f) { return insert(offset, String.valueOf(f)); }

    public StringBuilder insert(int offset, double d) { return insert(offset, String.valueOf(d)); }

    public StringBuilder insert(int offset, char[] chars, int from, int length) {
        Chars.checkRange(offset, count, count);
        Chars.checkRange(from, from + length, chars.length);
        return insert(offset, String.valueOf(chars, from, length));
    }

    public StringBuilder insert(int offset, CharSequence text, int from, int to) {
        Chars.checkRange(offset, count, count);
        return insert(offset, new StringBuilder().append(text, from, to).toString());
    }

    public StringBuilder delete(int from, int to) {
        return replace(from, to, "");
    }

    public StringBuilder deleteCharAt(int index) {
        Chars.checkIndex(index, count);
        return delete(index, index + 1);
    }

    public StringBuilder replace(int from, int to, String text) {
        to = Math.min(to, count);
        Chars.checkRange(from, to, count);
        int growth = text.length() - (to - from);
        reserve(growth);
        widenFor(text.coder());
        Chars.copy(value, coder, to, value, coder, to + growth, count - to);
        Chars.copy(text.value(), text.coder(), 0, value, coder, from, text.length());
        count += growth;
        return this;
    }

    public StringBuilder reverse() {
        for (int i = 0, j = count - 1; i < j; i++, j--) swap(i, j);
        if (coder == Chars.LATIN1) return this;
        // Surrogate pairs keep their order.
        for (int i = 0; i + 1 < count; i++) {
            if (Character.isSurrogatePair(charAt(i + 1), charAt(i))) swap(i, ++i);
        }
        return this;
    }

    private void swap(int i, int j) {
        char first = Chars.get(value, coder, i);
        Chars.put(value, coder, i, Chars.get(value, coder, j));
        Chars.put(value, coder, j, first);
    }

    public int indexOf(String part) { return indexOf(part, 0); }

    public int indexOf(String part, int from) {
        return view().indexOf(part, Math.clamp(from, 0, count), count);
    }

    public int lastIndexOf(String part) { return lastIndexOf(part, count); }

    public int lastIndexOf(String part, int from) {
        return view().lastIndexOf(part, Math.min(from, count - part.length()));
    }

    /** The whole buffer, spare capacity included, to search without a copy. It must not escape. */
    private String view() {
        return new String(value, coder);
    }

    public String substring(int from) {
        return substring(from, count);
    }

    public String substring(int from, int to) {
        Chars.checkRange(from, to, count);
        return Chars.slice(value, coder, from, to);
    }

    @Override
    public CharSequence subSequence(int from, int to) {
        return substring(from, to);
    }

    @Override
    public int compareTo(StringBuilder other) {
        return CharSequence.compare(this, other);
    }

    @Override
    public String toString() {
        return Chars.slice(value, coder, 0, count);
    }
}
