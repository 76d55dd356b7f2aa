import java.util.Arrays;
import java.util.Comparator;

// Arrays on primitives, identity objects and value objects.
public class ArrayMethods {
    value record Entry(int key, int order) {}

    static long seed = 1;

    static int random(int bound) {
        seed = seed * 6364136223846793005L + 1442695040888963407L;
        return (int) ((seed >>> 33) % bound);
    }

    static void show(Object... results) { System.out.println(Arrays.deepToString(results)); }

    static void fails(Runnable action) {
        try {
            action.run();
            show("returned");
        } catch (RuntimeException e) {
            show(e);
        }
    }

    public static void main(String[] args) {
        for (int n : new int[] {0, 1, 2, 13, 21, 100, 2000}) {
            int[] ints = new int[n];
            long[] pipe = new long[n];
            double[] reals = new double[n];
            Entry[] entries = new Entry[n];
            Arrays.setAll(ints, i -> random(n) - n / 2);
            Arrays.setAll(pipe, i -> (long) Math.min(i, n - i) << 33);
            Arrays.setAll(reals, i -> random(7) / (random(5) - 2.0));
            Arrays.setAll(entries, i -> new Entry(random(10), i));
            Arrays.sort(ints);
            Arrays.sort(pipe, n / 8, n);
            Arrays.sort(reals);
            Arrays.sort(entries, Comparator.comparingInt(Entry::key));
            show(n, Arrays.hashCode(ints), Arrays.hashCode(pipe), Arrays.hashCode(reals), Arrays.hashCode(entries),
                    Arrays.binarySearch(ints, 3), Arrays.binarySearch(reals, -0.0));
        }
        byte[] bytes = {3, -128, 127, 0};
        short[] shorts = {300, -300, 0};
        char[] chars = {'λ', 'b', 'A'};
        float[] floats = {Float.NaN, 0f, -0f, -1f, Float.NEGATIVE_INFINITY};
        boolean[] flags = new boolean[4];
        String[] words = {"pear", "Fig", "apple"};
        Arrays.sort(bytes);
        Arrays.sort(shorts);
        Arrays.sort(chars);
        Arrays.sort(floats);
        Arrays.sort(words);
        Arrays.fill(flags, 1, 3, true);
        Object[] all = {bytes, shorts, chars, floats, flags, words, null};
        show(all, Arrays.deepHashCode(all), Arrays.binarySearch(words, "grape"), Arrays.toString((int[]) null));
        show(Arrays.copyOf(bytes, 6), Arrays.copyOfRange(floats, 3, 7), Arrays.copyOfRange(words, 3, 4), Arrays.copyOf(flags, 0));
        show(Arrays.equals(floats, floats.clone()), Arrays.equals(new double[] {0.0}, new double[] {-0.0}), Arrays.equals(bytes, null));
        show(Arrays.mismatch(chars, Arrays.copyOf(chars, 2)), Arrays.compare(bytes, new byte[] {-128, 9}), Arrays.compare(new int[3], new int[1]));
        Object[] other = all.clone();
        other[0] = bytes.clone();
        show(Arrays.equals(all, other), Arrays.deepEquals(all, other));
        other[6] = other;
        show(other[6]);
        Entry[] grown = Arrays.copyOf(new Entry[] {new Entry(1, 2)}, 3);
        Arrays.fill(grown, 2, 3, new Entry(3, 4));
        show(grown, grown.getClass(), Arrays.copyOf(grown, 1, Object[].class).getClass());

        fails(() -> Arrays.fill(bytes, 3, 2, (byte) 0));
        fails(() -> Arrays.fill(words, -1, 2, ""));
        fails(() -> Arrays.sort(chars, 0, 4));
        fails(() -> Arrays.fill(words, 1));
        fails(() -> Arrays.copyOf(shorts, -1));
        fails(() -> Arrays.copyOf(words, -1));
        fails(() -> Arrays.copyOfRange(shorts, 2, 1));
        try {
            Arrays.sort(new Object[] {"a", 1});
        } catch (ClassCastException e) {
            show("not comparable");
        }
    }
}
