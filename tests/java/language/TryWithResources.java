// Resources close in reverse order on every exit, and failures to close become suppressed exceptions.
public class TryWithResources {
    static int trace;

    value record Resource(int id, int failures) implements AutoCloseable {
        Resource {
            if ((failures & 1) != 0) throw new IllegalArgumentException("open " + id);
            trace = trace * 31 + id;
        }

        @Override public void close() {
            trace = trace * 31 - id;
            if ((failures & 2) != 0) throw new IllegalStateException("close " + id);
        }
    }

    static int use(int faults) {
        Resource outer = new Resource(1, faults);
        try (outer; Resource inner = (faults & 32) != 0 ? null : new Resource(2, faults >> 2)) {
            if ((faults & 16) != 0) throw new ArithmeticException("body");
            return inner == null ? -1 : inner.id;
        } finally {
            trace++;
        }
    }

    static String describe(int faults) {
        try {
            return "returned " + use(faults);
        } catch (RuntimeException e) {
            String text = e.getMessage();
            for (Throwable suppressed : e.getSuppressed()) text += " + " + suppressed.getMessage();
            return text;
        }
    }

    public static void main(String[] args) {
        int total = 0;
        outer:
        for (int i = 0; i < 40_000; i++) {
            for (int j = 0; ; j++) {
                try (Resource resource = new Resource(i, 0)) {
                    if (i == 39_990) break outer;
                    if (j == 1) continue outer;
                    total += use(0) + resource.id;
                }
            }
        }
        System.out.println(total + " " + trace);
        for (int faults : new int[] {0, 1, 2, 4, 6, 8, 10, 16, 18, 24, 26, 32, 34, 50}) {
            trace = 0;
            System.out.println(faults + ": " + describe(faults) + " " + trace);
        }
    }
}
