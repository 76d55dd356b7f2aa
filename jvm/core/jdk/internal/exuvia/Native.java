package jdk.internal.exuvia;

/** Every native that the core needs and the JDK does not have. No reference argument is null. */
public final class Native {
    private Native() {}

    /** Writes a range of bytes, already bounds-checked, to fd 1 or 2; the VM buffers and flushes at exit. */
    public static native void write(int fd, byte[] bytes, int offset, int length);

    /** Writes out what the VM has buffered for fd 1 or 2. */
    public static native void flush(int fd);

    /** The system property that {@code -D} or the VM defines, or null. */
    public static native String property(String name);

    /** The environment variable, or null. */
    public static native String environment(String name);

    /** What {@code Double.toString} returns, for every double. */
    public static native String doubleToString(double value);

    /** What {@code Float.toString} returns, for every float. */
    public static native String floatToString(float value);

    /** The double nearest to a valid unsigned decimal: {@code (D+[.D*] | .D+)[(e|E)[+|-]D+]}. */
    public static native double parseDouble(String decimal);

    /** The float nearest to a decimal of the same form, rounded once. */
    public static native float parseFloat(String decimal);

    /** C's {@code sin}. */
    public static native double sin(double x);

    /** C's {@code cos}. */
    public static native double cos(double x);

    /** C's {@code tan}. */
    public static native double tan(double x);

    /** C's {@code asin}. */
    public static native double asin(double x);

    /** C's {@code acos}. */
    public static native double acos(double x);

    /** C's {@code atan}. */
    public static native double atan(double x);

    /** C's {@code atan2}. */
    public static native double atan2(double y, double x);

    /** C's {@code sinh}. */
    public static native double sinh(double x);

    /** C's {@code cosh}. */
    public static native double cosh(double x);

    /** C's {@code tanh}. */
    public static native double tanh(double x);

    /** C's {@code exp}. */
    public static native double exp(double x);

    /** C's {@code expm1}. */
    public static native double expm1(double x);

    /** C's {@code log}. */
    public static native double log(double x);

    /** C's {@code log10}. */
    public static native double log10(double x);

    /** C's {@code log1p}. */
    public static native double log1p(double x);

    /** C's {@code pow}; the caller handles the cases where Java differs. */
    public static native double pow(double x, double y);

    /** C's {@code cbrt}. */
    public static native double cbrt(double x);

    /** C's {@code hypot}. */
    public static native double hypot(double x, double y);

    /** The Unicode general category of a code point in 0..=0x10FFFF, numbered as by {@code Character.getType}. */
    public static native int generalCategory(int codePoint);

    /** Whether a code point in 0..=0x10FFFF has the Unicode property Alphabetic. */
    public static native boolean isAlphabetic(int codePoint);

    /** Whether a code point in 0..=0x10FFFF has the Unicode property Lowercase. */
    public static native boolean isLowerCase(int codePoint);

    /** Whether a code point in 0..=0x10FFFF has the Unicode property Uppercase. */
    public static native boolean isUpperCase(int codePoint);

    /** The full Unicode lower-case mapping of a text, in no locale; lone surrogates stay. */
    public static native String toLowerCase(String text);

    /** The full Unicode upper-case mapping of a text, in no locale; lone surrogates stay. */
    public static native String toUpperCase(String text);

    /** Calls the static {@code values()} of an enum class, initializing the class first. */
    public static native Object[] enumConstants(Class<?> type);
}
