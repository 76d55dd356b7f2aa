package jdk.internal.exuvia;

import static jdk.internal.exuvia.Native.ELEMENTS;

/** Raw accesses. Those to the arrays that the library mostly names are ordinary bytecode, so that they compile. */
public final class Memory {
    /** What Unsafe reports for any array of objects, whatever its layout. */
    public static final int REFERENCE_SCALE = 8;

    private Memory() {}

    public static byte getByte(Object base, long offset) {
        return base instanceof byte[] bytes ? bytes[(int) (offset - ELEMENTS)] : (byte) Native.load(base, offset, 1);
    }

    public static void putByte(Object base, long offset, byte value) {
        if (base instanceof byte[] bytes) bytes[(int) (offset - ELEMENTS)] = value;
        else Native.store(base, offset, 1, value);
    }

    public static short getShort(Object base, long offset) {
        if (!(base instanceof byte[] bytes)) return (short) Native.load(base, offset, 2);
        int at = (int) (offset - ELEMENTS);
        return (short) (bytes[at] & 0xFF | bytes[at + 1] << 8);
    }

    public static void putShort(Object base, long offset, short value) {
        if (base instanceof byte[] bytes) {
            int at = (int) (offset - ELEMENTS);
            bytes[at] = (byte) value;
            bytes[at + 1] = (byte) (value >> 8);
        } else {
            Native.store(base, offset, 2, value);
        }
    }

    public static int getInt(Object base, long offset) {
        if (!(base instanceof byte[] bytes)) return (int) Native.load(base, offset, 4);
        int at = (int) (offset - ELEMENTS);
        return bytes[at] & 0xFF | (bytes[at + 1] & 0xFF) << 8 | (bytes[at + 2] & 0xFF) << 16 | bytes[at + 3] << 24;
    }

    public static void putInt(Object base, long offset, int value) {
        if (base instanceof byte[]) {
            putShort(base, offset, (short) value);
            putShort(base, offset + 2, (short) (value >> 16));
        } else {
            Native.store(base, offset, 4, value);
        }
    }

    public static long getLong(Object base, long offset) {
        if (!(base instanceof byte[])) return Native.load(base, offset, 8);
        return getInt(base, offset) & 0xFFFF_FFFFL | (long) getInt(base, offset + 4) << 32;
    }

    public static void putLong(Object base, long offset, long value) {
        if (base instanceof byte[]) {
            putInt(base, offset, (int) value);
            putInt(base, offset + 4, (int) (value >> 32));
        } else {
            Native.store(base, offset, 8, value);
        }
    }

    public static Object getReference(Object base, long offset) {
        return base instanceof Object[] objects ? objects[indexAt(offset)] : Native.loadReference(base, offset);
    }

    public static void putReference(Object base, long offset, Object value) {
        if (base instanceof Object[] objects) objects[indexAt(offset)] = value;
        else Native.storeReference(base, offset, value);
    }

    private static int indexAt(long offset) {
        return (int) (offset - ELEMENTS >> 3);
    }
}
