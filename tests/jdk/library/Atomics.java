import java.lang.invoke.*;
import java.nio.ByteOrder;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.stream.*;

/** The concurrent classes and variable handles, on one thread. */
public class Atomics {
    static final ScopedValue<String> USER = ScopedValue.newInstance();
    volatile long total;

    public static void main(String[] args) throws Exception {
        var counts = new ConcurrentHashMap<Integer, LongAdder>();
        var sorted = new ConcurrentSkipListMap<Integer, Integer>();
        var last = new AtomicReference<Integer>(1000);
        var cells = new AtomicLongArray(4);
        var local = ThreadLocal.withInitial(AtomicInteger::new);
        var lock = new ReentrantReadWriteLock();
        for (int i = 0; i < 30_000; i++) {
            lock.writeLock().lock();
            counts.computeIfAbsent(i % 7, _ -> new LongAdder()).add(i);
            sorted.merge(i % 5, 1, Integer::sum);
            last.compareAndSet(1000 + i, 1001 + i);
            cells.addAndGet(i & 3, local.get().incrementAndGet());
            lock.writeLock().unlock();
        }
        System.out.println(counts + " " + sorted + " " + last + " " + cells);
        VarHandle total = MethodHandles.lookup().findVarHandle(Atomics.class, "total", long.class);
        var holder = new Atomics();
        System.out.println(total.compareAndSet(holder, 0, 5) + " " + total.getAndBitwiseOr(holder, 8L) + " " + holder.total + " " + total);
        byte[] bytes = new byte[9];
        MethodHandles.byteArrayViewVarHandle(double[].class, ByteOrder.BIG_ENDIAN).set(bytes, 1, -1.5);
        System.out.println(Arrays.toString(bytes) + IntStream.range(0, 10_000).parallel().mapToLong(i -> i).sum());
        System.out.println(CompletableFuture.completedFuture(2).thenApply(x -> x * 21).get() + " " + new LinkedBlockingQueue<>().poll(1, TimeUnit.MILLISECONDS));
        ScopedValue.where(USER, "ada").run(() -> System.out.println(USER.get() + " " + Thread.currentThread().getName()));
    }
}
