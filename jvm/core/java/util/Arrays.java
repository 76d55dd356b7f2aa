package java.util;

import java.lang.reflect.Array;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;

/** Operations on arrays, grouped by element type. */
public final class Arrays {
    private Arrays() {}

    public static void fill(int[] a, int value) {
        for (int i = 0; i < a.length; i++) a[i] = value;
    }

    public static void fill(int[] a, int from, int to, int value) {
        checkRange(from, to, a.length);
        for (int i = from; i < to; i++) a[i] = value;
    }

    public static int[] copyOf(int[] a, int length) {
        int[] copy = new int[length];
        System.arraycopy(a, 0, copy, 0, Math.min(a.length, length));
        return copy;
    }

    public static int[] copyOfRange(int[] a, int from, int to) {
        int[] copy = new int[rangeLength(from, to)];
        System.arraycopy(a, from, copy, 0, Math.min(a.length - from, copy.length));
        return copy;
    }

    public static boolean equals(int[] a, int[] b) {
        return a == b || a != null && b != null && a.length == b.length && mismatch(a, b) < 0;
    }

    public static int mismatch(int[] a, int[] b) {
        int shorter = Math.min(a.length, b.length);
        for (int i = 0; i < shorter; i++) {
            if (a[i] != b[i]) return i;
        }
        return a.length == b.length ? -1 : shorter;
    }

    public static int hashCode(int[] a) {
        if (a == null) return 0;
        int hash = 1;
        for (int element : a) hash = 31 * hash + element;
        return hash;
    }

    public static String toString(int[] a) {
        if (a == null) return "null";
        StringBuilder text = new StringBuilder("[");
        for (int i = 0; i < a.length; i++) text.append(i == 0 ? "" : ", ").append(a[i]);
        return text.append(']').toString();
    }

    public static void setAll(int[] a, IntUnaryOperator generator) {
        Objects.requireNonNull(generator);
        for (int i = 0; i < a.length; i++) a[i] = generator.applyAsInt(i);
    }

    public static void sort(int[] a) { sort(a, 0, a.length); }

    public static void sort(int[] a, int from, int to) {
        checkRange(from, to, a.length);
        PrimitiveSort.sort(a, from, to);
    }

    public static int binarySearch(int[] a, int key) { return binarySearch(a, 0, a.length, key); }

    public static int binarySearch(int[] a, int from, int to, int key) {
        checkRange(from, to, a.length);
        while (from < to) {
            int middle = from + to - 1 >>> 1;
            int side = Integer.compare(a[middle], key);
            if (side == 0) return middle;
            if (side < 0) from = middle + 1;
            else to = middle;
        }
        return ~from;
    }

    public static int compare(int[] a, int[] b) {
        if (a == null || b == null) return Boolean.compare(a != null, b != null);
        int i = mismatch(a, b);
        return i >= 0 && i < Math.min(a.length, b.length) ? Integer.compare(a[i], b[i]) : a.length - b.length;
    }

    public static void fill(long[] a, long value) {
        for (int i = 0; i < a.length; i++) a[i] = value;
    }

    public static void fill(long[] a, int from, int to, long value) {
        checkRange(from, to, a.length);
        for (int i = from; i < to; i++) a[i] = value;
    }

    public static long[] copyOf(long[] a, int length) {
        long[] copy = new long[length];
        System.arraycopy(a, 0, copy, 0, Math.min(a.length, length));
        return copy;
    }

    public static long[] copyOfRange(long[] a, int from, int to) {
        long[] copy = new long[rangeLength(from, to)];
        System.arraycopy(a, from, copy, 0, Math.min(a.length - from, copy.length));
        return copy;
    }

    public static boolean equals(long[] a, long[] b) {
        return a == b || a != null && b != null && a.length == b.length && mismatch(a, b) < 0;
    }

    public static int mismatch(long[] a, long[] b) {
        int shorter = Math.min(a.length, b.length);
        for (int i = 0; i < shorter; i++) {
            if (a[i] != b[i]) return i;
        }
        return a.length == b.length ? -1 : shorter;
    }

    public static int hashCode(long[] a) {
        if (a == null) return 0;
        int hash = 1;
        for (long element : a) hash = 31 * hash + Long.hashCode(element);
        return hash;
    }

