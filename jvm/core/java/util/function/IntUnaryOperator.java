package java.util.function;

import java.util.Objects;

/** Maps an int to an int. */
public interface IntUnaryOperator {
    int applyAsInt(int x);

    default IntUnaryOperator compose(IntUnaryOperator before) {
        Objects.requireNonNull(before);
        return x -> applyAsInt(before.applyAsInt(x));
    }

    default IntUnaryOperator andThen(IntUnaryOperator after) {
        Objects.requireNonNull(after);
        return x -> after.applyAsInt(applyAsInt(x));
    }

    static IntUnaryOperator identity() {
        return x -> x;
    }
}
