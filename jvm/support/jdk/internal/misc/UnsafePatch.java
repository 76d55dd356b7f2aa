package jdk.internal.misc;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.security.ProtectionDomain;
import jdk.internal.access.SharedSecrets;
import jdk.internal.exuvia.Linux;
import jdk.internal.exuvia.Memory;
import jdk.internal.exuvia.Native;

/** With one thread, every access is atomic and in order. */
final class UnsafePatch {
    boolean getBoolean(Object o, long at) { return Memory.getByte(o, at) != 0; }
    byte getByte(Object o, long at) { return Memory.getByte(o, at); }
    char getChar(Object o, long at) { return (char) Memory.getShort(o, at); }
    short getShort(Object o, long at) { return Memory.getShort(o, at); }
    int getInt(Object o, long at) { return Memory.getInt(o, at); }
    long getLong(Object o, long at) { return Memory.getLong(o, at); }
    float getFloat(Object o, long at) { return Float.intBitsToFloat(Memory.getInt(o, at)); }
    double getDouble(Object o, long at) { return Double.longBitsToDouble(Memory.getLong(o, at)); }
    Object getReference(Object o, long at) { return Memory.getReference(o, at); }

    void putBoolean(Object o, long at, boolean x) { Memory.putByte(o, at, (byte) (x ? 1 : 0)); }
    void putByte(Object o, long at, byte x) { Memory.putByte(o, at, x); }
    void putChar(Object o, long at, char x) { Memory.putShort(o, at, (short) x); }
    void putShort(Object o, long at, short x) { Memory.putShort(o, at, x); }
    void putInt(Object o, long at, int x) { Memory.putInt(o, at, x); }
    void putLong(Object o, long at, long x) { Memory.putLong(o, at, x); }
    void putFloat(Object o, long at, float x) { Memory.putInt(o, at, Float.floatToRawIntBits(x)); }
    void putDouble(Object o, long at, double x) { Memory.putLong(o, at, Double.doubleToRawLongBits(x)); }
    void putReference(Object o, long at, Object x) { Memory.putReference(o, at, x); }

    boolean getBooleanVolatile(Object o, long at) { return getBoolean(o, at); }
    byte getByteVolatile(Object o, long at) { return getByte(o, at); }
    char getCharVolatile(Object o, long at) { return getChar(o, at); }
    short getShortVolatile(Object o, long at) { return getShort(o, at); }
    int getIntVolatile(Object o, long at) { return getInt(o, at); }
    long getLongVolatile(Object o, long at) { return getLong(o, at); }
    float getFloatVolatile(Object o, long at) { return getFloat(o, at); }
    double getDoubleVolatile(Object o, long at) { return getDouble(o, at); }
    Object getReferenceVolatile(Object o, long at) { return getReference(o, at); }

    void putBooleanVolatile(Object o, long at, boolean x) { putBoolean(o, at, x); }
    void putByteVolatile(Object o, long at, byte x) { putByte(o, at, x); }
    void putCharVolatile(Object o, long at, char x) { putChar(o, at, x); }
    void putShortVolatile(Object o, long at, short x) { putShort(o, at, x); }
    void putIntVolatile(Object o, long at, int x) { putInt(o, at, x); }
    void putLongVolatile(Object o, long at, long x) { putLong(o, at, x); }
    void putFloatVolatile(Object o, long at, float x) { putFloat(o, at, x); }
    void putDoubleVolatile(Object o, long at, double x) { putDouble(o, at, x); }
    void putReferenceVolatile(Object o, long at, Object x) { putReference(o, at, x); }

    char getCharUnaligned(Object o, long at) { return getChar(o, at); }
    short getShortUnaligned(Object o, long at) { return getShort(o, at); }
    int getIntUnaligned(Object o, long at) { return getInt(o, at); }
    long getLongUnaligned(Object o, long at) { return getLong(o, at); }

    void putCharUnaligned(Object o, long at, char x) { putChar(o, at, x); }
    void putShortUnaligned(Object o, long at, short x) { putShort(o, at, x); }
    void putIntUnaligned(Object o, long at, int x) { putInt(o, at, x); }
    void putLongUnaligned(Object o, long at, long x) { putLong(o, at, x); }

    int compareAndExchangeInt(Object o, long at, int expected, int x) {
        int found = getInt(o, at);
        if (found == expected) putInt(o, at, x);
        return found;
    }

    long compareAndExchangeLong(Object o, long at, long expected, long x) {
        long found = getLong(o, at);
        if (found == expected) putLong(o, at, x);
        return found;
    }

    Object compareAndExchangeReference(Object o, long at, Object expected, Object x) {
        Object found = getReference(o, at);
        if (found == expected) putReference(o, at, x);
        return found;
    }

    boolean compareAndSetInt(Object o, long at, int expected, int x) {
        return compareAndExchangeInt(o, at, expected, x) == expected;
    }

