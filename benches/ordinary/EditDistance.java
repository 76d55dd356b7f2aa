// group: arrays
/** Levenshtein distances by dynamic programming, sorted by quicksort. SIZE is the number of pairs. */
public class EditDistance {
    static final int SIZE = 2_000;

    static int distance(char[] a, char[] b) {
        int[] previous = new int[b.length + 1], current = new int[b.length + 1];
        for (int j = 0; j <= b.length; j++) previous[j] = j;
        for (int i = 1; i <= a.length; i++) {
            current[0] = i;
            for (int j = 1; j <= b.length; j++) {
                int replace = previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
                current[j] = Math.min(replace, Math.min(previous[j], current[j - 1]) + 1);
            }
            int[] spare = previous;
            previous = current;
            current = spare;
        }
        return previous[b.length];
    }

    static void sort(int[] a, int low, int high) {
        if (low >= high) return;
        int pivot = a[(low + high) >>> 1], i = low, j = high;
        while (i <= j) {
            while (a[i] < pivot) i++;
            while (a[j] > pivot) j--;
            if (i <= j) {
                int kept = a[i];
                a[i++] = a[j];
                a[j--] = kept;
            }
        }
        sort(a, low, j);
        sort(a, i, high);
    }

    static char[] word(Bench.Rng rng) {
        char[] word = new char[50 + rng.nextInt(100)];
        for (int i = 0; i < word.length; i++) word[i] = (char) ('a' + rng.nextInt(4));
        return word;
    }

    public static void main(String[] args) {
        Bench bench = new Bench(args, SIZE);
        while (bench.next()) {
            Bench.Rng rng = bench.rng();
            int[] distances = new int[bench.size];
            for (int i = 0; i < distances.length; i++) distances[i] = distance(word(rng), word(rng));
            sort(distances, 0, distances.length - 1);
            bench.done(distances[distances.length / 2]);
        }
    }
}
