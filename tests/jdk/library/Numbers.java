import java.math.*;
import java.nio.*;
import java.util.*;
import java.util.random.RandomGenerator;

/** Generators, buffers, and the functions that the VM replaces. */
public class Numbers {
    public static void main(String[] args) {
        var random = new Random(42);
        System.out.println(random.nextGaussian() + " " + new SplittableRandom(1).nextLong() + " " + BigInteger.probablePrime(80, random));
        System.out.println(RandomGenerator.of("L64X128MixRandom").nextInt(1) + " " + BigDecimal.TWO.sqrt(MathContext.DECIMAL128));
        System.out.println(Math.pow(1, Double.NaN) + " " + Math.pow(2, 0.5) + " " + Math.log10(1000) + " " + Math.fma(0.1, 10, -1));
        ByteBuffer direct = ByteBuffer.allocateDirect(32).put((byte) 1).putLong(-2).putDouble(0.5).flip();
        int[] swapped = new int[4];
        direct.asIntBuffer().get(swapped);
        System.out.println(Arrays.toString(swapped) + direct.getLong(1));
        long[] left = new long[100], right = left.clone();
        right[77] = 1L << 60;
        System.out.println(Arrays.mismatch(left, right) + " " + Arrays.toString(Arrays.copyOfRange(new Integer[] {1, 2}, 1, 3)));
    }
}
