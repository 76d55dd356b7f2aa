package java.util.function;

/** Produces longs. */
public interface LongSupplier {
    long getAsLong();
}
