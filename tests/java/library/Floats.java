import java.util.Arrays;

// Float and Double: text in both directions, order, equality and hashing.
public class Floats {
    static void show(Object... results) { System.out.println(Arrays.toString(results)); }

    public static void main(String[] args) {
        double[] edges = {
            0.0, -0.0, 1, -1.5, 0.1, 0.001, 9.99e-4, 100, 9999999, 1e7, 1e23, 2e-3, 1 / 3.0, 123456.789, 2e23, Double.MIN_VALUE,
            2 * Double.MIN_VALUE, Double.MIN_NORMAL, Double.MAX_VALUE, Float.MIN_VALUE, Float.MIN_NORMAL, Float.MAX_VALUE,
            Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY,
        };
        for (double d : edges) {
            Double boxed = d;
            Float single = (float) d;
            show(boxed, Double.toHexString(d), boxed.hashCode(), boxed.longValue(), boxed.isNaN(), Double.isFinite(d),
                    boxed.compareTo(0.0), boxed.equals(Double.NaN));
            show(single, Float.toHexString(single), single.hashCode(), single.byteValue(), single.isInfinite(),
                    single.compareTo(Float.NaN), single.equals(0f));
        }
        String[] texts = {
            "1", " -2.5\n", "+.5", "5.", "1e3", "1E-3f", "7d", "NaN", "-Infinity", "1e400", "1e-400", "1e99999999999", "-0",
            "2.4703282292062328e-324", "1.00000017881393421514957253748434595763683319091796875001", "0x1p0", "0X.8P+2f",
            "0x1.00000000000008p0", "0x1.00000000000008000001p0", "0x1.00000000000018p0", "0x1p-1075", "0x1.1p-1075",
            "0x1.000003p0", "0x1p1024", "0x0p99", "0xFFFFFFFFFFFFFFFFFFp0", "", " ", ".", "e5", "1e", "1e+", "1.2.3", "nan",
            "inf", "0x1", "1_0", "1 2", "--1", "1ff",
        };
        for (String text : texts) {
            try {
                show(Double.parseDouble(text), Float.valueOf(text));
            } catch (NumberFormatException e) {
                show(e.getMessage());
            }
        }
        long bits = 1;
        int hash = 0;
        int roundTrips = 0;
        for (int i = 0; i < 500; i++) {
            bits = bits * 6364136223846793005L + 1442695040888963407L;
            Double d = Double.longBitsToDouble(bits);
            Float f = Float.intBitsToFloat((int) (bits >> 32));
            hash = hash * 31 + (d + " " + f).hashCode();
            if (d.equals(Double.valueOf(d.toString())) && f.equals(Float.valueOf(Float.toHexString(f)))) roundTrips++;
        }
        show(hash, roundTrips);
    }
}
