package jdk.internal.exuvia;

/**
 * Every native that the support classes need and the JDK does not have. Nothing here checks its arguments.
 *
 * <p>A base with an offset is a place in an object, or an address if the base is null.
 */
public final class Native {
    /** The offset of the first element of any array. */
    public static final long ELEMENTS = 16;

    private Native() {}

    /** The error that names a feature which this VM lacks. */
    public static native Error unsupported(String feature);

    /** Each system property's name, followed by its value. */
    public static native String[] properties();

    /** The columns of the line of a file such as /etc/passwd that has the key in a column, or null. */
    public static native String[] account(String file, int column, String key);

    public static native long nanosSinceEpoch();

    /** No time at all stands for ever, which throws. */
    public static native void sleep(long nanos);

    /** Waits on a monitor that nothing can notify. */
    public static native void await(Object monitor, long millis);

    /** Writes to standard output or error, and gives zero or the negated error number. */
    public static native int write(int fd, byte[] bytes, int offset, int length);

    /** Gives the call's result, or the negated error number. Its second argument is a place. */
    public static native long systemCall(int number, long a, Object base, long b, long c, long d, long e, long f);

    /** Writes a C string of at most 4096 bytes, and gives zero or the negated error number. */
    public static native int realPath(Object base, long offset, long result);

    public static native String errorText(int number);

    public static native void collect();

    /** A reference that the collector has cleared, or null. */
    public static native Object takeCleared();

    /** Reads up to eight bytes, and extends them with zeroes. */
    public static native long load(Object base, long offset, int size);

    public static native void store(Object base, long offset, int size, long bits);

    /** These four, and the two for references, become plain accesses where the compiler can tell the field. */
    public static native int loadInt(Object base, long offset);

    public static native long loadLong(Object base, long offset);

    public static native void storeInt(Object base, long offset, int value);

    public static native void storeLong(Object base, long offset, long value);

    /** As load, outside the heap. Compiled code calls it directly. */
    public static native long peek(long address, int size);

    public static native void poke(long address, int size, long bits);

    /** Reads a field, even a flat one. */
    public static native Object loadReference(Object base, long offset);

    public static native void storeReference(Object base, long offset, Object value);

    public static native void copy(Object from, long start, Object to, long offset, long size);

    public static native void fill(Object base, long offset, long size, byte value);

    /** The index of the first byte that differs, or -1. */
    public static native long mismatch(Object left, long start, Object right, long offset, long size);

    /** Allocates if the address is zero, and frees if the size is. */
    public static native long reallocate(long address, long size);

    /** The offset of an instance field, the address of a static one with its sign bit set, or -1. */
    public static native long fieldOffset(Class<?> holder, String name);

    public static native long openInflater(boolean isRaw);

    public static native long openDeflater(int level, int strategy, boolean isRaw);

    /** Gives what Inflater and Deflater expect of their natives, or -1 for data that is not valid. */
    public static native long zipStep(
            long stream, Object from, long start, int length, Object to, long offset, int room, int flush);

    public static native void setZipLevel(long stream, int level);

    public static native int crc32(int soFar, Object base, long offset, int length);

    public static native int adler32(int soFar, Object base, long offset, int length);

    public static native Class<?> forName(String name, boolean initialize) throws ClassNotFoundException;

    /** The name has slashes. */
    public static native Class<?> define(String name, byte[] bytes);

    /** The superclass or null, and then every other class and interface above. Those of an array include no arrays. */
    public static native Class<?>[] supertypes(Class<?> type);

    public static native boolean isAssignable(Class<?> target, Class<?> source);

    public static native boolean isLibrary(Class<?> type);

    public static native void initialize(Class<?> type);

    public static native boolean isInitialized(Class<?> type);

    /** An instance on which no constructor has run. */
    public static native Object allocate(Class<?> type);

    public static native byte[] classFile(Class<?> type);

    /** A file in any of the JDK's modules, or null. */
    public static native byte[] libraryFile(String name);

    /** The classes that the JDK's modules provide for a service. All names have slashes. */
    public static native String[] providers(String service);

    public static native Object[] enumConstants(Class<?> type);

    /** The index of a method in its class file. */
    public static native int methodSlot(Class<?> holder, String name, String descriptor);

    /** The arguments have exactly the method's types, boxed, and the array is exactly an Object[]. */
    public static native Object invoke(Class<?> holder, int slot, Object receiver, Object[] arguments);

    public static native Place placeOf(Class<?> holder, String field);

    public static native Class<?> frameClass(Object backtrace, int index);

    public static native double sin(double x);

    public static native double cos(double x);

    public static native double tan(double x);

    public static native double exp(double x);

    public static native double log(double x);

    public static native double log10(double x);

    public static native double pow(double x, double y);
}
