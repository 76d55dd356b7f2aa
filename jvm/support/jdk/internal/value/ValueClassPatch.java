package jdk.internal.value;

import java.lang.reflect.Array;

/** All arrays of one class have one layout, which can hold null and, with one thread, never tears. */
final class ValueClassPatch {
    static Object[] newReferenceArray0(Class<?> element, int length) {
        return (Object[]) Array.newInstance(element, length);
    }

    static Object[] newNullableAtomicArray0(Class<?> element, int length) {
        return newReferenceArray0(element, length);
    }

    static Object[] copyOfSpecialArray0(Object[] array, int from, int to) {
        Object[] copy = newReferenceArray0(array.getClass().getComponentType(), to - from);
        System.arraycopy(array, from, copy, 0, Math.min(to, array.length) - from);
        return copy;
    }

    static boolean isNullRestrictedArray0(Object[] array) { return false; }
    static boolean isAtomicArray0(Object[] array) { return true; }
}
