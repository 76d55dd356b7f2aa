import java.util.IllegalFormatException;

// String.format and printf: flags, widths, precisions and decimal rounding.
public class Formatting {
    static void table(String formats, Object... values) {
        for (String format : formats.split(";")) {
            for (Object value : values) System.out.printf(format + "|", value);
            System.out.println();
        }
    }

    public static void main(String[] args) {
        table("%d;%6d;%-6d;%06d;%+d;% d;%,d;%(d;%(,012d;%x;%#X;%o;%#010x;%016x",
                0, 7, -42, 1234567, Integer.MIN_VALUE, Long.MIN_VALUE, (byte) -1, (short) -300, null);
        table("%f;%.0f;%.1f;%.2f;%10.3f;%-10.1f;%010.2f;%+.1f;%,.2f;%(.1f;%.20f;%e;%.0e;%12.2E;%g;%.3g;%,.10G",
                0.0, -0.0, 0.5, 1.005, 2.5, 0.05, 0.004, 9.9999999, -1234567.891, 1e-4, 9.99999e-5, 999999.5, 1e21, 0.1f,
                Double.NaN, Double.NEGATIVE_INFINITY, null);
        table("%e;%.3f;%g", Double.MIN_VALUE, Double.MAX_VALUE);
        table("%s;%8s;%-8S;%.2s;%b;%6B;%h", "text", "", 12, 1.5, 'c', true, false, null);
        table("%c;%3C", 'a', 955, 0x1F600, (byte) 66, null);
        System.out.println(String.format("%2$s %1$s %s %<s %s %% %3%%n", "a", "b") + "%d items".formatted(3, "ignored"));
        for (String format : new String[] {"%d", "%f", "%c", "%s %s", "%3$s", "%<s", "%q", "100%", "% !", "%.f"}) {
            try {
                System.out.println(String.format(format, "text"));
            } catch (IllegalFormatException e) {
                System.out.println(e);
            }
        }
    }
}
