package java.util;

/** Introsort of ints and longs. The other primitives are sorted as keys of those two types. */
final class PrimitiveSort {
    private static final int INSERTION_LIMIT = 20;

    private PrimitiveSort() {}

    static void sort(int[] a, int from, int to) { quicksort(a, from, to, depthLimit(to - from)); }

    private static void quicksort(int[] a, int from, int to, int depth) {
        while (to - from > INSERTION_LIMIT) {
            if (depth-- == 0) {
                heapsort(a, from, to - from);
                return;
            }
            int pivot = (int) median(a[from], a[from + to >>> 1], a[to - 1]);
            int i = from;
            int j = to - 1;
            while (i <= j) {
                while (a[i] < pivot) i++;
                while (a[j] > pivot) j--;
                if (i > j) break;
                int first = a[i];
                a[i++] = a[j];
                a[j--] = first;
            }
            quicksort(a, from, j + 1, depth);
            from = i;
        }
        for (int i = from + 1; i < to; i++) {
            int element = a[i];
            int j = i;
            for (; j > from && a[j - 1] > element; j--) a[j] = a[j - 1];
            a[j] = element;
        }
    }

    private static void heapsort(int[] a, int base, int size) {
        for (int i = size / 2 - 1; i >= 0; i--) siftDown(a, base, size, i, a[base + i]);
        while (--size > 0) {
            int last = a[base + size];
            a[base + size] = a[base];
            siftDown(a, base, size, 0, last);
        }
    }

    private static void siftDown(int[] a, int base, int size, int hole, int element) {
        while (hole < size / 2) {
            int child = 2 * hole + 1;
            if (child + 1 < size && a[base + child + 1] > a[base + child]) child++;
            if (a[base + child] <= element) break;
            a[base + hole] = a[base + child];
            hole = child;
        }
        a[base + hole] = element;
    }

    static void sort(long[] a, int from, int to) { quicksort(a, from, to, depthLimit(to - from)); }

    private static void quicksort(long[] a, int from, int to, int depth) {
        while (to - from > INSERTION_LIMIT) {
            if (depth-- == 0) {
                heapsort(a, from, to - from);
                return;
            }
            long pivot = median(a[from], a[from + to >>> 1], a[to - 1]);
            int i = from;
            int j = to - 1;
            while (i <= j) {
                while (a[i] < pivot) i++;
                while (a[j] > pivot) j--;
                if (i > j) break;
                long first = a[i];
                a[i++] = a[j];
                a[j--] = first;
            }
            quicksort(a, from, j + 1, depth);
            from = i;
        }
        for (int i = from + 1; i < to; i++) {
            long element = a[i];
            int j = i;
            for (; j > from && a[j - 1] > element; j--) a[j] = a[j - 1];
            a[j] = element;
        }
    }

    private static void heapsort(long[] a, int base, int size) {
        for (int i = size / 2 - 1; i >= 0; i--) siftDown(a, base, size, i, a[base + i]);
        while (--size > 0) {
            long last = a[base + size];
            a[base + size] = a[base];
            siftDown(a, base, size, 0, last);
        }
    }

    private static void siftDown(long[] a, int base, int size, int hole, long element) {
        while (hole < size / 2) {
            int child = 2 * hole + 1;
            if (child + 1 < size && a[base + child + 1] > a[base + child]) child++;
            if (a[base + child] <= element) break;
            a[base + hole] = a[base + child];
            hole = child;
        }
        a[base + hole] = element;
    }

    static void sort(byte[] a, int from, int to) {
        int[] keys = new int[to - from];
        for (int i = from; i < to; i++) keys[i - from] = a[i];
        sort(keys, 0, keys.length);
        for (int i = from; i < to; i++) a[i] = (byte) keys[i - from];
    }

    static void sort(short[] a, int from, int to) {
        int[] keys = new int[to - from];
        for (int i = from; i < to; i++) keys[i - from] = a[i];
        sort(keys, 0, keys.length);
        for (int i = from; i < to; i++) a[i] = (short) keys[i - from];
    }

    static void sort(char[] a, int from, int to) {
        int[] keys = new int[to - from];
        for (int i = from; i < to; i++) keys[i - from] = a[i];
        sort(keys, 0, keys.length);
        for (int i = from; i < to; i++) a[i] = (char) keys[i - from];
    }

    static void sort(float[] a, int from, int to) {
        int[] keys = new int[to - from];
        int count = 0;
        // NaNs go straight to the end, whatever their sign.
        for (int i = to - 1, end = to; i >= from; i--) {
            if (a[i] != a[i]) a[--end] = a[i];
            else keys[count++] = flipNegative(Float.floatToRawIntBits(a[i]));
        }
        sort(keys, 0, count);
        for (int i = 0; i < count; i++) a[from + i] = Float.intBitsToFloat(flipNegative(keys[i]));
    }

    /** Converts between sign-and-magnitude order and two's complement order, in both directions. */
    private static int flipNegative(int bits) { return bits ^ bits >> 31 >>> 1; }

    static void sort(double[] a, int from, int to) {
        long[] keys = new long[to - from];
        int count = 0;
        // NaNs go straight to the end, whatever their sign.
        for (int i = to - 1, end = to; i >= from; i--) {
            if (a[i] != a[i]) a[--end] = a[i];
            else keys[count++] = flipNegative(Double.doubleToRawLongBits(a[i]));
        }
        sort(keys, 0, count);
        for (int i = 0; i < count; i++) a[from + i] = Double.longBitsToDouble(flipNegative(keys[i]));
    }

    /** Converts between sign-and-magnitude order and two's complement order, in both directions. */
    private static long flipNegative(long bits) { return bits ^ bits >> 63 >>> 1; }

    private static long median(long a, long b, long c) {
        return Math.max(Math.min(a, b), Math.min(Math.max(a, b), c));
    }

    private static int depthLimit(int length) { return 2 * (Integer.SIZE - Integer.numberOfLeadingZeros(length)); }
}
