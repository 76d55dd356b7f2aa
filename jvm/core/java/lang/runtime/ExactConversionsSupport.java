package java.lang.runtime;

/** Whether a conversion loses nothing, as primitive type patterns ask. */
public final class ExactConversionsSupport {
    private ExactConversionsSupport() {}

    public static boolean isIntToByteExact(int x) { return (byte) x == x; }
    public static boolean isIntToShortExact(int x) { return (short) x == x; }
    public static boolean isIntToCharExact(int x) { return (char) x == x; }
    public static boolean isIntToFloatExact(int x) { return (double) (float) x == x; }
    public static boolean isLongToByteExact(long x) { return (byte) x == x; }
    public static boolean isLongToShortExact(long x) { return (short) x == x; }
    public static boolean isLongToCharExact(long x) { return (char) x == x; }
    public static boolean isLongToIntExact(long x) { return (int) x == x; }
    public static boolean isLongToFloatExact(long x) { return x != Long.MAX_VALUE && (long) (float) x == x; }
    public static boolean isLongToDoubleExact(long x) { return x != Long.MAX_VALUE && (long) (double) x == x; }
    public static boolean isFloatToByteExact(float x) { return isDoubleToByteExact(x); }
    public static boolean isFloatToShortExact(float x) { return isDoubleToShortExact(x); }
    public static boolean isFloatToCharExact(float x) { return isDoubleToCharExact(x); }
    public static boolean isFloatToIntExact(float x) { return isDoubleToIntExact(x); }
    public static boolean isFloatToLongExact(float x) { return isDoubleToLongExact(x); }
    public static boolean isDoubleToByteExact(double x) { return Double.compare((byte) x, x) == 0; }
    public static boolean isDoubleToShortExact(double x) { return Double.compare((short) x, x) == 0; }
    public static boolean isDoubleToCharExact(double x) { return Double.compare((char) x, x) == 0; }
    public static boolean isDoubleToIntExact(double x) { return Double.compare((int) x, x) == 0; }
    public static boolean isDoubleToLongExact(double x) { return x < 0x1p63 && Double.compare((long) x, x) == 0; }
    public static boolean isDoubleToFloatExact(double x) { return Double.compare((float) x, x) == 0; }
}
