package jdk.internal.exuvia;

import static jdk.internal.exuvia.Native.ELEMENTS;

/** Raw accesses. Those to the arrays that the library mostly names are ordinary bytecode, so that they compile. */
public final class Memory {
    /** What Unsafe reports for any array of objects, whatever its layout. */
    public static final int REFERENCE_SCALE = 8;

    private Memory() {}

    public static byte getByte(Object base, long offset) {
        return base instanceof byte[] bytes ? bytes[(int) (offset - ELEMENTS)] : (byte) load(base, offset, 1);
    }

    public static void putByte(Object base, long offset, byte value) {
        if (base instanceof byte[] bytes) bytes[(int) (offset - ELEMENTS)] = value;
        else store(base, offset, 1, value);
    }

    public static short getShort(Object base, long offset) {
        if (!(base instanceof byte[] bytes)) return (short) load(base, offset, 2);
        int at = (int) (offset - ELEMENTS);
        return (short) (bytes[at] & 0xFF | bytes[at + 1] << 8);
    }

    public static void putShort(Object base, long offset, short value) {
        if (base instanceof byte[] bytes) {
            int at = (int) (offset - ELEMENTS);
            bytes[at] = (byte) value;
            bytes[at + 1] = (byte) (value >> 8);
        } else {
            store(base, offset, 2, value);
        }
    }

    public static int getInt(Object base, long offset) {
        if (isRaw(base, offset)) return (int) Native.peek(offset, 4);
        if (!(base instanceof byte[] bytes)) return Native.loadInt(base, offset);
        int at = (int) (offset - ELEMENTS);
        return bytes[at] & 0xFF | (bytes[at + 1] & 0xFF) << 8 | (bytes[at + 2] & 0xFF) << 16 | bytes[at + 3] << 24;
    }

    public static void putInt(Object base, long offset, int value) {
        if (base instanceof byte[]) {
            putShort(base, offset, (short) value);
            putShort(base, offset + 2, (short) (value >> 16));
        } else if (isRaw(base, offset)) {
            Native.poke(offset, 4, value);
        } else {
            Native.storeInt(base, offset, value);
        }
    }

    public static long getLong(Object base, long offset) {
        if (isRaw(base, offset)) return Native.peek(offset, 8);
        if (!(base instanceof byte[])) return Native.loadLong(base, offset);
        return getInt(base, offset) & 0xFFFF_FFFFL | (long) getInt(base, offset + 4) << 32;
    }

    public static void putLong(Object base, long offset, long value) {
        if (base instanceof byte[]) {
            putInt(base, offset, (int) value);
            putInt(base, offset + 4, (int) (value >> 32));
        } else if (isRaw(base, offset)) {
            Native.poke(offset, 8, value);
        } else {
            Native.storeLong(base, offset, value);
        }
    }

    public static Object getReference(Object base, long offset) {
        return base instanceof Object[] objects ? objects[indexAt(offset)] : Native.loadReference(base, offset);
    }

    public static void putReference(Object base, long offset, Object value) {
        if (base instanceof Object[] objects) objects[indexAt(offset)] = value;
        else Native.storeReference(base, offset, value);
    }

    /** Whether a place is neither in an object nor a static field. */
    private static boolean isRaw(Object base, long offset) {
        return base == null && offset > 0;
    }

    private static long load(Object base, long offset, int size) {
        return isRaw(base, offset) ? Native.peek(offset, size) : Native.load(base, offset, size);
    }

    private static void store(Object base, long offset, int size, long bits) {
        if (isRaw(base, offset)) Native.poke(offset, size, bits);
        else Native.store(base, offset, size, bits);
    }

    private static int indexAt(long offset) {
        return (int) (offset - ELEMENTS >> 3);
    }
}
