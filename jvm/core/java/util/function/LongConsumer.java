package java.util.function;

import java.util.Objects;

/** Acts on a long. */
public interface LongConsumer {
    void accept(long x);

    default LongConsumer andThen(LongConsumer after) {
        Objects.requireNonNull(after);
        return x -> {
            accept(x);
            after.accept(x);
        };
    }
}
