package java.lang.invoke;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.List;
import jdk.internal.exuvia.Boxes;
import jdk.internal.exuvia.Memory;
import jdk.internal.exuvia.Native;
import jdk.internal.exuvia.Place;

/** Every variable handle. The VM links each access mode to the method here that it amounts to with one thread. */
final class PlainHandle extends VarHandlePatch {
    private final Place place;
    private final Class<?> type;
    private final Class<?>[] coordinates;
    private final boolean isReadOnly;

    PlainHandle(Place place, Class<?> type, boolean isReadOnly, Class<?>... coordinates) {
        super(null, false);
        this.place = place;
        this.type = type;
        this.isReadOnly = isReadOnly;
        this.coordinates = coordinates;
    }

    static VarHandle ofField(MethodHandles.Lookup lookup, Class<?> named, Field field, boolean isStatic)
            throws IllegalAccessException {
        Class<?> holder = field.getDeclaringClass();
        int flags = field.getModifiers();
        if (Modifier.isStatic(flags) != isStatic) throw new IllegalAccessException("no such field: " + field);
        boolean isAccessible = lookup == MethodHandles.Lookup.IMPL_LOOKUP
                || sun.invoke.util.VerifyAccess.isMemberAccessible(
                        named, holder, flags, lookup.lookupClass(), lookup.previousLookupClass(), lookup.lookupModes());
        if (!isAccessible) throw new IllegalAccessException("member is not accessible: " + field + ", from " + lookup);
        Class<?>[] coordinates = isStatic ? new Class<?>[0] : new Class<?>[] {named};
        Place place = Native.placeOf(holder, field.getName());
        return new PlainHandle(place, field.getType(), Modifier.isFinal(flags), coordinates).asHandle();
    }

    static Field find(Class<?> named, String name, Class<?> type) throws NoSuchFieldException {
        for (Class<?> holder = named; holder != null; holder = holder.getSuperclass()) {
            for (Field field : java.lang.reflect.Members.fields(holder, false)) {
                if (field.getName().equals(name) && field.getType() == type) return field;
            }
        }
        Field ofInterface = named.getField(name);
        if (ofInterface.getType() != type) throw new NoSuchFieldException(name);
        return ofInterface;
    }

    static VarHandle ofView(Class<?> base, Class<?> arrayType, boolean isBigEndian) {
        Class<?> type = elementOf(arrayType);
        if (!type.isPrimitive() || type == byte.class || type == boolean.class) {
            throw new UnsupportedOperationException();
        }
        return new PlainHandle(new ByteView(type, isBigEndian), type, false, base, int.class).asHandle();
    }

    static Class<?> elementOf(Class<?> arrayType) {
        if (!arrayType.isArray()) throw new IllegalArgumentException("not an array: " + arrayType);
        return arrayType.getComponentType();
    }

    VarHandle asHandle() {
        return (VarHandle) (Object) this;
    }

    PlainHandle withCoordinates(int count) {
        if (count != coordinates.length) throw new WrongMethodTypeException("wrong number of arguments for " + this);
        return this;
    }

    Object get(Object base, int index) {
        return place.load(base, index);
    }

    Object set(Object base, int index, Object value) {
        if (isReadOnly) throw new UnsupportedOperationException();
        place.store(base, index, value);
        return null;
    }

    Object getAndSet(Object base, int index, Object value) {
        Object old = get(base, index);
        set(base, index, value);
        return old;
    }

    /** Boxes are values, so == compares the bits in them. */
    Object compareAndExchange(Object base, int index, Object expected, Object value) {
        Object old = get(base, index);
        if (old == exact(expected) || isReadOnly) set(base, index, value);
        return old;
    }

    Object compareAndSet(Object base, int index, Object expected, Object value) {
        return compareAndExchange(base, index, expected, value) == exact(expected);
    }

    Object weakCompareAndSet(Object base, int index, Object expected, Object value) {
        return compareAndSet(base, index, expected, value);
    }

    Object getAndAdd(Object base, int index, Object amount) {
        Object old = get(base, index), sum;
        if (type == double.class) sum = (Double) old + Boxes.asDouble(amount);
        else if (type == float.class) sum = (Float) old + Boxes.asFloat(amount);
        else if (type == boolean.class) throw new UnsupportedOperationException();
        else sum = fromBits(bits(old) + bits(amount));
        return getAndSet(base, index, sum);
    }

    Object getAndBitwiseOr(Object base, int index, Object mask) {
        return getAndSet(base, index, fromBits(bits(get(base, index)) | bits(mask)));
    }

    Object getAndBitwiseAnd(Object base, int index, Object mask) {
        return getAndSet(base, index, fromBits(bits(get(base, index)) & bits(mask)));
    }

    Object getAndBitwiseXor(Object base, int index, Object mask) {
        return getAndSet(base, index, fromBits(bits(get(base, index)) ^ bits(mask)));
    }

    private Object exact(Object value) {
        return type.isPrimitive() ? Boxes.as(type, value) : value;
    }

    private long bits(Object box) {
        if (!hasBits()) throw new UnsupportedOperationException();
        return exact(box) instanceof Boolean flag ? (flag ? 1 : 0) : Boxes.asLong(box);
    }

