/** An exception that is mostly dropped has the trace of its constructor wherever it escapes after all. */
public class LateTraces {
    static class Odd extends Exception {
        private static final long serialVersionUID = 1;
        final int number;

        Odd(int number) {
            super("odd");
            this.number = number;
        }
    }

    static Odd kept;

    static int half(int n) throws Odd {
        if (n % 2 != 0) throw new Odd(n);
        return n / 2;
    }

    static int third(int n) throws Odd {
        if (n % 3 != 0) throw new Odd(-n);
        return n / 3;
    }

    static int attempt(int n) throws Odd {
        try {
            return half(n);
        } catch (Odd e) {
            if (n % 101 == 0) kept = e;
            if (n % 103 == 0) return e.getStackTrace()[0].getLineNumber();
            if (n % 107 == 0) e.fillInStackTrace();
            if (n % 107 == 0 || n == 19_001) throw e;
            return e.number;
        }
    }

    static int either(int n) {
        try {
            return half(n) + third(n);
        } catch (Odd e) {
            if (n % 97 == 0) kept = e;
            return e.number;
        }
    }

    static long describe(Odd e) {
        long hash = e.number;
        for (StackTraceElement element : e.getStackTrace()) hash = hash * 31 + element.getMethodName().hashCode() + element.getLineNumber();
        return hash;
    }

    public static void main(String[] args) {
        long hash = 0;
        for (int n = 0; n < 20_000; n++) {
            try {
                hash += attempt(n) + either(n);
            } catch (Odd e) {
                kept = e;
            }
            if (kept != null) hash = hash * 31 + describe(kept);
            kept = null;
        }
        System.out.println(hash);
    }
}
