package java.util;

import java.util.function.Supplier;

/** Null-safe operations, and checks of identity and of indices. */
public final class Objects {
    private Objects() {}

    public static boolean equals(Object a, Object b) {
        return a == b || a != null && a.equals(b);
    }

    public static boolean deepEquals(Object a, Object b) {
        if (a == b) return true;
        if (a == null || b == null) return false;
        if (a instanceof Object[] x && b instanceof Object[] y) return Arrays.deepEquals(x, y);
        if (a instanceof boolean[] x && b instanceof boolean[] y) return Arrays.equals(x, y);
        if (a instanceof byte[] x && b instanceof byte[] y) return Arrays.equals(x, y);
        if (a instanceof char[] x && b instanceof char[] y) return Arrays.equals(x, y);
        if (a instanceof short[] x && b instanceof short[] y) return Arrays.equals(x, y);
        if (a instanceof int[] x && b instanceof int[] y) return Arrays.equals(x, y);
        if (a instanceof long[] x && b instanceof long[] y) return Arrays.equals(x, y);
        if (a instanceof float[] x && b instanceof float[] y) return Arrays.equals(x, y);
        if (a instanceof double[] x && b instanceof double[] y) return Arrays.equals(x, y);
        return a.equals(b);
    }

    public static int hashCode(Object object) {
        return object == null ? 0 : object.hashCode();
    }

    public static int hash(Object... objects) {
        return Arrays.hashCode(objects);
    }

    public static String toString(Object object) {
        return String.valueOf(object);
    }

    public static String toString(Object object, String ifNull) {
        return object == null ? ifNull : object.toString();
    }

    public static String toIdentityString(Object object) {
        return object.getClass().getName() + "@" + Integer.toHexString(System.identityHashCode(object));
    }

    public static <T> int compare(T a, T b, Comparator<? super T> order) {
        return a == b ? 0 : order.compare(a, b);
    }

    public static boolean isNull(Object object) {
        return object == null;
    }

    public static boolean nonNull(Object object) {
        return object != null;
    }

    public static boolean hasIdentity(Object object) {
        return object != null && !object.getClass().isValue();
    }

    public static <T> T requireIdentity(T object) {
        if (hasIdentity(requireNonNull(object))) return object;
        throw new IdentityException(object.getClass().getName() + " is not an identity class");
    }

    public static <T> T requireIdentity(T object, String message) {
        if (hasIdentity(requireNonNull(object, message))) return object;
        throw new IdentityException(message);
    }

    public static <T> T requireIdentity(T object, Supplier<String> message) {
        if (hasIdentity(requireNonNull(object, message))) return object;
        throw new IdentityException(message == null ? null : message.get());
    }

    public static <T> T requireNonNull(T object) {
        if (object == null) throw new NullPointerException();
        return object;
    }

    public static <T> T requireNonNull(T object, String message) {
        if (object == null) throw new NullPointerException(message);
        return object;
    }

    public static <T> T requireNonNull(T object, Supplier<String> message) {
        if (object == null) throw new NullPointerException(message == null ? null : message.get());
        return object;
    }

    public static <T> T requireNonNullElse(T object, T fallback) {
        return object != null ? object : requireNonNull(fallback, "defaultObj");
    }

    public static <T> T requireNonNullElseGet(T object, Supplier<? extends T> fallback) {
        return object != null ? object : requireNonNull(requireNonNull(fallback, "supplier").get(), "supplier.get()");
    }

    public static int checkIndex(int index, int length) {
        if (index < 0 || index >= length) throw outOfBounds("Index " + index, length);
        return index;
    }

    public static long checkIndex(long index, long length) {
        if (index < 0 || index >= length) throw outOfBounds("Index " + index, length);
        return index;
    }

    public static int checkFromToIndex(int from, int to, int length) {
        return (int) checkFromToIndex((long) from, to, length);
    }

    public static long checkFromToIndex(long from, long to, long length) {
        if (from < 0 || from > to || to > length) throw outOfBounds("Range [" + from + ", " + to + ")", length);
        return from;
    }

    public static int checkFromIndexSize(int from, int size, int length) {
        return (int) checkFromIndexSize((long) from, size, length);
    }

    public static long checkFromIndexSize(long from, long size, long length) {
        if ((from | size | length) < 0 || size > length - from) {
            throw outOfBounds("Range [" + from + ", " + from + " + " + size + ")", length);
        }
        return from;
    }

    private static IndexOutOfBoundsException outOfBounds(String what, long length) {
        return new IndexOutOfBoundsException(what + " out of bounds for length " + length);
    }
}
