package java.lang;

import java.io.Serializable;

/** The superclass of enum classes. */
@SuppressWarnings("serial")
public abstract class Enum<E extends Enum<E>> implements Comparable<E>, Serializable {
    private final String name;
    private final int ordinal;

    protected Enum(String name, int ordinal) {
        this.name = name;
        this.ordinal = ordinal;
    }

    public static <T extends Enum<T>> T valueOf(Class<T> type, String name) {
        if (!type.isEnum()) throw new IllegalArgumentException(type.getName() + " is not an enum class");
        if (name == null) throw new NullPointerException("Name is null");
        for (T constant : type.sharedEnumConstants()) {
            if (constant.name().equals(name)) return constant;
        }
        throw new IllegalArgumentException("No enum constant " + type.getCanonicalName() + "." + name);
    }

    public final String name() {
        return name;
    }

    public final int ordinal() {
        return ordinal;
    }

    @SuppressWarnings("unchecked")
    public final Class<E> getDeclaringClass() {
        Class<?> parent = getClass().getSuperclass();
        return (Class<E>) (parent == Enum.class ? getClass() : parent);
    }

    @Override
    public final int compareTo(E other) {
        if (getClass() != other.getClass() && getDeclaringClass() != other.getDeclaringClass()) {
            throw new ClassCastException();
        }
        return ordinal - other.ordinal();
    }

    @Override
    public final boolean equals(Object other) {
        return this == other;
    }

    @Override
    public final int hashCode() {
        return System.identityHashCode(this);
    }

    @Override
    protected final Object clone() throws CloneNotSupportedException {
        throw new CloneNotSupportedException();
    }

    @Override
    public String toString() {
        return name;
    }
}
