package java.util.function;

import java.util.Objects;

/** Acts on a double. */
public interface DoubleConsumer {
    void accept(double x);

    default DoubleConsumer andThen(DoubleConsumer after) {
        Objects.requireNonNull(after);
        return x -> {
            accept(x);
            after.accept(x);
        };
    }
}
