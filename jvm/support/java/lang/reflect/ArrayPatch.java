package java.lang.reflect;

import jdk.internal.exuvia.Boxes;
import jdk.internal.exuvia.Place;

final class ArrayPatch {
    static Object get(Object array, int index) {
        Elements.check(array, index);
        return Place.Element.get(array, index);
    }

    static void set(Object array, int index, Object value) {
        Elements.check(array, index);
        try {
            Place.Element.set(array, index, value);
        } catch (ArrayStoreException _) {
            throw new IllegalArgumentException("array element type mismatch");
        } catch (ClassCastException | NullPointerException _) {
            throw new IllegalArgumentException("argument type mismatch");
        }
    }

    static boolean getBoolean(Object array, int index) { return (Boolean) Elements.get(boolean.class, array, index); }
    static byte getByte(Object array, int index) { return (Byte) Elements.get(byte.class, array, index); }
    static char getChar(Object array, int index) { return (Character) Elements.get(char.class, array, index); }
    static short getShort(Object array, int index) { return (Short) Elements.get(short.class, array, index); }
    static int getInt(Object array, int index) { return (Integer) Elements.get(int.class, array, index); }
    static long getLong(Object array, int index) { return (Long) Elements.get(long.class, array, index); }
    static float getFloat(Object array, int index) { return (Float) Elements.get(float.class, array, index); }
    static double getDouble(Object array, int index) { return (Double) Elements.get(double.class, array, index); }

    static void setBoolean(Object array, int index, boolean x) { set(Elements.primitive(array), index, x); }
    static void setByte(Object array, int index, byte x) { set(Elements.primitive(array), index, x); }
    static void setChar(Object array, int index, char x) { set(Elements.primitive(array), index, x); }
    static void setShort(Object array, int index, short x) { set(Elements.primitive(array), index, x); }
    static void setInt(Object array, int index, int x) { set(Elements.primitive(array), index, x); }
    static void setLong(Object array, int index, long x) { set(Elements.primitive(array), index, x); }
    static void setFloat(Object array, int index, float x) { set(Elements.primitive(array), index, x); }
    static void setDouble(Object array, int index, double x) { set(Elements.primitive(array), index, x); }

    static Object multiNewArray(Class<?> element, int[] lengths) {
        if (lengths.length == 0) throw new IllegalArgumentException("Empty dimensions array.");
        for (int length : lengths) {
            if (length < 0) throw new NegativeArraySizeException(Integer.toString(length));
        }
        for (int i = 1; i < lengths.length; i++) element = element.arrayType();
        return Elements.nested(element, lengths, 0);
    }
}

final class Elements {
    static void check(Object array, int index) {
        if (index < 0 | index >= Array.getLength(array)) throw new ArrayIndexOutOfBoundsException();
    }

    static Object primitive(Object array) {
        if (array instanceof Object[]) throw new IllegalArgumentException("Argument is not an array of primitive type");
        return array;
    }

    static Object get(Class<?> type, Object array, int index) {
        try {
            return Boxes.as(type, Array.get(primitive(array), index));
        } catch (ClassCastException _) {
            throw new IllegalArgumentException("argument type mismatch");
        }
    }

    static Object nested(Class<?> element, int[] lengths, int depth) {
        Object array = Array.newInstance(element, lengths[depth]);
        for (int i = 0; depth + 1 < lengths.length && i < lengths[depth]; i++) {
            ((Object[]) array)[i] = nested(element.getComponentType(), lengths, depth + 1);
        }
        return array;
    }
}