    public static String toString(long[] a) {
        if (a == null) return "null";
        StringBuilder text = new StringBuilder("[");
        for (int i = 0; i < a.length; i++) text.append(i == 0 ? "" : ", ").append(a[i]);
        return text.append(']').toString();
    }

    public static void setAll(long[] a, IntToLongFunction generator) {
        Objects.requireNonNull(generator);
        for (int i = 0; i < a.length; i++) a[i] = generator.applyAsLong(i);
    }

    public static void sort(long[] a) { sort(a, 0, a.length); }

    public static void sort(long[] a, int from, int to) {
        checkRange(from, to, a.length);
        PrimitiveSort.sort(a, from, to);
    }

    public static int binarySearch(long[] a, long key) { return binarySearch(a, 0, a.length, key); }

    public static int binarySearch(long[] a, int from, int to, long key) {
        checkRange(from, to, a.length);
        while (from < to) {
            int middle = from + to - 1 >>> 1;
            int side = Long.compare(a[middle], key);
            if (side == 0) return middle;
            if (side < 0) from = middle + 1;
            else to = middle;
        }
        return ~from;
    }

    public static int compare(long[] a, long[] b) {
        if (a == null || b == null) return Boolean.compare(a != null, b != null);
        int i = mismatch(a, b);
        return i >= 0 && i < Math.min(a.length, b.length) ? Long.compare(a[i], b[i]) : a.length - b.length;
    }

    public static void fill(double[] a, double value) {
        for (int i = 0; i < a.length; i++) a[i] = value;
    }

    public static void fill(double[] a, int from, int to, double value) {
        checkRange(from, to, a.length);
        for (int i = from; i < to; i++) a[i] = value;
    }

    public static double[] copyOf(double[] a, int length) {
        double[] copy = new double[length];
        System.arraycopy(a, 0, copy, 0, Math.min(a.length, length));
        return copy;
    }

    public static double[] copyOfRange(double[] a, int from, int to) {
        double[] copy = new double[rangeLength(from, to)];
        System.arraycopy(a, from, copy, 0, Math.min(a.length - from, copy.length));
        return copy;
    }

    public static boolean equals(double[] a, double[] b) {
        return a == b || a != null && b != null && a.length == b.length && mismatch(a, b) < 0;
    }

    public static int mismatch(double[] a, double[] b) {
        int shorter = Math.min(a.length, b.length);
        for (int i = 0; i < shorter; i++) {
            if (Double.compare(a[i], b[i]) != 0) return i;
        }
        return a.length == b.length ? -1 : shorter;
    }

    public static int hashCode(double[] a) {
        if (a == null) return 0;
        int hash = 1;
        for (double element : a) hash = 31 * hash + Double.hashCode(element);
        return hash;
    }

    public static String toString(double[] a) {
        if (a == null) return "null";
        StringBuilder text = new StringBuilder("[");
        for (int i = 0; i < a.length; i++) text.append(i == 0 ? "" : ", ").append(a[i]);
        return text.append(']').toString();
    }

    public static void setAll(double[] a, IntToDoubleFunction generator) {
        Objects.requireNonNull(generator);
        for (int i = 0; i < a.length; i++) a[i] = generator.applyAsDouble(i);
    }

    public static void sort(double[] a) { sort(a, 0, a.length); }

    public static void sort(double[] a, int from, int to) {
        checkRange(from, to, a.length);
        PrimitiveSort.sort(a, from, to);
    }

    public static int binarySearch(double[] a, double key) { return binarySearch(a, 0, a.length, key); }

    public static int binarySearch(double[] a, int from, int to, double key) {
        checkRange(from, to, a.length);
        while (from < to) {
            int middle = from + to - 1 >>> 1;
            int side = Double.compare(a[middle], key);
            if (side == 0) return middle;
            if (side < 0) from = middle + 1;
            else to = middle;
        }
        return ~from;
    }

    public static void fill(float[] a, float value) {
        for (int i = 0; i < a.length; i++) a[i] = value;
    }

    public static void fill(float[] a, int from, int to, float value) {
        checkRange(from, to, a.length);
        for (int i = from; i < to; i++) a[i] = value;
    }

