package java.lang;

import jdk.internal.exuvia.Native;

/** Numeric functions. The compiler replaces the simplest ones by name. */
public final class Math {
    public static final double E = 2.718281828459045;
    public static final double PI = 3.141592653589793;
    public static final double TAU = 2 * PI;

    private static long randomState;

    private Math() {}

    public static native double sqrt(double x);

    public static native double floor(double x);

    public static native double ceil(double x);

    public static native double rint(double x);

    public static native double fma(double a, double b, double c);

    public static native float fma(float a, float b, float c);

    public static double sin(double x) { return Native.sin(x); }

    public static double cos(double x) { return Native.cos(x); }

    public static double tan(double x) { return Native.tan(x); }

    public static double asin(double x) { return Native.asin(x); }

    public static double acos(double x) { return Native.acos(x); }

    public static double atan(double x) { return Native.atan(x); }

    public static double sinh(double x) { return Native.sinh(x); }

    public static double cosh(double x) { return Native.cosh(x); }

    public static double tanh(double x) { return Native.tanh(x); }

    public static double exp(double x) { return Native.exp(x); }

    public static double expm1(double x) { return Native.expm1(x); }

    public static double log(double x) { return Native.log(x); }

    public static double log10(double x) { return Native.log10(x); }

    public static double log1p(double x) { return Native.log1p(x); }

    public static double cbrt(double x) { return Native.cbrt(x); }

    public static double atan2(double y, double x) { return Native.atan2(y, x); }

    public static double hypot(double x, double y) { return Native.hypot(x, y); }

    public static double pow(double x, double y) {
        if (y == 2) return x * x;
        // C gives 1 for these, and Java NaN.
        if (y != y || abs(x) == 1 && abs(y) == Double.POSITIVE_INFINITY) return Double.NaN;
        return Native.pow(x, y);
    }

    public static double toRadians(double degrees) { return degrees * (PI / 180); }

    public static double toDegrees(double radians) { return radians * (180 / PI); }

    public static double IEEEremainder(double x, double y) {
        y = abs(y);
        // Reducing by 2y keeps the parity of the quotient, which decides ties.
        double rest = abs(x % (2 * y));
        if (rest > y - rest) {
            rest -= y;
            if (rest >= y - rest) rest -= y;
        }
        return copySign(1.0, x) * rest;
    }

    /** SplitMix64, seeded from the clocks. */
    public static double random() {
        if (randomState == 0) randomState = System.nanoTime() ^ System.currentTimeMillis() << 20;
        long z = randomState += 0x9E3779B97F4A7C15L;
        z = (z ^ z >>> 30) * 0xBF58476D1CE4E5B9L;
        z = (z ^ z >>> 27) * 0x94D049BB133111EBL;
        return ((z ^ z >>> 31) >>> 11) * 0x1p-53;
    }

    public static long round(double x) {
        // Adding one half first would round twice.
        double below = floor(x);
        return (long) (x - below >= 0.5 ? below + 1 : below);
    }

    public static int round(float x) { return clamp(round((double) x), Integer.MIN_VALUE, Integer.MAX_VALUE); }

    public static int abs(int x) { return x < 0 ? -x : x; }

    public static int min(int a, int b) { return a < b ? a : b; }

    public static int max(int a, int b) { return a > b ? a : b; }

    public static int clamp(long x, int low, int high) {
        if (low > high) throw new IllegalArgumentException(low + " > " + high);
        return (int) max(low, min(x, high));
    }

    public static int floorDiv(int a, int b) {
        int quotient = a / b;
        return (a ^ b) < 0 && quotient * b != a ? quotient - 1 : quotient;
    }

    public static int floorMod(int a, int b) {
        int rest = a % b;
        return (rest ^ b) < 0 && rest != 0 ? rest + b : rest;
    }

    public static int ceilDiv(int a, int b) {
        int quotient = a / b;
        return (a ^ b) >= 0 && quotient * b != a ? quotient + 1 : quotient;
    }

    public static int ceilMod(int a, int b) { return a - ceilDiv(a, b) * b; }

    public static int addExact(int a, int b) { return toIntExact((long) a + b); }

    public static int subtractExact(int a, int b) { return toIntExact((long) a - b); }

    public static int multiplyExact(int a, int b) { return toIntExact((long) a * b); }

    public static int incrementExact(int x) { return addExact(x, 1); }

    public static int decrementExact(int x) { return subtractExact(x, 1); }

    public static int negateExact(int x) { return subtractExact(0, x); }

    public static int divideExact(int a, int b) { return b == -1 ? negateExact(a) : a / b; }

