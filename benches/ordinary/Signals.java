// group: arrays
/** Mixes, clips and sums arrays of samples. SIZE is the number of passes. */
public class Signals {
    static final int SIZE = 8_000;
    static final int LENGTH = 4_000;

    static void mix(float[] out, float[] a, float[] b, float gain) {
        for (int i = 0; i < out.length; i++) out[i] = a[i] * gain + b[i];
    }

    static void clip(int[] out, int[] samples, int limit) {
        for (int i = 0; i < samples.length; i++) out[i] = Math.max(-limit, Math.min(limit, samples[i]));
    }

    static int energy(int[] samples) {
        int sum = 0;
        for (int sample : samples) sum += sample * sample >> 4;
        return sum;
    }

    public static void main(String[] args) {
        Bench bench = new Bench(args, SIZE);
        Bench.Rng rng = bench.rng();
        float[] a = new float[LENGTH], b = new float[LENGTH], mixed = new float[LENGTH];
        int[] samples = new int[LENGTH], clipped = new int[LENGTH];
        for (int i = 0; i < LENGTH; i++) {
            a[i] = (float) rng.nextDouble(-1, 1);
            b[i] = (float) rng.nextDouble(-1, 1);
            samples[i] = rng.nextInt(4_000) - 2_000;
        }
        while (bench.next()) {
            long hash = 0;
            for (int i = 0; i < bench.size; i++) {
                mix(mixed, a, b, i * 0.01f);
                clip(clipped, samples, 1_000 + i % 500);
                hash = Bench.mix(hash + energy(clipped), mixed[i % LENGTH]);
            }
            bench.done(hash);
        }
    }
}
