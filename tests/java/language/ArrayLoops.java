/** Loops that run in vectors, at every length round a batch, with arrays that overlap and with edge values. */
public class ArrayLoops {
    static void scale(float[] out, float[] a, float k, int n) { for (int i = 0; i < n; i++) out[i] = -a[i] * k + i; }
    static void roots(double[] out, double[] a, int n) { for (int i = 0; i < n; i++) out[i] = Math.sqrt(Math.abs(a[i])) / a[i] - 1; }
    static void shifted(int[] out, int[] a, int by, int n) { for (int i = 0; i < n; i++) out[i + by] = a[i] * 3 + (a[i + 1] >>> by); }
    static void running(int[] a, int n) { for (int i = 1; i < n; i++) a[i] += a[i - 1]; }
    static void bytes(byte[] out, byte[] a, char[] c, int n) { for (int i = 0; i < n; i++) out[i] = (byte) ((a[i] >> 1) + (c[i] >> 9)); }
    static void shorts(short[] s, char[] c, int n) { for (int i = 0; i < n; i++) c[i] = (char) ((s[i] *= 77) >> 3 ^ (char) (s[i] - i) >> 5); }
    static void longs(long[] out, int[] a, int n) { for (int i = 0; i < n; i++) a[i] = (int) ((out[i] = out[i] * a[i] - 5) >> 17); }
    static void flags(boolean[] out, int[] a, float[] f, int n) { for (int i = 0; i < n; i++) out[i] = a[i] < 0 ^ f[i] < 1; }
    static void fill(long[] out, long x, int from, int to) { for (int i = from; i < to; i++) out[i] = x; }

    static long folds(int[] a, long[] b, int n) {
        int sum = 7, least = 5, any = 0, chosen = 0;
        long wide = -1, greatest = Long.MIN_VALUE, odd = 3;
        for (int i = 0; i < n; i++) {
            sum += a[i];
            least = Math.min(least, Math.abs(a[i]));
            any |= a[i] << 28;
            wide += a[i];
        }
        for (int i = 0; i < n; i++) {
            greatest = Math.max(greatest, b[i]);
            odd ^= b[i];
        }
        for (int i = 0; i < n; i++) chosen += a[i] > 0 ? a[i] >> 3 : i;
        return ((sum * 31L + least) * 31 + any) * 31 + wide + greatest * 7 + odd + chosen;
    }

    static float sumInOrder(float[] f, int n) {
        float sum = 0;
        for (int i = 0; i < n; i++) sum += f[i] == f[i] && f[i] < 1e30f ? f[i] : 0;
        return sum;
    }

    static final int LENGTH = 90;
    static final float[] EDGES = {Float.NaN, -0f, 0f, Float.POSITIVE_INFINITY, Float.MIN_VALUE, 1};
    static long seed = 1;

    static int next() { return (int) ((seed = seed * 6364136223846793005L + 1) >> 32); }

    static long trial(int n) {
        int[] a = new int[LENGTH], b = new int[LENGTH];
        long[] l = new long[LENGTH];
        float[] f = new float[LENGTH], g = new float[LENGTH];
        double[] d = new double[LENGTH];
        byte[] y = new byte[LENGTH];
        short[] s = new short[LENGTH];
        char[] c = new char[LENGTH];
        boolean[] z = new boolean[LENGTH];
        for (int i = 0; i < LENGTH; i++) {
            a[i] = i == n / 2 ? Integer.MIN_VALUE : next();
            l[i] = (long) next() * next();
            d[i] = f[i] = i % 7 == 0 ? EDGES[(i + n) % EDGES.length] : next() / 1e8f;
            y[i] = (byte) next();
            c[i] = (char) (s[i] = (short) next());
        }
        long hash = folds(a, l, n) + Float.floatToIntBits(sumInOrder(f, n));
        scale(g, f, 1.5f, n);
        roots(d, d, n);
        shifted(n % 3 == 0 ? a : b, a, n % 4, n);
        bytes(y, y, c, n);
        shorts(s, c, n);
        flags(z, a, f, n);
        longs(l, a, n);
        running(b, n);
        fill(l, hash, n % 5, n);
        for (int i = 0; i < LENGTH; i++) {
            hash = hash * 31 + a[i] + 3L * b[i] + l[i] + 5L * y[i] + 7L * s[i] + 11L * c[i] + (z[i] ? 13 : 0);
            hash ^= Float.floatToIntBits(g[i]) + Double.doubleToLongBits(d[i]);
        }
        return hash;
    }

    public static void main(String[] args) {
        for (int round = 0; round < 8; round++) {
            long hash = 0;
            for (int n = 0; n < LENGTH - 4; n++) hash = hash * 31 + trial(n);
            System.out.println(hash);
        }
        long[] part = new long[40];
        try {
            fill(part, 9, 2, 64);
        } catch (ArrayIndexOutOfBoundsException e) {
            System.out.println(e.getMessage() + ", after " + part[39]);
        }
    }
}
