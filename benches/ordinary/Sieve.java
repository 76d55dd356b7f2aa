// group: arrays
/** Sieves primes, then takes their running sums and a histogram. SIZE is the number of sieves. */
public class Sieve {
    static final int SIZE = 30;

    static long sieve(int limit) {
        boolean[] composite = new boolean[limit];
        for (int i = 2; i * i < limit; i++) {
            if (composite[i]) continue;
            for (int j = i * i; j < limit; j += i) composite[j] = true;
        }
        int[] below = new int[limit], histogram = new int[64];
        for (int i = 2; i < limit; i++) below[i] = below[i - 1] + (composite[i] ? 0 : 1);
        for (int i = limit - 1; i >= 100; i--) histogram[below[i] - below[i - 100]]++;
        long hash = 0;
        for (int count : histogram) hash = Bench.mix(hash, count);
        return hash;
    }

    public static void main(String[] args) {
        Bench bench = new Bench(args, SIZE);
        while (bench.next()) {
            long hash = 0;
            for (int i = 0; i < bench.size; i++) hash = Bench.mix(hash, sieve(400_000 + i));
            bench.done(hash);
        }
    }
}
