package java.lang;

import jdk.internal.exuvia.Native;

/** These are the C library's. StrictMath keeps the JDK's own. */
final class MathPatch {
    static double sin(double x) { return Native.sin(x); }
    static double cos(double x) { return Native.cos(x); }
    static double tan(double x) { return Native.tan(x); }
    static double exp(double x) { return Native.exp(x); }
    static double log(double x) { return Native.log(x); }
    static double log10(double x) { return Native.log10(x); }

    /** Unlike C, Java makes no exception for a base of one when the exponent is not finite. */
    static double pow(double x, double y) {
        if (y == 2) return x * x;
        return Math.abs(x) == 1 && !Double.isFinite(y) ? Double.NaN : Native.pow(x, y);
    }
}