    boolean compareAndSetLong(Object o, long at, long expected, long x) {
        return compareAndExchangeLong(o, at, expected, x) == expected;
    }

    boolean compareAndSetReference(Object o, long at, Object expected, Object x) {
        return compareAndExchangeReference(o, at, expected, x) == expected;
    }

    void fullFence() {}

    long allocateMemory0(long size) { return Native.reallocate(0, size); }
    long reallocateMemory0(long address, long size) { return Native.reallocate(address, size); }
    void freeMemory0(long address) { Native.reallocate(address, 0); }
    void setMemory0(Object o, long at, long size, byte value) { Native.fill(o, at, size, value); }
    void copyMemory0(Object from, long start, Object to, long at, long size) { Native.copy(from, start, to, at, size); }

    void copySwapMemory0(Object from, long start, Object to, long at, long size, long width) {
        Native.copy(from, start, to, at, size);
        for (long place = at; place < at + size; place += width) {
            long reversed = Long.reverseBytes(Native.load(to, place, (int) width));
            Native.store(to, place, (int) width, reversed >>> 64 - 8 * width);
        }
    }

    long knownObjectFieldOffset0(Class<?> holder, String name) { return Native.fieldOffset(holder, name); }
    long objectFieldOffset0(Field field) { return Native.fieldOffset(field.getDeclaringClass(), field.getName()); }
    long staticFieldOffset0(Field field) { return objectFieldOffset0(field); }
    Object staticFieldBase0(Field field) { return null; }
    int arrayBaseOffset0(Class<?> type) { return (int) Native.ELEMENTS; }
    int arrayInstanceBaseOffset0(Object[] array) { return (int) Native.ELEMENTS; }
    int arrayInstanceIndexScale0(Object[] array) { return Memory.REFERENCE_SCALE; }

    int arrayIndexScale0(Class<?> type) {
        if (type == boolean[].class || type == byte[].class) return 1;
        if (type == char[].class || type == short[].class) return 2;
        if (type == int[].class || type == float[].class) return 4;
        return type == long[].class || type == double[].class ? 8 : Memory.REFERENCE_SCALE;
    }

    /** The accessors above hide what is flat. */
    boolean isFlatField0(Object field) { return false; }
    int fieldLayout0(Object field) { return Unsafe.NON_FLAT_LAYOUT; }
    int arrayLayout0(Object[] array) { return Unsafe.NON_FLAT_LAYOUT; }

    boolean shouldBeInitialized0(Class<?> type) { return !type.isPrimitive() && !Native.isInitialized(type); }

    void ensureClassInitialized0(Class<?> type) {
        if (!type.isPrimitive()) Native.initialize(type);
    }

    Object allocateInstance(Class<?> type) throws InstantiationException {
        if (Modifier.isAbstract(type.getModifiers()) || type == Class.class) {
            throw new InstantiationException(type.getName());
        }
        return Native.allocate(type);
    }

    Class<?> defineClass0(String name, byte[] bytes, int start, int length, ClassLoader loader,
            ProtectionDomain domain) {
        byte[] file = java.util.Arrays.copyOfRange(bytes, start, start + length);
        return SharedSecrets.getJavaLangAccess().defineClass(loader, name, file, domain, null);
    }

    void throwException(Throwable thrown) throws Throwable { throw thrown; }

    void unpark(Object thread) { Parking.hasPermit |= thread == Thread.currentThread(); }

    void park(boolean isAbsolute, long time) {
        long nanos = isAbsolute ? Math.min(time - System.currentTimeMillis(), Integer.MAX_VALUE) * 1_000_000 : time;
        boolean isOver = Parking.hasPermit || Thread.currentThread().isInterrupted() || nanos < (isAbsolute ? 1 : 0);
        Parking.hasPermit = false;
        if (!isOver) Native.sleep(nanos);
    }
}

final class Parking {
    static boolean hasPermit;
}

final class UnsafeConstantsPatch {
    static int ADDRESS_SIZE0 = 8, PAGE_SIZE = 4096, HASH_CODE_MASK = -1;
    static boolean UNALIGNED_ACCESS = true;
}

final class VMPatch {
    static long getuid() { return Linux.call(Linux.GETUID, 0, 0, 0, 0); }
    static long geteuid() { return Linux.call(Linux.GETEUID, 0, 0, 0, 0); }
    static long getgid() { return Linux.call(Linux.GETGID, 0, 0, 0, 0); }
    static long getegid() { return Linux.call(Linux.GETEGID, 0, 0, 0, 0); }
    static String[] getRuntimeArguments() { return new String[0]; }
    static ClassLoader latestUserDefinedLoader0() { return ClassLoader.getSystemClassLoader(); }
    static long getNanoTimeAdjustment(long seconds) { return Native.nanosSinceEpoch() - seconds * 1_000_000_000; }
}
