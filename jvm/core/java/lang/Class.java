package java.lang;

import jdk.internal.exuvia.Native;

/** The mirror of a class, interface, array or primitive type. Only the VM makes one, and it runs no constructor. */
public final class Class<T> {
    private static final int IDENTITY = 0x20;
    private static final int INTERFACE = 0x200;
    private static final int SYNTHETIC = 0x1000;
    private static final int ENUM = 0x4000;

    private String name;
    private final Class<?> componentType;
    private final char modifiers;
    private final boolean primitive;
    private T[] enumConstants;

    private Class(Class<?> componentType, char modifiers, boolean primitive) {
        this.componentType = componentType;
        this.modifiers = modifiers;
        this.primitive = primitive;
    }

    public static Class<?> forName(String name) throws ClassNotFoundException {
        return forName0(name, true, null);
    }

    public native boolean isInstance(Object object);

    public native boolean isAssignableFrom(Class<?> other);

    public native Class<? super T> getSuperclass();

    public native boolean isHidden();

    public Class<?>[] getInterfaces() {
        return getInterfaces0();
    }

    public Class<?> getDeclaringClass() {
        return getDeclaringClass0();
    }

    public Class<?> getComponentType() {
        return componentType;
    }

    public Class<?> componentType() {
        return componentType;
    }

    public int getModifiers() {
        return modifiers;
    }

    public boolean isArray() {
        return componentType != null;
    }

    public boolean isPrimitive() {
        return primitive;
    }

    public boolean isInterface() {
        return (modifiers & INTERFACE) != 0;
    }

    public boolean isSynthetic() {
        return (modifiers & SYNTHETIC) != 0;
    }

    public boolean isValue() {
        return !primitive && (modifiers & (IDENTITY | INTERFACE)) == 0;
    }

    public boolean isEnum() {
        return (modifiers & ENUM) != 0 && getSuperclass() == Enum.class;
    }

    public boolean isRecord() {
        return getSuperclass() == Record.class && isRecord0();
    }

    public boolean isAnonymousClass() {
        return !isArray() && isLocalOrAnonymous() && getSimpleBinaryName0() == null;
    }

    public boolean isLocalClass() {
        return !isArray() && isLocalOrAnonymous() && getSimpleBinaryName0() != null;
    }

    public boolean isMemberClass() {
        return !isLocalOrAnonymous() && getDeclaringClass0() != null;
    }

    public String getName() {
        return name != null ? name : initClassName();
    }

    public String getTypeName() {
        return isArray() ? componentType.getTypeName().concat("[]") : getName();
    }

    public String getSimpleName() {
        if (isArray()) return componentType.getSimpleName().concat("[]");
        String nested = getSimpleBinaryName0();
        if (nested != null) return nested;
        return isLocalOrAnonymous() ? "" : getName().substring(getName().lastIndexOf('.') + 1);
    }

    public String getCanonicalName() {
        if (isArray()) {
            String element = componentType.getCanonicalName();
            return element == null ? null : element.concat("[]");
        }
        if (isHidden() || isLocalOrAnonymous()) return null;
        Class<?> outer = getDeclaringClass0();
        if (outer == null) return getName();
        String prefix = outer.getCanonicalName();
        return prefix == null ? null : prefix + "." + getSimpleName();
    }

    public String getPackageName() {
        if (isArray()) return componentType.getPackageName();
        return primitive ? "java.lang" : getName().substring(0, Math.max(getName().lastIndexOf('.'), 0));
    }

    public T[] getEnumConstants() {
        return isEnum() ? sharedEnumConstants().clone() : null;
    }

    @SuppressWarnings("unchecked")
    T[] sharedEnumConstants() {
        if (enumConstants == null) enumConstants = (T[]) Native.enumConstants(this);
        return enumConstants;
    }

    @SuppressWarnings("unchecked")
    public T cast(Object object) {
        if (object != null && !isInstance(object)) {
            throw new ClassCastException("Cannot cast " + object.getClass().getName() + " to " + getName());
        }
        return (T) object;
    }

    @SuppressWarnings("unchecked")
    public <U> Class<? extends U> asSubclass(Class<U> parent) {
        if (!parent.isAssignableFrom(this)) throw new ClassCastException(toString());
        return (Class<? extends U>) this;
    }

    public boolean desiredAssertionStatus() {
        return desiredAssertionStatus0(this);
    }

    @Override
    public String toString() {
        return (isInterface() ? "interface " : primitive ? "" : "class ").concat(getName());
    }

    private boolean isLocalOrAnonymous() {
        return getEnclosingMethod0() != null;
    }

    static native <T> Class<T> getPrimitiveClass(String name);

    private static native Class<?> forName0(String name, boolean initialize, ClassLoader loader)
            throws ClassNotFoundException;

    private static native boolean desiredAssertionStatus0(Class<?> type);

    private native String initClassName();

    private native Class<?>[] getInterfaces0();

    private native Class<?> getDeclaringClass0();

    private native Object[] getEnclosingMethod0();

    private native String getSimpleBinaryName0();

    private native boolean isRecord0();
}
