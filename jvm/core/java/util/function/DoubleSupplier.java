package java.util.function;

/** Produces doubles. */
public interface DoubleSupplier {
    double getAsDouble();
}
