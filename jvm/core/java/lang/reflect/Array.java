package java.lang.reflect;

/** Arrays whose type is known only at run time. */
public final class Array {
    private Array() {}

    public static Object newInstance(Class<?> componentType, int length) {
        return newArray(componentType, length);
    }

    public static native int getLength(Object array);

    private static native Object newArray(Class<?> componentType, int length);
}
