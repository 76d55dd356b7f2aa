package java.util;

/** The stable sort of objects. */
final class MergeSort {
    private static final int INSERTION_LIMIT = 12;

    private MergeSort() {}

    /** A null order is the natural one. */
    static <T> void sort(T[] a, int from, int to, Comparator<? super T> order) {
        // The buffer has the array's own class, so that flat elements stay flat.
        T[] buffer = to - from > INSERTION_LIMIT ? Arrays.copyOfRange(a, from, from + (to - from) / 2) : null;
        sort(a, from, to, order, buffer);
    }

    @SuppressWarnings("unchecked")
    static <T> int compare(T a, T b, Comparator<? super T> order) {
        return order == null ? ((Comparable<T>) a).compareTo(b) : order.compare(a, b);
    }

    private static <T> void sort(T[] a, int from, int to, Comparator<? super T> order, T[] buffer) {
        if (to - from <= INSERTION_LIMIT) {
            insertionSort(a, from, to, order);
            return;
        }
        int half = (to - from) / 2;
        int right = from + half;
        sort(a, from, right, order, buffer);
        sort(a, right, to, order, buffer);
        if (compare(a[right], a[right - 1], order) >= 0) return;
        System.arraycopy(a, from, buffer, 0, half);
        int left = 0;
        int next = from;
        while (left < half && right < to) {
            a[next++] = compare(a[right], buffer[left], order) < 0 ? a[right++] : buffer[left++];
        }
        System.arraycopy(buffer, left, a, next, half - left);
    }

    private static <T> void insertionSort(T[] a, int from, int to, Comparator<? super T> order) {
        for (int i = from + 1; i < to; i++) {
            T element = a[i];
            int place = i;
            // Nothing moves until the place is known, so a comparator that throws loses no element.
            while (place > from && compare(element, a[place - 1], order) < 0) place--;
            for (int j = i; j > place; j--) a[j] = a[j - 1];
            a[place] = element;
        }
    }
}