    public static float[] copyOf(float[] a, int length) {
        float[] copy = new float[length];
        System.arraycopy(a, 0, copy, 0, Math.min(a.length, length));
        return copy;
    }

    public static float[] copyOfRange(float[] a, int from, int to) {
        float[] copy = new float[rangeLength(from, to)];
        System.arraycopy(a, from, copy, 0, Math.min(a.length - from, copy.length));
        return copy;
    }

    public static boolean equals(float[] a, float[] b) {
        return a == b || a != null && b != null && a.length == b.length && mismatch(a, b) < 0;
    }

    public static int mismatch(float[] a, float[] b) {
        int shorter = Math.min(a.length, b.length);
        for (int i = 0; i < shorter; i++) {
            if (Float.compare(a[i], b[i]) != 0) return i;
        }
        return a.length == b.length ? -1 : shorter;
    }

    public static int hashCode(float[] a) {
        if (a == null) return 0;
        int hash = 1;
        for (float element : a) hash = 31 * hash + Float.hashCode(element);
        return hash;
    }

    public static String toString(float[] a) {
        if (a == null) return "null";
        StringBuilder text = new StringBuilder("[");
        for (int i = 0; i < a.length; i++) text.append(i == 0 ? "" : ", ").append(a[i]);
        return text.append(']').toString();
    }

    public static void sort(float[] a) { sort(a, 0, a.length); }

    public static void sort(float[] a, int from, int to) {
        checkRange(from, to, a.length);
        PrimitiveSort.sort(a, from, to);
    }

    public static int binarySearch(float[] a, float key) { return binarySearch(a, 0, a.length, key); }

    public static int binarySearch(float[] a, int from, int to, float key) {
        checkRange(from, to, a.length);
        while (from < to) {
            int middle = from + to - 1 >>> 1;
            int side = Float.compare(a[middle], key);
            if (side == 0) return middle;
            if (side < 0) from = middle + 1;
            else to = middle;
        }
        return ~from;
    }

    public static void fill(char[] a, char value) {
        for (int i = 0; i < a.length; i++) a[i] = value;
    }

    public static void fill(char[] a, int from, int to, char value) {
        checkRange(from, to, a.length);
        for (int i = from; i < to; i++) a[i] = value;
    }

    public static char[] copyOf(char[] a, int length) {
        char[] copy = new char[length];
        System.arraycopy(a, 0, copy, 0, Math.min(a.length, length));
        return copy;
    }

    public static char[] copyOfRange(char[] a, int from, int to) {
        char[] copy = new char[rangeLength(from, to)];
        System.arraycopy(a, from, copy, 0, Math.min(a.length - from, copy.length));
        return copy;
    }

    public static boolean equals(char[] a, char[] b) {
        return a == b || a != null && b != null && a.length == b.length && mismatch(a, b) < 0;
    }

    public static int mismatch(char[] a, char[] b) {
        int shorter = Math.min(a.length, b.length);
        for (int i = 0; i < shorter; i++) {
            if (a[i] != b[i]) return i;
        }
        return a.length == b.length ? -1 : shorter;
    }

    public static int hashCode(char[] a) {
        if (a == null) return 0;
        int hash = 1;
        for (char element : a) hash = 31 * hash + element;
        return hash;
    }

    public static String toString(char[] a) {
        if (a == null) return "null";
        StringBuilder text = new StringBuilder("[");
        for (int i = 0; i < a.length; i++) text.append(i == 0 ? "" : ", ").append(a[i]);
        return text.append(']').toString();
    }

    public static void sort(char[] a) { sort(a, 0, a.length); }

    public static void sort(char[] a, int from, int to) {
        checkRange(from, to, a.length);
        PrimitiveSort.sort(a, from, to);
    }

    public static int binarySearch(char[] a, char key) { return binarySearch(a, 0, a.length, key); }

    public static int binarySearch(char[] a, int from, int to, char key) {
        checkRange(from, to, a.length);
        while (from < to) {
            int middle = from + to - 1 >>> 1;
            int side = Character.compare(a[middle], key);
            if (side == 0) return middle;
            if (side < 0) from = middle + 1;
            else to = middle;
        }
        return ~from;
    }

