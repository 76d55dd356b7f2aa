package java.util.function;

import java.util.Objects;

/** Maps a double to a double. */
public interface DoubleUnaryOperator {
    double applyAsDouble(double x);

    default DoubleUnaryOperator compose(DoubleUnaryOperator before) {
        Objects.requireNonNull(before);
        return x -> applyAsDouble(before.applyAsDouble(x));
    }

    default DoubleUnaryOperator andThen(DoubleUnaryOperator after) {
        Objects.requireNonNull(after);
        return x -> after.applyAsDouble(applyAsDouble(x));
    }

    static DoubleUnaryOperator identity() {
        return x -> x;
    }
}
