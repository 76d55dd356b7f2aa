import java.util.Arrays;
import java.util.function.Supplier;

// Math at the edges of each type. Transcendental results are cut to a float, since the last bit is unspecified.
public class Maths {
    static void show(Object... results) { System.out.println(Arrays.toString(results)); }

    static int digest(Supplier<?>... actions) {
        int hash = 0;
        for (Supplier<?> action : actions) {
            try {
                hash = hash * 31 + action.get().hashCode();
            } catch (ArithmeticException | IllegalArgumentException e) {
                hash = hash * 31 + e.toString().hashCode();
            }
        }
        return hash;
    }

    static void roughly(double... results) {
        for (double result : results) System.out.print((float) result + " ");
        System.out.println();
    }

    public static void main(String[] args) {
        long[] integers = {0, 1, -1, 2, 7, -7, 46341, Integer.MAX_VALUE, Integer.MIN_VALUE, 3037000500L, Long.MAX_VALUE, Long.MIN_VALUE};
        for (long a : integers) {
            for (long b : integers) {
                int i = (int) a;
                int j = (int) b;
                System.out.print(digest(
                        () -> Math.addExact(a, b), () -> Math.subtractExact(a, b), () -> Math.multiplyExact(a, b),
                        () -> Math.addExact(i, j), () -> Math.subtractExact(i, j), () -> Math.multiplyExact(i, j),
                        () -> Math.floorDiv(a, b), () -> Math.floorMod(a, b), () -> Math.floorDiv(i, j),
                        () -> Math.floorMod(i, j), () -> Math.floorMod(a, j), () -> Math.ceilDiv(a, b),
                        () -> Math.ceilMod(i, j), () -> Math.divideExact(a, b), () -> Math.floorDivExact(i, j),
                        () -> Math.multiplyHigh(a, b), () -> Math.unsignedMultiplyHigh(a, b), () -> Math.powExact(a, j),
                        () -> Math.clamp(5, i, j), () -> Math.min(a, b), () -> Math.max(i, j)) + " ");
            }
            show(Math.abs(a), Math.abs((int) a), digest(() -> Math.toIntExact(a), () -> Math.negateExact(a),
                    () -> Math.absExact(a), () -> Math.incrementExact((int) a), () -> Math.decrementExact(a)));
        }
        double[] reals = {
            0.0, -0.0, 0.49999999999999994, 0.5, -0.5, 1, -1, 1.5, 2.5, -2.5, 3, 100.75, 4503599627370497.0, 1e19, -1e19,
            Double.MIN_VALUE, 3 * Double.MIN_VALUE, Double.MAX_VALUE, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.NaN,
        };
        for (double x : reals) {
            float f = (float) x;
            show(x, Math.round(x), Math.round(f), Math.floor(x), Math.ceil(x), Math.rint(x), Math.sqrt(x), Math.abs(x),
                    Math.signum(x), Math.ulp(x), Math.ulp(f), Math.nextUp(x), Math.nextDown(f), Math.getExponent(x));
            show(Math.toRadians(x), Math.toDegrees(x), Math.scalb(x, -1074), Math.scalb(x, 1100), Math.scalb(f, -149));
            roughly(Math.sin(x), Math.cos(x), Math.tan(x), Math.asin(x), Math.acos(x), Math.atan(x), Math.sinh(x), Math.cosh(x),
                    Math.tanh(x), Math.exp(x), Math.expm1(x), Math.log(x), Math.log10(x), Math.log1p(x), Math.cbrt(x));
            for (double y : reals) {
                float g = (float) y;
                System.out.print(digest(
                        () -> Math.min(x, y), () -> Math.max(x, y), () -> Math.min(f, g), () -> Math.max(f, g),
                        () -> Math.copySign(x, y), () -> Math.nextAfter(x, y), () -> Math.nextAfter(f, y),
                        () -> Math.IEEEremainder(x, y), () -> Math.fma(x, y, -1), () -> Math.fma(f, g, 1),
                        () -> Math.clamp(1.0, x, y), () -> (float) Math.pow(x, y), () -> (float) Math.atan2(x, y),
                        () -> (float) Math.hypot(x, y)) + " ");
            }
            System.out.println();
        }
        show(Math.pow(2, 62), Math.pow(10, 15), Math.pow(-3, 3), Math.log10(1000), Math.cbrt(27), Math.hypot(3, 4), Math.TAU);
        double random = Math.random();
        show(random >= 0 && random < 1, random != Math.random(), StrictMath.sqrt(2));
    }
}
