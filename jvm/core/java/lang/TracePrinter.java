package java.lang;

import java.io.PrintStream;
import java.util.Arrays;

/** Prints one throwable with its suppressed exceptions and causes, which may form cycles. */
final class TracePrinter {
    private final PrintStream out;
    private Throwable[] printed = new Throwable[4];
    private int count;

    TracePrinter(PrintStream out) {
        this.out = out;
    }

    void print(Throwable thrown, String indent, String caption, StackTraceElement[] enclosing) {
        for (; thrown != null; thrown = thrown.getCause(), caption = "Caused by: ") {
            if (!firstVisit(thrown)) {
                out.println(indent + caption + "[CIRCULAR REFERENCE: " + thrown + "]");
                return;
            }
            StackTraceElement[] frames = thrown.frames();
            int shared = sharedCallers(frames, enclosing);
            out.println(indent + caption + thrown);
            for (int i = 0; i < frames.length - shared; i++) out.println(indent + "\tat " + frames[i]);
            if (shared > 0) out.println(indent + "\t... " + shared + " more");
            for (Throwable other : thrown.getSuppressed()) print(other, indent + "\t", "Suppressed: ", frames);
            enclosing = frames;
        }
    }

    private boolean firstVisit(Throwable thrown) {
        for (int i = 0; i < count; i++) {
            if (printed[i] == thrown) return false;
        }
        if (count == printed.length) printed = Arrays.copyOf(printed, 2 * count);
        printed[count++] = thrown;
        return true;
    }

    private static int sharedCallers(StackTraceElement[] a, StackTraceElement[] b) {
        int n = 0;
        while (n < a.length && n < b.length && a[a.length - 1 - n].equals(b[b.length - 1 - n])) n++;
        return n;
    }
}
