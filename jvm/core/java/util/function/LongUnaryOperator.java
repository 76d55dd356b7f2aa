package java.util.function;

import java.util.Objects;

/** Maps a long to a long. */
public interface LongUnaryOperator {
    long applyAsLong(long x);

    default LongUnaryOperator compose(LongUnaryOperator before) {
        Objects.requireNonNull(before);
        return x -> applyAsLong(before.applyAsLong(x));
    }

    default LongUnaryOperator andThen(LongUnaryOperator after) {
        Objects.requireNonNull(after);
        return x -> after.applyAsLong(applyAsLong(x));
    }

    static LongUnaryOperator identity() {
        return x -> x;
    }
}
