package java.lang;

import java.io.PrintStream;
import java.util.Objects;
import jdk.internal.exuvia.Native;
import jdk.internal.exuvia.StandardStream;

/** The standard streams, clocks, properties and array copying. */
public final class System {
    public static final PrintStream out = new PrintStream(new StandardStream(1));
    public static final PrintStream err = new PrintStream(new StandardStream(2));

    private System() {}

    public static native void arraycopy(Object source, int from, Object target, int to, int length);

    public static native int identityHashCode(Object object);

    public static native long nanoTime();

    public static native long currentTimeMillis();

    public static String lineSeparator() {
        return "\n";
    }

    public static String getProperty(String key) {
        if (key == null) throw new NullPointerException("key can't be null");
        if (key.isEmpty()) throw new IllegalArgumentException("key can't be empty");
        return Native.property(key);
    }

    public static String getProperty(String key, String fallback) {
        String value = getProperty(key);
        return value != null ? value : fallback;
    }

    public static String getenv(String name) {
        return Native.environment(Objects.requireNonNull(name));
    }

    public static void gc() {
        Runtime.getRuntime().gc();
    }

    public static void exit(int status) {
        Shutdown.halt0(status);
    }
}