    public static int floorDivExact(int a, int b) { return b == -1 ? negateExact(a) : floorDiv(a, b); }

    public static int ceilDivExact(int a, int b) { return b == -1 ? negateExact(a) : ceilDiv(a, b); }

    public static int absExact(int x) {
        if (x != Integer.MIN_VALUE) return abs(x);
        throw new ArithmeticException("Overflow to represent absolute value of Integer.MIN_VALUE");
    }

    public static int powExact(int base, int exponent) {
        if (exponent < 0) throw new ArithmeticException("negative exponent");
        int result = 1;
        for (; exponent > 0; exponent >>= 1) {
            if ((exponent & 1) != 0) result = multiplyExact(result, base);
            if (exponent > 1) base = multiplyExact(base, base);
        }
        return result;
    }

    public static long abs(long x) { return x < 0 ? -x : x; }

    public static long min(long a, long b) { return a < b ? a : b; }

    public static long max(long a, long b) { return a > b ? a : b; }

    public static long clamp(long x, long low, long high) {
        if (low > high) throw new IllegalArgumentException(low + " > " + high);
        return max(low, min(x, high));
    }

    public static long floorDiv(long a, long b) {
        long quotient = a / b;
        return (a ^ b) < 0 && quotient * b != a ? quotient - 1 : quotient;
    }

    public static long floorMod(long a, long b) {
        long rest = a % b;
        return (rest ^ b) < 0 && rest != 0 ? rest + b : rest;
    }

    public static long ceilDiv(long a, long b) {
        long quotient = a / b;
        return (a ^ b) >= 0 && quotient * b != a ? quotient + 1 : quotient;
    }

    public static long ceilMod(long a, long b) { return a - ceilDiv(a, b) * b; }

    public static long addExact(long a, long b) {
        long sum = a + b;
        if (((sum ^ a) & (sum ^ b)) < 0) throw overflow("long");
        return sum;
    }

    public static long subtractExact(long a, long b) {
        long difference = a - b;
        if (((a ^ b) & (a ^ difference)) < 0) throw overflow("long");
        return difference;
    }

    public static long multiplyExact(long a, long b) {
        long product = a * b;
        if (multiplyHigh(a, b) != product >> 63) throw overflow("long");
        return product;
    }

    public static long incrementExact(long x) { return addExact(x, 1); }

    public static long decrementExact(long x) { return subtractExact(x, 1); }

    public static long negateExact(long x) { return subtractExact(0, x); }

    public static long divideExact(long a, long b) { return b == -1 ? negateExact(a) : a / b; }

    public static long floorDivExact(long a, long b) { return b == -1 ? negateExact(a) : floorDiv(a, b); }

    public static long ceilDivExact(long a, long b) { return b == -1 ? negateExact(a) : ceilDiv(a, b); }

    public static long absExact(long x) {
        if (x != Long.MIN_VALUE) return abs(x);
        throw new ArithmeticException("Overflow to represent absolute value of Long.MIN_VALUE");
    }

    public static long powExact(long base, int exponent) {
        if (exponent < 0) throw new ArithmeticException("negative exponent");
        long result = 1;
        for (; exponent > 0; exponent >>= 1) {
            if ((exponent & 1) != 0) result = multiplyExact(result, base);
            if (exponent > 1) base = multiplyExact(base, base);
        }
        return result;
    }

    public static long floorDiv(long a, int b) { return floorDiv(a, (long) b); }

    public static int floorMod(long a, int b) { return (int) floorMod(a, (long) b); }

    public static long ceilDiv(long a, int b) { return ceilDiv(a, (long) b); }

    public static int ceilMod(long a, int b) { return (int) ceilMod(a, (long) b); }

    public static long multiplyExact(long a, int b) { return multiplyExact(a, (long) b); }

    public static long multiplyFull(int a, int b) { return (long) a * b; }

    public static long multiplyHigh(long a, long b) {
        long aLow = a & 0xFFFFFFFFL;
        long bLow = b & 0xFFFFFFFFL;
        long first = (a >> 32) * bLow + (aLow * bLow >>> 32);
        long second = aLow * (b >> 32) + (first & 0xFFFFFFFFL);
        return (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);
    }

    public static long unsignedMultiplyHigh(long a, long b) {
        return multiplyHigh(a, b) + (a >> 63 & b) + (b >> 63 & a);
    }

    public static int toIntExact(long x) {
        if ((int) x != x) throw overflow("integer");
        return (int) x;
    }

    private static ArithmeticException overflow(String type) { return new ArithmeticException(type + " overflow"); }

