package java.util.function;

/** Produces ints. */
public interface IntSupplier {
    int getAsInt();
}
