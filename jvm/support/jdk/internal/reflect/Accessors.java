package jdk.internal.reflect;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Members;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import jdk.internal.exuvia.Boxes;
import jdk.internal.exuvia.Native;
import jdk.internal.exuvia.Place;

final class MethodHandleAccessorFactoryPatch {
    static FieldAccessorImpl newFieldAccessor(Field field, boolean isReadOnly) {
        Native.initialize(field.getDeclaringClass());
        return new PlaceAccessor(field, isReadOnly);
    }

    static ConstructorAccessorImpl newSerializableConstructorAccessor(Class<?> type, Constructor<?> constructor) {
        return new InheritedConstructor(type, constructor);
    }
}

final class DirectMethodHandleAccessor$NativeAccessorPatch {
    static Object invoke0(Method method, Object receiver, Object[] arguments) throws InvocationTargetException {
        Class<?> holder = method.getDeclaringClass();
        if (Modifier.isStatic(method.getModifiers())) {
            Native.initialize(holder);
        } else if (!holder.isAssignableFrom(receiver.getClass())) {
            throw new IllegalArgumentException(
                    "object of type " + receiver.getClass().getName() + " is not an instance of " + holder.getName());
        }
        return Members.invoke(method, receiver, arguments);
    }
}

final class DirectConstructorHandleAccessor$NativeAccessorPatch {
    static Object newInstance0(Constructor<?> constructor, Object[] arguments) throws InvocationTargetException {
        Object instance = Native.allocate(constructor.getDeclaringClass());
        Members.invoke(constructor, instance, arguments);
        return instance;
    }
}

final class ReflectionPatch {
    static boolean areNestMates(Class<?> one, Class<?> other) { return one.getNestHost() == other.getNestHost(); }
}

/** What the parser of annotations asks for. */
final class ConstantPoolPatch {
    int getIntAt0(int index) { return Pool.of(this).intAt(index); }
    long getLongAt0(int index) { return Pool.of(this).longAt(index); }
    float getFloatAt0(int index) { return Float.intBitsToFloat(getIntAt0(index)); }
    double getDoubleAt0(int index) { return Double.longBitsToDouble(getLongAt0(index)); }
    String getUTF8At0(int index) { return Pool.of(this).text(index); }
}

/** Makes an instance of a class with a constructor of its superclass, as deserialization does. */
final class InheritedConstructor extends ConstructorAccessorImpl {
    private final Class<?> type;
    private final Constructor<?> constructor;

    InheritedConstructor(Class<?> type, Constructor<?> constructor) {
        this.type = type;
        this.constructor = constructor;
    }

    @Override
    public Object newInstance(Object[] arguments) throws InstantiationException, InvocationTargetException {
        Object instance = jdk.internal.misc.Unsafe.getUnsafe().allocateInstance(type);
        Members.invoke(constructor, instance, arguments);
        return instance;
    }
}

final class PlaceAccessor extends FieldAccessorImpl {
    private final Place place;
    private final boolean isStatic, isReadOnly;

    PlaceAccessor(Field field, boolean isReadOnly) {
        super(field);
        this.place = Native.placeOf(field.getDeclaringClass(), field.getName());
        this.isStatic = Modifier.isStatic(field.getModifiers());
        this.isReadOnly = isReadOnly;
    }

    @Override
    public Object get(Object holder) {
        try {
            return place.load(holder, 0);
        } catch (ClassCastException _) {
            String type = field.getType().getName(), found = holder.getClass().getName();
            throw new IllegalArgumentException(
                    "Can not get " + type + " field " + getQualifiedFieldName() + " on " + found);
        }
    }

    @Override
    public void set(Object holder, Object value) throws IllegalAccessException {
        if (!isStatic) ensureObj(holder);
        if (isReadOnly) throwFinalFieldIllegalAccessException(value);
        try {
            place.store(holder, 0, value);
        } catch (ClassCastException | NullPointerException _) {
            throwSetIllegalArgumentException(value);
        }
    }

    private Object getAs(Class<?> type, Object holder) {
        try {
            if (field.getType().isPrimitive()) return Boxes.as(type, get(holder));
        } catch (ClassCastException _) {
            // The field's type does not widen to the one that was asked for.
        }
        throw newGetIllegalArgumentException(type.getName());
    }

    private void setPrimitive(Object holder, Object box) throws IllegalAccessException {
        if (!field.getType().isPrimitive()) throwSetIllegalArgumentException(box);
        set(holder, box);
    }

    @Override public boolean getBoolean(Object o) { return (Boolean) getAs(boolean.class, o); }
    @Override public byte getByte(Object o) { return (Byte) getAs(byte.class, o); }
    @Override public char getChar(Object o) { return (Character) getAs(char.class, o); }
    @Override public short getShort(Object o) { return (Short) getAs(short.class, o); }
    @Override public int getInt(Object o) { return (Integer) getAs(int.class, o); }
    @Override public long getLong(Object o) { return (Long) getAs(long.class, o); }
    @Override public float getFloat(Object o) { return (Float) getAs(float.class, o); }
    @Override public double getDouble(Object o) { return (Double) getAs(double.class, o); }

    @Override public void setBoolean(Object o, boolean x) throws IllegalAccessException { setPrimitive(o, x); }
    @Override public void setByte(Object o, byte x) throws IllegalAccessException { setPrimitive(o, x); }
    @Override public void setChar(Object o, char x) throws IllegalAccessException { setPrimitive(o, x); }
    @Override public void setShort(Object o, short x) throws IllegalAccessException { setPrimitive(o, x); }
    @Override public void setInt(Object o, int x) throws IllegalAccessException { setPrimitive(o, x); }
    @Override public void setLong(Object o, long x) throws IllegalAccessException { setPrimitive(o, x); }
    @Override public void setFloat(Object o, float x) throws IllegalAccessException { setPrimitive(o, x); }
    @Override public void setDouble(Object o, double x) throws IllegalAccessException { setPrimitive(o, x); }
}
