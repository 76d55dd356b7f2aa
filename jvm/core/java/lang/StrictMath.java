package java.lang;

/** The exactly rounded functions only: the VM's transcendental ones are not fdlibm's, bit for bit. */
public final class StrictMath {
    public static final double E = Math.E;
    public static final double PI = Math.PI;
    public static final double TAU = Math.TAU;

    private StrictMath() {}

    public static double sqrt(double x) { return Math.sqrt(x); }

    public static double floor(double x) { return Math.floor(x); }

    public static double ceil(double x) { return Math.ceil(x); }

    public static double rint(double x) { return Math.rint(x); }

    public static long round(double x) { return Math.round(x); }

    public static int round(float x) { return Math.round(x); }

    public static int abs(int x) { return Math.abs(x); }

    public static int min(int a, int b) { return Math.min(a, b); }

    public static int max(int a, int b) { return Math.max(a, b); }

    public static long abs(long x) { return Math.abs(x); }

    public static long min(long a, long b) { return Math.min(a, b); }

    public static long max(long a, long b) { return Math.max(a, b); }

    public static float abs(float x) { return Math.abs(x); }

    public static float min(float a, float b) { return Math.min(a, b); }

    public static float max(float a, float b) { return Math.max(a, b); }

    public static float fma(float a, float b, float c) { return Math.fma(a, b, c); }

    public static double abs(double x) { return Math.abs(x); }

    public static double min(double a, double b) { return Math.min(a, b); }

    public static double max(double a, double b) { return Math.max(a, b); }

    public static double fma(double a, double b, double c) { return Math.fma(a, b, c); }
}