    public static int compare(char[] a, char[] b) {
        if (a == null || b == null) return Boolean.compare(a != null, b != null);
        int i = mismatch(a, b);
        return i >= 0 && i < Math.min(a.length, b.length) ? Character.compare(a[i], b[i]) : a.length - b.length;
    }

    public static void fill(short[] a, short value) {
        for (int i = 0; i < a.length; i++) a[i] = value;
    }

    public static void fill(short[] a, int from, int to, short value) {
        checkRange(from, to, a.length);
        for (int i = from; i < to; i++) a[i] = value;
    }

    public static short[] copyOf(short[] a, int length) {
        short[] copy = new short[length];
        System.arraycopy(a, 0, copy, 0, Math.min(a.length, length));
        return copy;
    }

    public static short[] copyOfRange(short[] a, int from, int to) {
        short[] copy = new short[rangeLength(from, to)];
        System.arraycopy(a, from, copy, 0, Math.min(a.length - from, copy.length));
        return copy;
    }

    public static boolean equals(short[] a, short[] b) {
        return a == b || a != null && b != null && a.length == b.length && mismatch(a, b) < 0;
    }

    public static int mismatch(short[] a, short[] b) {
        int shorter = Math.min(a.length, b.length);
        for (int i = 0; i < shorter; i++) {
            if (a[i] != b[i]) return i;
        }
        return a.length == b.length ? -1 : shorter;
    }

    public static int hashCode(short[] a) {
        if (a == null) return 0;
        int hash = 1;
        for (short element : a) hash = 31 * hash + element;
        return hash;
    }

    public static String toString(short[] a) {
        if (a == null) return "null";
        StringBuilder text = new StringBuilder("[");
        for (int i = 0; i < a.length; i++) text.append(i == 0 ? "" : ", ").append(a[i]);
        return text.append(']').toString();
    }

    public static void sort(short[] a) { sort(a, 0, a.length); }

    public static void sort(short[] a, int from, int to) {
        checkRange(from, to, a.length);
        PrimitiveSort.sort(a, from, to);
    }

    public static int binarySearch(short[] a, short key) { return binarySearch(a, 0, a.length, key); }

    public static int binarySearch(short[] a, int from, int to, short key) {
        checkRange(from, to, a.length);
        while (from < to) {
            int middle = from + to - 1 >>> 1;
            int side = Short.compare(a[middle], key);
            if (side == 0) return middle;
            if (side < 0) from = middle + 1;
            else to = middle;
        }
        return ~from;
    }

    public static void fill(byte[] a, byte value) {
        for (int i = 0; i < a.length; i++) a[i] = value;
    }

    public static void fill(byte[] a, int from, int to, byte value) {
        checkRange(from, to, a.length);
        for (int i = from; i < to; i++) a[i] = value;
    }

    public static byte[] copyOf(byte[] a, int length) {
        byte[] copy = new byte[length];
        System.arraycopy(a, 0, copy, 0, Math.min(a.length, length));
        return copy;
    }

    public static byte[] copyOfRange(byte[] a, int from, int to) {
        byte[] copy = new byte[rangeLength(from, to)];
        System.arraycopy(a, from, copy, 0, Math.min(a.length - from, copy.length));
        return copy;
    }

    public static boolean equals(byte[] a, byte[] b) {
        return a == b || a != null && b != null && a.length == b.length && mismatch(a, b) < 0;
    }

    public static int mismatch(byte[] a, byte[] b) {
        int shorter = Math.min(a.length, b.length);
        for (int i = 0; i < shorter; i++) {
            if (a[i] != b[i]) return i;
        }
        return a.length == b.length ? -1 : shorter;
    }

    public static int hashCode(byte[] a) {
        if (a == null) return 0;
        int hash = 1;
        for (byte element : a) hash = 31 * hash + element;
        return hash;
    }

    public static String toString(byte[] a) {
        if (a == null) return "null";
        StringBuilder text = new StringBuilder("[");
        for (int i = 0; i < a.length; i++) text.append(i == 0 ? "" : ", ").append(a[i]);
        return text.append(']').toString();
    }

    public static void sort(byte[] a) { sort(a, 0, a.length); }

    public static void sort(byte[] a, int from, int to) {
        checkRange(from, to, a.length);
        PrimitiveSort.sort(a, from, to);
    }

    public static int binarySearch(byte[] a, byte key) { return binarySearch(a, 0, a.length, key); }

