import java.lang.invoke.*;
import java.lang.ref.SoftReference;
import java.util.*;

/** Meets the limit that its argument names. */
public class Limits {
    static native void absent();

    @SuppressWarnings("restricted")
    public static void main(String[] args) throws Throwable {
        switch (args.length == 0 ? "" : args[0]) {
            case "thread" -> new Thread(() -> {}).start();
            case "virtual" -> Thread.startVirtualThread(() -> {});
            case "wait" -> new java.util.concurrent.CountDownLatch(1).await();
            case "library" -> System.loadLibrary("absent");
            case "native" -> absent();
            case "handle" -> MethodHandles.lookup().findVirtual(String.class, "length", MethodType.methodType(int.class));
            case "redefine" -> MethodHandles.lookup().defineClass(Limits.class.getResourceAsStream("Echo.class").readAllBytes());
            case "cause" -> {
                try {
                    List.of("one").forEach(Integer::parseInt);
                } catch (RuntimeException cause) {
                    throw new IllegalStateException("bad input", cause);
                }
            }
            case "soft" -> {
                var cache = new ArrayList<SoftReference<byte[]>>();
                while (cache.size() < 1000) cache.add(new SoftReference<>(new byte[100_000]));
                System.out.println(cache.getFirst().get() == null ? "cleared" : "kept");
            }
            case "flood" -> {
                while (!System.out.checkError()) System.out.println("more");
            }
            case "spin" -> {
                for (int line = 0; line < 1000; line++) System.out.println(line);
                while (true) Thread.onSpinWait();
            }
            default -> System.out.println("name a limit");
        }
    }
}
