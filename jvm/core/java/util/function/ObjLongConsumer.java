package java.util.function;

/** Acts on an object and a long. */
public interface ObjLongConsumer<T> {
    void accept(T t, long x);
}
