package java.util.function;

import java.util.Objects;

/** Acts on an int. */
public interface IntConsumer {
    void accept(int x);

    default IntConsumer andThen(IntConsumer after) {
        Objects.requireNonNull(after);
        return x -> {
            accept(x);
            after.accept(x);
        };
    }
}
