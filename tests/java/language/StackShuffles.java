// Assignments used as values, which make javac emit every dup and pop form, and narrowing compound assignments.
public class StackShuffles {
    static long staticLong;
    static int staticInt;
    int narrow;
    long wide;
    double real;
    Object reference;
    Integer boxed = 0;

    static long ignoredLong() { return staticLong++; }

    static int ignoredInt() { return staticInt--; }

    static long step(StackShuffles s, int[] ints, long[] longs, double[] reals, Object[] objects, int i) {
        int k = i >> 1 & 1;
        long sum = s.narrow++ + (s.narrow = i); // dup_x1
        sum += s.wide++ + (s.wide ^= i); // dup2_x1
        sum += ints[k]++ + (ints[k] *= 3); // dup2 of two words, dup_x2
        sum += longs[k]-- + (longs[k] = sum); // dup2_x2
        sum += staticLong++ + ++staticInt; // dup2 of one long, dup
        sum += (long) (s.real = reals[k] += 0.5);
        sum += (objects[k] = s.reference = s.boxed++) == null ? 0 : 1;
        ignoredLong(); // pop2
        ignoredInt(); // pop
        return sum;
    }

    public static void main(String[] args) {
        StackShuffles s = new StackShuffles();
        int[] ints = {1, 2};
        long[] longs = {3, 4};
        double[] reals = {5, 6};
        Object[] objects = new Object[2];
        byte[] bytes = {0};
        char[] chars = {0};
        short[] shorts = {0};
        boolean[] flags = {false};
        long total = 0;
        for (int i = 0; i < 30_000; i++) {
            try {
                long[] target = i == 29_990 ? new long[1] : longs;
                total = total * 3 + step(s, ints, target, reals, i == 29_995 ? new String[2] : objects, i);
            } catch (RuntimeException e) {
                System.out.println(i + " " + e.getClass().getName() + " " + s.narrow + " " + s.wide + " " + s.boxed);
            }
            total += (bytes[0] += 77) + chars[0]-- + (shorts[0] += i * 1.5) + ((flags[0] ^= true) ? bytes[0] >>>= 1 : 0);
        }
        System.out.println(total + " " + staticLong + " " + staticInt + " " + s.real + " " + objects[1]);
        int i = 0;
        ints[i++] = ints[i] = i++ + ++i;
        System.out.println(ints[0] + " " + ints[1] + " " + i);
    }
}
