import java.nio.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

/** Accesses by offset and by address, and questions about classes, often enough to be compiled. */
public class HotPlaces {
    static final Class<?>[] TYPES = {
        Object.class, int.class, void.class, Number.class, Long.class, Comparable.class, List.class, Collection.class,
        ArrayList.class, int[].class, Object[].class, Long[][].class, Comparable[][].class, Cloneable.class,
    };

    public static void main(String[] args) {
        var map = new ConcurrentHashMap<Integer, Long>();
        var lock = new ReentrantReadWriteLock();
        var direct = ByteBuffer.allocateDirect(64).order(ByteOrder.BIG_ENDIAN);
        Object[] objects = {null, 5L, new ArrayList<>(), new int[0], new Long[0][], "text"};
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            lock.readLock().lock();
            map.merge(i % 1000, (long) i, Long::sum);
            if (i % 7 == 0) map.remove(i % 991);
            sum = sum * 31 + map.size() + lock.getReadLockCount();
            lock.readLock().unlock();

            direct.putLong(i % 50, sum).putInt(i % 37, i).putShort(i % 29, (short) -i).put(i % 64, (byte) i);
            sum += direct.getLong(i % 41) + direct.getInt(i % 53) + direct.getShort(i % 59) + direct.get(i % 61);

            Class<?> type = TYPES[i % TYPES.length], other = TYPES[i / TYPES.length % TYPES.length];
            sum += (type.isAssignableFrom(other) ? 1 : 0) + (type.isInstance(objects[i / 14 % objects.length]) ? 2 : 0);
            sum += String.valueOf(type.getSuperclass()).length();
        }
        System.out.println(sum);
    }
}
