package java.util.function;

/** Combines two ints. */
public interface IntBinaryOperator {
    int applyAsInt(int a, int b);
}
