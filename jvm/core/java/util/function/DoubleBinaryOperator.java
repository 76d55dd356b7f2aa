package java.util.function;

/** Combines two doubles. */
public interface DoubleBinaryOperator {
    double applyAsDouble(double a, double b);
}
