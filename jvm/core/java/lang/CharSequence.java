package java.lang;

/** A readable sequence of UTF-16 units. */
public interface CharSequence {
    int length();

    char charAt(int index);

    CharSequence subSequence(int from, int to);

    @Override
    String toString();

    default boolean isEmpty() {
        return length() == 0;
    }

    static int compare(CharSequence a, CharSequence b) {
        for (int i = 0, n = Math.min(a.length(), b.length()); i < n; i++) {
            int difference = a.charAt(i) - b.charAt(i);
            if (difference != 0) return difference;
        }
        return a.length() - b.length();
    }
}
