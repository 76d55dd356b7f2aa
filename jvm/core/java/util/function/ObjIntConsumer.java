package java.util.function;

/** Acts on an object and an int. */
public interface ObjIntConsumer<T> {
    void accept(T t, int x);
}
