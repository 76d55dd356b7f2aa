import java.util.function.IntUnaryOperator;

// Stack traces taken in hot, inlined code name every frame with its line.
public class StackTraces {
    static class Failure extends RuntimeException {
        Failure(String message) { super(message); }
    }

    value record Ratio(int top, int bottom) {
        Ratio {
            if (top == 29_991) throw new Failure("constructor");
        }

        int quotient() {
            return top / bottom;
        }
    }

    static class Late {
        static final int VALUE = 1 / table[0];
    }

    static int[] table = new int[4];
    static Throwable sample;

    static int leaf(int i) {
        if (i % 100 == 0) sample = new Throwable("sample");
        if (i == 29_994) return Late.VALUE;
        return new Ratio(i, i == 29_990 ? 0 : 1).quotient()
                + table[i == 29_992 ? 4 : 0];
    }

    static int recurse(int depth, int i) {
        if (depth == 0) return leaf(i);
        return recurse(depth - 1, i) + 1;
    }

    static int wrap(int i) {
        try {
            return recurse(2, i == 29_993 ? 29_991 : i);
        } catch (Failure e) {
            if (i == 29_993) throw (Failure) e.fillInStackTrace();
            throw new IllegalStateException("wrapped", e);
        }
    }

    static void print(Throwable thrown) {
        for (; thrown != null; thrown = thrown.getCause()) {
            System.out.println(thrown.getClass().getName());
            for (StackTraceElement frame : thrown.getStackTrace()) System.out.println("  " + frame);
        }
    }

    public static void main(String[] args) {
        IntUnaryOperator viaLambda = i -> wrap(i);
        long total = 0;
        for (int i = 0; i < 30_000; i++) {
            try {
                total += viaLambda.applyAsInt(i);
            } catch (RuntimeException | ExceptionInInitializerError e) {
                print(e);
            }
        }
        print(sample);
        StackTraceElement top = sample.getStackTrace()[0];
        System.out.println(top.getClassName() + " " + top.getMethodName() + " " + top.getFileName() + " " + top.getLineNumber());
        System.out.println(total);
    }
}
