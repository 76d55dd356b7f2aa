// Switches on every primitive type, whose type patterns match when the conversion is exact.
public class PrimitivePatterns {
    static String narrowest(double x) {
        return switch (x) {
            case byte b -> "byte " + b;
            case char c -> "char " + (int) c;
            case int i -> "int " + i;
            case long l -> "long " + l;
            case float f -> "float " + f;
            case double d -> "double " + d;
        };
    }

    static String narrowest(long x) {
        return switch (x) {
            case 7L -> "seven";
            case short s -> "short " + s;
            case float f -> "float " + f;
            case double d -> "double " + d;
            case long l -> "long " + l;
        };
    }

    static String unboxed(Object x) {
        return switch (x) {
            case int i -> "int " + i;
            case boolean b -> switch (b) {
                case true -> "yes";
                case false -> "no";
            };
            default -> "other";
        };
    }

    public static void main(String[] args) {
        for (double x : new double[] {-1, 200, -200, 0x1p40, 0x1p63, -0.0, Double.NaN, 0.1}) {
            System.out.println(narrowest(x));
        }
        for (long x : new long[] {7, -8, 1 << 24, (1 << 24) + 1, Long.MAX_VALUE}) System.out.println(narrowest(x));
        for (Object x : new Object[] {1, 1L, true, false}) System.out.println(unboxed(x));
        System.out.println((Integer.MAX_VALUE instanceof float) + " " + (Integer.MIN_VALUE instanceof float));
    }
}
