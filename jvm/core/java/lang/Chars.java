package java.lang;

/** Text in a byte array, as strings and builders hold it. A coder is also the shift from an index to its offset. */
final class Chars {
    static final byte LATIN1 = 0;
    /** Little-endian. */
    static final byte UTF16 = 1;

    private Chars() {}

    static char get(byte[] value, byte coder, int index) {
        return coder == LATIN1 ? (char) (value[index] & 0xFF) : getWide(value, index);
    }

    static char getWide(byte[] value, int index) {
        return (char) (value[2 * index] & 0xFF | value[2 * index + 1] << 8);
    }

    static void put(byte[] value, byte coder, int index, char c) {
        if (coder == LATIN1) {
            value[index] = (byte) c;
        } else {
            value[2 * index] = (byte) c;
            value[2 * index + 1] = (byte) (c >> 8);
        }
    }

    static byte[] allocate(long length, byte coder) {
        if (length << coder > Integer.MAX_VALUE) {
            throw new OutOfMemoryError("Required length exceeds implementation limit");
        }
        return new byte[(int) length << coder];
    }

    /** The target's coder must be able to hold the characters. */
    static void copy(byte[] source, byte sourceCoder, int from, byte[] target, byte coder, int to, int length) {
        if (sourceCoder == coder) {
            System.arraycopy(source, from << coder, target, to << coder, length << coder);
        } else {
            for (int i = 0; i < length; i++) put(target, coder, to + i, get(source, sourceCoder, from + i));
        }
    }

    /** Copies a range into a string with the narrowest coder, which equality relies on. */
    static String slice(byte[] value, byte coder, int from, int to) {
        byte narrowest = coder == LATIN1 ? LATIN1 : narrowestCoder(value, from, to);
        byte[] bytes = new byte[to - from << narrowest];
        copy(value, coder, from, bytes, narrowest, 0, to - from);
        return new String(bytes, narrowest);
    }

    private static byte narrowestCoder(byte[] wide, int from, int to) {
        for (int i = from; i < to; i++) {
            if (wide[2 * i + 1] != 0) return UTF16;
        }
        return LATIN1;
    }

    static void checkIndex(int index, int length) {
        if (index < 0 || index >= length) throw outOfBounds("Index " + index, length);
    }

    static void checkRange(int from, int to, int length) {
        if (from < 0 || from > to || to > length) throw outOfBounds("Range [" + from + ", " + to + ")", length);
    }

    static void checkSize(int from, int size, int length) {
        if (from < 0 || size < 0 || size > length - from) {
            throw outOfBounds("Range [" + from + ", " + from + " + " + size + ")", length);
        }
    }

    private static StringIndexOutOfBoundsException outOfBounds(String what, int length) {
        return new StringIndexOutOfBoundsException(what + " out of bounds for length " + length);
    }
}
