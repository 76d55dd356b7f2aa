package java.util.function;

/** Acts on an object and a double. */
public interface ObjDoubleConsumer<T> {
    void accept(T t, double x);
}
