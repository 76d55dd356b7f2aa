// Causes, suppression, and the layout of printStackTrace.
public class Throwables {
    static class Quiet extends Exception {
        Quiet(Throwable cause) { super("quiet", cause, false, false); }
    }

    static class Localized extends Error {
        @Override public String getLocalizedMessage() { return "localized"; }
        @Override public Throwable fillInStackTrace() { return this; }
    }

    static Exception nested(int depth) {
        return depth == 0 ? new IllegalStateException("root") : new RuntimeException(nested(depth - 1));
    }

    static void fails(Runnable action) {
        try {
            action.run();
            System.out.println("returned");
        } catch (RuntimeException e) {
            System.out.println(e + " from " + e.getCause());
        }
    }

    public static void main(String[] args) {
        Exception top = nested(2);
        Exception suppressed = new Exception("suppressed", nested(0));
        suppressed.addSuppressed(new Localized());
        suppressed.addSuppressed(top);
        top.addSuppressed(suppressed);
        top.getCause().getCause().initCause(top);
        top.printStackTrace(System.out);

        Quiet quiet = new Quiet(new Error());
        quiet.addSuppressed(top);
        quiet.setStackTrace(top.getStackTrace());
        quiet.fillInStackTrace().printStackTrace(System.out);

        Throwable custom = new Throwable((Throwable) null);
        custom.setStackTrace(new StackTraceElement[] {
            new StackTraceElement("a.B", "c", "B.java", 3), new StackTraceElement("a.B", "d", "B.java", -1),
            new StackTraceElement("a.B", "e", null, 3), new StackTraceElement("a.B", "f", null, -2),
        });
        custom.getStackTrace()[0] = null;
        custom.printStackTrace(System.out);

        fails(() -> custom.initCause(quiet));
        fails(() -> custom.addSuppressed(custom));
        fails(() -> custom.addSuppressed(null));
        fails(() -> suppressed.getSuppressed()[0].initCause(suppressed.getSuppressed()[0]));
        fails(() -> custom.setStackTrace(new StackTraceElement[1]));

        Throwable[] kinds = {
            new ArrayIndexOutOfBoundsException(1), new StringIndexOutOfBoundsException(2), new IndexOutOfBoundsException(3L),
            new NumberFormatException("n"), new UnsupportedOperationException(quiet), new ExceptionInInitializerError(quiet),
            new java.util.NoSuchElementException(), new java.io.UncheckedIOException(new java.io.IOException("io")),
            new NoSuchMethodError("m"), new StackOverflowError(), new ClassNotFoundException("c"), new BootstrapMethodError(quiet),
        };
        for (Throwable kind : kinds) System.out.println(kind + " < " + kind.getClass().getSuperclass() + " from " + kind.getCause());
    }
}
