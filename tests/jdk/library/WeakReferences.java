import java.lang.ref.*;
import java.util.*;

/** References are cleared and queued, and cleaners and shutdown hooks run. */
public class WeakReferences {
    static Object kept = new Object();

    public static void main(String[] args) throws Exception {
        var queue = new ReferenceQueue<Object>();
        WeakReference<Object> lost = new WeakReference<>(new Object(), queue), held = new WeakReference<>(kept, queue);
        var soft = new SoftReference<>(new int[10]);
        var map = new WeakHashMap<Object, String>(Map.of(kept, "kept"));
        map.put(new Object(), "lost");
        var cleaned = new java.util.concurrent.CountDownLatch(1);
        Cleaner.create().register(new Object(), cleaned::countDown);
        System.gc();
        cleaned.await();
        System.out.println((queue.remove() == lost) + " " + lost.get() + " " + (held.get() == kept) + " " + soft.get().length);
        while (map.size() > 1) Thread.sleep(1);
        System.out.println(map.values());
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        System.exit(3);
    }
}
