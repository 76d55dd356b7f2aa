package java.util.function;

/** Produces objects. */
public interface Supplier<T> {
    T get();
}