    public static float abs(float x) { return Float.intBitsToFloat(bits(x) & Integer.MAX_VALUE); }

    public static float min(float a, float b) {
        if (a == b) return bits(a) < 0 ? a : b;
        return a < b || a != a ? a : b;
    }

    public static float max(float a, float b) {
        if (a == b) return bits(a) < 0 ? b : a;
        return a > b || a != a ? a : b;
    }

    public static float clamp(float x, float low, float high) {
        if (low != low) throw new IllegalArgumentException("min is NaN");
        if (high != high) throw new IllegalArgumentException("max is NaN");
        if (Float.compare(low, high) > 0) throw new IllegalArgumentException(low + " > " + high);
        return max(low, min(x, high));
    }

    public static float signum(float x) { return x > 0 ? 1 : x < 0 ? -1 : x; }

    public static float copySign(float magnitude, float sign) {
        return Float.intBitsToFloat(bits(magnitude) & Integer.MAX_VALUE | bits(sign) & Integer.MIN_VALUE);
    }

    public static int getExponent(float x) { return (bits(x) >> 23 & 0xFF) - Float.MAX_EXPONENT; }

    public static float ulp(float x) {
        if (!Float.isFinite(x)) return abs(x);
        return scalb(1.0f, max(getExponent(x), Float.MIN_EXPONENT) - (Float.PRECISION - 1));
    }

    public static float nextUp(float x) {
        if (!(x < Float.POSITIVE_INFINITY)) return x;
        return x == 0 ? Float.MIN_VALUE : Float.intBitsToFloat(x > 0 ? bits(x) + 1 : bits(x) - 1);
    }

    public static float nextDown(float x) { return x != x ? x : -nextUp(-x); }

    public static float nextAfter(float x, double target) {
        return target > x ? nextUp(x) : target < x ? nextDown(x) : x != x ? x : (float) target;
    }

    private static int bits(float x) { return Float.floatToRawIntBits(x); }

    public static double abs(double x) { return Double.longBitsToDouble(bits(x) & Long.MAX_VALUE); }

    public static double min(double a, double b) {
        if (a == b) return bits(a) < 0 ? a : b;
        return a < b || a != a ? a : b;
    }

    public static double max(double a, double b) {
        if (a == b) return bits(a) < 0 ? b : a;
        return a > b || a != a ? a : b;
    }

    public static double clamp(double x, double low, double high) {
        if (low != low) throw new IllegalArgumentException("min is NaN");
        if (high != high) throw new IllegalArgumentException("max is NaN");
        if (Double.compare(low, high) > 0) throw new IllegalArgumentException(low + " > " + high);
        return max(low, min(x, high));
    }

    public static double signum(double x) { return x > 0 ? 1 : x < 0 ? -1 : x; }

    public static double copySign(double magnitude, double sign) {
        return Double.longBitsToDouble(bits(magnitude) & Long.MAX_VALUE | bits(sign) & Long.MIN_VALUE);
    }

    public static int getExponent(double x) { return (int) (bits(x) >> 52 & 0x7FF) - Double.MAX_EXPONENT; }

    public static double ulp(double x) {
        if (!Double.isFinite(x)) return abs(x);
        return scalb(1.0, max(getExponent(x), Double.MIN_EXPONENT) - (Double.PRECISION - 1));
    }

    public static double nextUp(double x) {
        if (!(x < Double.POSITIVE_INFINITY)) return x;
        return x == 0 ? Double.MIN_VALUE : Double.longBitsToDouble(x > 0 ? bits(x) + 1 : bits(x) - 1);
    }

    public static double nextDown(double x) { return x != x ? x : -nextUp(-x); }

    public static double nextAfter(double x, double target) {
        return target > x ? nextUp(x) : target < x ? nextDown(x) : x != x ? x : target;
    }

    private static long bits(double x) { return Double.doubleToRawLongBits(x); }

    public static float scalb(float x, int scale) { return (float) (x * powerOfTwo(clamp(scale, -400, 400))); }

    public static double scalb(double x, int scale) {
        scale = clamp(scale, -2200, 2200);
        // The odd step comes first: after a step that rounds, a full one gives zero, so nothing rounds twice.
        int step = scale < 0 ? -1000 : 1000;
        x *= powerOfTwo(scale % step);
        for (int n = scale / step; n > 0; n--) x *= powerOfTwo(step);
        return x;
    }

    private static double powerOfTwo(int exponent) {
        return Double.longBitsToDouble((long) (exponent + Double.MAX_EXPONENT) << 52);
    }
}
