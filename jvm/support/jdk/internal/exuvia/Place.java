package jdk.internal.exuvia;

/** A variable that holds boxed values. The VM makes a subclass for each field that needs one. */
public abstract class Place {
    /** A field ignores the index, and a static one the base too. */
    public abstract Object load(Object base, int index);

    /** Converts the value as {@link Boxes} does. */
    public abstract void store(Object base, int index, Object value);

    /** The elements of arrays of any type. */
    public static final class Element extends Place {
        private final Class<?> arrayType;

        public Element(Class<?> arrayType) {
            this.arrayType = arrayType;
        }

        public static Object get(Object array, int index) {
            if (array instanceof Object[] objects) return objects[index];
            if (array instanceof int[] ints) return ints[index];
            if (array instanceof long[] longs) return longs[index];
            if (array instanceof double[] doubles) return doubles[index];
            if (array instanceof float[] floats) return floats[index];
            if (array instanceof byte[] bytes) return bytes[index];
            if (array instanceof char[] chars) return chars[index];
            if (array instanceof short[] shorts) return shorts[index];
            return ((boolean[]) array)[index];
        }

        public static void set(Object array, int index, Object value) {
            if (array instanceof Object[] objects) objects[index] = value;
            else if (array instanceof int[] ints) ints[index] = Boxes.asInt(value);
            else if (array instanceof long[] longs) longs[index] = Boxes.asLong(value);
            else if (array instanceof double[] doubles) doubles[index] = Boxes.asDouble(value);
            else if (array instanceof float[] floats) floats[index] = Boxes.asFloat(value);
            else if (array instanceof byte[] bytes) bytes[index] = Boxes.asByte(value);
            else if (array instanceof char[] chars) chars[index] = Boxes.asChar(value);
            else if (array instanceof short[] shorts) shorts[index] = Boxes.asShort(value);
            else ((boolean[]) array)[index] = Boxes.asBoolean(value);
        }

        @Override
        public Object load(Object base, int index) {
            return get(checked(base), index);
        }

        @Override
        public void store(Object base, int index, Object value) {
            set(checked(base), index, value);
        }

        private Object checked(Object base) {
            return base.getClass() == arrayType ? base : arrayType.cast(base);
        }
    }
}
