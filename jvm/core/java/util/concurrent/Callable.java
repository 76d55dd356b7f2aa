package java.util.concurrent;

/** A computation that may throw. */
public interface Callable<V> {
    V call() throws Exception;
}