    public static int binarySearch(byte[] a, int from, int to, byte key) {
        checkRange(from, to, a.length);
        while (from < to) {
            int middle = from + to - 1 >>> 1;
            int side = Byte.compare(a[middle], key);
            if (side == 0) return middle;
            if (side < 0) from = middle + 1;
            else to = middle;
        }
        return ~from;
    }

    public static int compare(byte[] a, byte[] b) {
        if (a == null || b == null) return Boolean.compare(a != null, b != null);
        int i = mismatch(a, b);
        return i >= 0 && i < Math.min(a.length, b.length) ? Byte.compare(a[i], b[i]) : a.length - b.length;
    }

    public static void fill(boolean[] a, boolean value) {
        for (int i = 0; i < a.length; i++) a[i] = value;
    }

    public static void fill(boolean[] a, int from, int to, boolean value) {
        checkRange(from, to, a.length);
        for (int i = from; i < to; i++) a[i] = value;
    }

    public static boolean[] copyOf(boolean[] a, int length) {
        boolean[] copy = new boolean[length];
        System.arraycopy(a, 0, copy, 0, Math.min(a.length, length));
        return copy;
    }

    public static boolean[] copyOfRange(boolean[] a, int from, int to) {
        boolean[] copy = new boolean[rangeLength(from, to)];
        System.arraycopy(a, from, copy, 0, Math.min(a.length - from, copy.length));
        return copy;
    }

    public static boolean equals(boolean[] a, boolean[] b) {
        return a == b || a != null && b != null && a.length == b.length && mismatch(a, b) < 0;
    }

    public static int mismatch(boolean[] a, boolean[] b) {
        int shorter = Math.min(a.length, b.length);
        for (int i = 0; i < shorter; i++) {
            if (a[i] != b[i]) return i;
        }
        return a.length == b.length ? -1 : shorter;
    }

    public static int hashCode(boolean[] a) {
        if (a == null) return 0;
        int hash = 1;
        for (boolean element : a) hash = 31 * hash + Boolean.hashCode(element);
        return hash;
    }

    public static String toString(boolean[] a) {
        if (a == null) return "null";
        StringBuilder text = new StringBuilder("[");
        for (int i = 0; i < a.length; i++) text.append(i == 0 ? "" : ", ").append(a[i]);
        return text.append(']').toString();
    }

    public static void fill(Object[] a, Object value) {
        for (int i = 0; i < a.length; i++) a[i] = value;
    }

    public static void fill(Object[] a, int from, int to, Object value) {
        checkRange(from, to, a.length);
        for (int i = from; i < to; i++) a[i] = value;
    }

    public static boolean equals(Object[] a, Object[] b) {
        return a == b || a != null && b != null && a.length == b.length && mismatch(a, b) < 0;
    }

    public static int mismatch(Object[] a, Object[] b) {
        int shorter = Math.min(a.length, b.length);
        for (int i = 0; i < shorter; i++) {
            if (!Objects.equals(a[i], b[i])) return i;
        }
        return a.length == b.length ? -1 : shorter;
    }

    public static int hashCode(Object[] a) {
        if (a == null) return 0;
        int hash = 1;
        for (Object element : a) hash = 31 * hash + Objects.hashCode(element);
        return hash;
    }

    public static String toString(Object[] a) {
        if (a == null) return "null";
        StringBuilder text = new StringBuilder("[");
        for (int i = 0; i < a.length; i++) text.append(i == 0 ? "" : ", ").append(a[i]);
        return text.append(']').toString();
    }

    public static <T> int binarySearch(T[] a, T key, Comparator<? super T> order) {
        return binarySearch(a, 0, a.length, key, order);
    }

    public static <T> int binarySearch(T[] a, int from, int to, T key, Comparator<? super T> order) {
        checkRange(from, to, a.length);
        while (from < to) {
            int middle = from + to - 1 >>> 1;
            int side = MergeSort.compare(a[middle], key, order);
            if (side == 0) return middle;
            if (side < 0) from = middle + 1;
            else to = middle;
        }
        return ~from;
    }

    public static int binarySearch(Object[] a, Object key) { return binarySearch(a, key, null); }

