package java.lang;

/** The superclass of records, with and without identity. */
public abstract value class Record {
    protected Record() {}

    @Override
    public abstract boolean equals(Object other);

    @Override
    public abstract int hashCode();

    @Override
    public abstract String toString();
}