    private boolean hasBits() {
        return type.isPrimitive() && type != float.class && type != double.class;
    }

    private Object fromBits(long bits) {
        return ByteView.box(type, bits);
    }

    public Class<?> varType() { return type; }
    public List<Class<?>> coordinateTypes() { return List.of(coordinates); }
    public VarHandle withInvokeBehavior() { return asHandle(); }

    /** The types at a call are still converted, and not compared. */
    public VarHandle withInvokeExactBehavior() { return asHandle(); }

    public boolean isAccessModeSupported(VarHandle.AccessMode mode) {
        if (mode.at == VarHandle.AccessType.GET) return true;
        if (isReadOnly) return false;
        if (mode.name().startsWith("GET_AND_ADD")) return type.isPrimitive() && type != boolean.class;
        return !mode.name().startsWith("GET_AND_BITWISE") || hasBits();
    }

    MethodType accessModeTypeUncached(VarHandle.AccessType access) {
        Class<?>[] indices = coordinates.length == 2 ? new Class<?>[] {int.class} : new Class<?>[0];
        return access.accessModeType(coordinates.length == 0 ? null : coordinates[0], type, indices);
    }
}

/** Numbers at any byte offset in a byte[] or a ByteBuffer. */
final class ByteView extends Place {
    private final Class<?> type;
    private final int size;
    private final boolean isBigEndian;

    ByteView(Class<?> type, boolean isBigEndian) {
        this.type = type;
        this.size = type == long.class || type == double.class ? 8 : type == int.class || type == float.class ? 4 : 2;
        this.isBigEndian = isBigEndian;
    }

    static Object box(Class<?> type, long bits) {
        if (type == long.class) return bits;
        if (type == int.class) return (int) bits;
        if (type == short.class) return (short) bits;
        if (type == char.class) return (char) bits;
        if (type == byte.class) return (byte) bits;
        if (type == float.class) return Float.intBitsToFloat((int) bits);
        if (type == double.class) return Double.longBitsToDouble(bits);
        return bits != 0;
    }

    @Override
    public Object load(Object base, int index) {
        if (base instanceof ByteBuffer buffer) {
            byte[] bytes = new byte[size];
            buffer.get(index, bytes);
            return load(bytes, 0);
        }
        long at = offset((byte[]) base, index);
        long bits = size == 8 ? Memory.getLong(base, at) : size == 4 ? Memory.getInt(base, at) : Memory.getShort(base,
                at);
        return box(type, ordered(bits));
    }

    @Override
    public void store(Object base, int index, Object value) {
        if (base instanceof ByteBuffer buffer) {
            byte[] bytes = new byte[size];
            store(bytes, 0, value);
            buffer.put(index, bytes);
            return;
        }
        long at = offset((byte[]) base, index), bits;
        if (type == float.class) bits = Float.floatToRawIntBits(Boxes.asFloat(value));
        else if (type == double.class) bits = Double.doubleToRawLongBits(Boxes.asDouble(value));
        else bits = Boxes.asLong(Boxes.as(type, value));
        if (size == 8) Memory.putLong(base, at, ordered(bits));
        else if (size == 4) Memory.putInt(base, at, (int) ordered(bits));
        else Memory.putShort(base, at, (short) ordered(bits));
    }

    private long offset(byte[] bytes, int index) {
        var outOfBounds = jdk.internal.util.Preconditions.AIOOBE_FORMATTER;
        return Native.ELEMENTS + jdk.internal.util.Preconditions.checkIndex(index, bytes.length - size + 1,
                outOfBounds);
    }

    private long ordered(long bits) {
        return isBigEndian ? Long.reverseBytes(bits) >> 64 - 8 * size : bits;
    }
}

class VarHandlePatch {
    VarHandlePatch(VarForm form, boolean isExact) {}
}

final class VarHandlesPatch {
    static VarHandle makeArrayElementHandle(Class<?> arrayType) {
        Class<?> element = PlainHandle.elementOf(arrayType);
        return new PlainHandle(new Place.Element(arrayType), element, false, arrayType, int.class).asHandle();
    }

    static VarHandle byteArrayViewHandle(Class<?> arrayType, boolean isBigEndian) {
        return PlainHandle.ofView(byte[].class, arrayType, isBigEndian);
    }

    static VarHandle makeByteBufferViewHandle(Class<?> arrayType, boolean isBigEndian) {
        return PlainHandle.ofView(ByteBuffer.class, arrayType, isBigEndian);
    }
}

final class MethodHandles$LookupPatch {
    VarHandle findVarHandle(Class<?> named, String name, Class<?> type) throws ReflectiveOperationException {
        return PlainHandle.ofField((MethodHandles.Lookup) (Object) this, named, PlainHandle.find(named, name, type),
                false);
    }

    VarHandle findStaticVarHandle(Class<?> named, String name, Class<?> type) throws ReflectiveOperationException {
        return PlainHandle.ofField((MethodHandles.Lookup) (Object) this, named, PlainHandle.find(named, name, type),
                true);
    }

    VarHandle unreflectVarHandle(Field field) throws IllegalAccessException {
        boolean isStatic = Modifier.isStatic(field.getModifiers());
        return PlainHandle.ofField((MethodHandles.Lookup) (Object) this, field.getDeclaringClass(), field, isStatic);
    }
}