    public static int binarySearch(Object[] a, int from, int to, Object key) {
        return binarySearch(a, from, to, key, null);
    }

    public static void sort(Object[] a) { sort(a, null); }

    public static void sort(Object[] a, int from, int to) { sort(a, from, to, null); }

    public static <T> void sort(T[] a, Comparator<? super T> order) { sort(a, 0, a.length, order); }

    public static <T> void sort(T[] a, int from, int to, Comparator<? super T> order) {
        checkRange(from, to, a.length);
        MergeSort.sort(a, from, to, order);
    }

    public static <T> void setAll(T[] a, IntFunction<? extends T> generator) {
        Objects.requireNonNull(generator);
        for (int i = 0; i < a.length; i++) a[i] = generator.apply(i);
    }

    @SuppressWarnings("unchecked")
    public static <T> T[] copyOf(T[] a, int length) { return (T[]) copyOf(a, length, a.getClass()); }

    public static <T, U> T[] copyOf(U[] a, int length, Class<? extends T[]> type) { return copy(a, 0, length, type); }

    @SuppressWarnings("unchecked")
    public static <T> T[] copyOfRange(T[] a, int from, int to) { return (T[]) copyOfRange(a, from, to, a.getClass()); }

    public static <T, U> T[] copyOfRange(U[] a, int from, int to, Class<? extends T[]> type) {
        return copy(a, from, rangeLength(from, to), type);
    }

    @SuppressWarnings("unchecked")
    private static <T> T[] copy(Object[] a, int from, int length, Class<? extends T[]> type) {
        T[] copy = (T[]) Array.newInstance(type.getComponentType(), length);
        System.arraycopy(a, from, copy, 0, Math.min(a.length - from, length));
        return copy;
    }

    public static boolean deepEquals(Object[] a, Object[] b) {
        if (a == b) return true;
        if (a == null || b == null || a.length != b.length) return false;
        for (int i = 0; i < a.length; i++) {
            if (!Objects.deepEquals(a[i], b[i])) return false;
        }
        return true;
    }

    public static int deepHashCode(Object[] a) {
        if (a == null) return 0;
        int hash = 1;
        for (Object element : a) hash = 31 * hash + elementHash(element);
        return hash;
    }

    private static int elementHash(Object element) {
        if (element instanceof Object[] a) return deepHashCode(a);
        if (element instanceof int[] a) return hashCode(a);
        if (element instanceof long[] a) return hashCode(a);
        if (element instanceof double[] a) return hashCode(a);
        if (element instanceof float[] a) return hashCode(a);
        if (element instanceof char[] a) return hashCode(a);
        if (element instanceof short[] a) return hashCode(a);
        if (element instanceof byte[] a) return hashCode(a);
        if (element instanceof boolean[] a) return hashCode(a);
        return Objects.hashCode(element);
    }

    public static String deepToString(Object[] a) { return elementText(a, new Object[0]); }

    private static String elementText(Object element, Object[] enclosing) {
        if (element instanceof int[] a) return toString(a);
        if (element instanceof long[] a) return toString(a);
        if (element instanceof double[] a) return toString(a);
        if (element instanceof float[] a) return toString(a);
        if (element instanceof char[] a) return toString(a);
        if (element instanceof short[] a) return toString(a);
        if (element instanceof byte[] a) return toString(a);
        if (element instanceof boolean[] a) return toString(a);
        if (!(element instanceof Object[] a)) return String.valueOf(element);
        for (Object outer : enclosing) {
            if (outer == a) return "[...]";
        }
        Object[] path = copyOf(enclosing, enclosing.length + 1);
        path[enclosing.length] = a;
        StringBuilder text = new StringBuilder("[");
        for (int i = 0; i < a.length; i++) text.append(i == 0 ? "" : ", ").append(elementText(a[i], path));
        return text.append(']').toString();
    }

    private static int rangeLength(int from, int to) {
        if (to - from < 0) throw new IllegalArgumentException(from + " > " + to);
        return to - from;
    }

    private static void checkRange(int from, int to, int length) {
        if (from > to) throw new IllegalArgumentException("fromIndex(" + from + ") > toIndex(" + to + ")");
        if (from < 0 || to > length) throw new ArrayIndexOutOfBoundsException(from < 0 ? from : to);
    }
}
