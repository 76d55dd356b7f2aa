package java.util.function;

/** Produces booleans. */
public interface BooleanSupplier {
    boolean getAsBoolean();
}
