package java.lang.reflect;

import java.util.ArrayList;
import java.util.List;
import jdk.internal.access.JavaLangReflectAccess;
import jdk.internal.exuvia.Boxes;
import jdk.internal.exuvia.ClassView;
import jdk.internal.exuvia.ClassView.Attributes;
import jdk.internal.exuvia.Native;
import sun.invoke.util.BytecodeDescriptor;

/** Makes the objects that stand for members, and calls them. A member's slot is its index in the class file. */
public final class Members {
    private static final int TRUSTED_FINAL = 0x10;

    private Members() {}

    public static JavaLangReflectAccess access() {
        return new ReflectAccess();
    }

    public static Field[] fields(Class<?> holder, boolean publicOnly) {
        List<Field> found = new ArrayList<>();
        List<ClassView.Member> fields = holder.isPrimitive() ? List.of() : ClassView.of(holder).fields;
        for (int slot = 0; slot < fields.size(); slot++) {
            var field = fields.get(slot);
            int flags = field.flags();
            if (publicOnly && !Modifier.isPublic(flags)) continue;
            boolean isTrusted = Modifier.isFinal(flags)
                    && (Modifier.isStatic(flags) || holder.isRecord() || holder.isValue() || holder.isHidden());
            found.add(new Field(holder, field.name().intern(), typeOf(holder, field), flags,
                    isTrusted ? TRUSTED_FINAL : 0, slot, field.attributes().signature(),
                    field.attributes().annotations()));
        }
        return found.toArray(new Field[0]);
    }

    public static Method[] methods(Class<?> holder, boolean publicOnly) {
        return executables(holder, false, publicOnly).toArray(new Method[0]);
    }

    public static Constructor<?>[] constructors(Class<?> holder, boolean publicOnly) {
        return executables(holder, true, publicOnly).toArray(new Constructor<?>[0]);
    }

    public static RecordComponent[] components(Class<?> holder) throws NoSuchMethodException {
        var components = ClassView.of(holder).recordComponents();
        RecordComponent[] found = new RecordComponent[components.size()];
        for (int i = 0; i < found.length; i++) {
            var component = components.get(i);
            var made = (RecordComponentPatch) Native.allocate(RecordComponent.class);
            made.clazz = holder;
            made.name = component.name().intern();
            made.type = typeOf(holder, component);
            made.accessor = holder.getDeclaredMethod(made.name);
            made.signature = component.attributes().signature();
            made.annotations = component.attributes().annotations();
            made.typeAnnotations = component.attributes().typeAnnotations();
            found[i] = (RecordComponent) (Object) made;
        }
        return found;
    }

    /** The classes that an attribute lists after a count of so many bytes, or null if it is absent. */
    public static Class<?>[] classes(Class<?> holder, Attributes attributes, String name, int countSize) {
        int[] indices = attributes.numbers(name, countSize);
        if (indices == null) return null;
        Class<?>[] classes = new Class<?>[indices.length];
        for (int i = 0; i < classes.length; i++) classes[i] = classAt(holder, indices[i]);
        return classes;
    }

    public static Class<?> classAt(Class<?> holder, int index) {
        String name = ClassView.of(holder).className(index);
        try {
            return Class.forName(name, false, holder.getClassLoader());
        } catch (ClassNotFoundException cause) {
            throw missing(name, cause);
        }
    }

    /** The receiver has been checked, and the class initialized. */
    public static Object invoke(Executable target, Object receiver, Object[] given) throws InvocationTargetException {
        Class<?>[] types = target.getSharedParameterTypes();
        int count = given == null ? 0 : given.length;
        if (count != types.length) {
            throw new IllegalArgumentException("wrong number of arguments: " + count + " expected: " + types.length);
        }
        Object[] arguments = new Object[count];
        try {
            for (int i = 0; i < count; i++) arguments[i] = Boxes.as(types[i], given[i]);
        } catch (ClassCastException _) {
            throw new IllegalArgumentException("argument type mismatch");
        } catch (NullPointerException cause) {
            throw new IllegalArgumentException(cause);
        }
        try {
            return Native.invoke(target.getDeclaringClass(), slotOf(target), receiver, arguments);
        } catch (Throwable thrown) {
            throw new InvocationTargetException(thrown);
        }
    }

    static Attributes attributesOf(Executable member) {
        return ClassView.of(member.getDeclaringClass()).methods.get(slotOf(member)).attributes();
    }

    private static int slotOf(Object member) {
        return member instanceof Method ? ((MethodPatch) member).slot : ((ConstructorPatch) member).slot;
    }

    private static List<Executable> executables(Class<?> holder, boolean constructors, boolean publicOnly) {
        List<Executable> found = new ArrayList<>();
        List<ClassView.Member> methods = holder.isPrimitive() ? List.of() : ClassView.of(holder).methods;
        for (int slot = 0; slot < methods.size(); slot++) {
            var method = methods.get(slot);
            boolean isWanted = constructors ? method.name().equals("<init>") : !method.name().startsWith("<");
            if (isWanted && (!publicOnly || Modifier.isPublic(method.flags()))) {
                found.add(executable(holder, slot, method));
            }
        }
        return found;
    }

    private static Executable executable(Class<?> holder, int slot, ClassView.Member method) {
        Attributes attributes = method.attributes();
        List<Class<?>> types = typesIn(holder, method.descriptor());
        Class<?> result = types.remove(types.size() - 1);
        Class<?>[] parameters = types.toArray(new Class<?>[0]), thrown = classes(holder, attributes, "Exceptions", 2);
        if (thrown == null) thrown = new Class<?>[0];
        byte[] onParameters = attributes.bytes("RuntimeVisibleParameterAnnotations");
        if (method.name().equals("<init>")) {
            return new Constructor<>(holder, parameters, thrown, method.flags(), slot, attributes.signature(),
                    attributes.annotations(), onParameters);
        }
        return new Method(holder, method.name().intern(), parameters, result, thrown, method.flags(), slot,
                attributes.signature(), attributes.annotations(), onParameters, attributes.bytes("AnnotationDefault"));
    }

    private static Class<?> typeOf(Class<?> holder, ClassView.Member field) {
        return typesIn(holder, "()".concat(field.descriptor())).get(0);
    }

    /** A method's parameters, and then its result. */
    private static List<Class<?>> typesIn(Class<?> holder, String descriptor) {
        try {
            return BytecodeDescriptor.parseMethod(descriptor, holder.getClassLoader());
        } catch (TypeNotPresentException absent) {
            throw missing(absent.typeName(), absent.getCause());
        }
    }

    private static Error missing(String name, Throwable cause) {
        return (Error) new NoClassDefFoundError(name.replace('.', '/')).initCause(cause);
    }
}

final class MethodPatch {
    int slot;
}

final class ConstructorPatch {
    int slot;
}

final class RecordComponentPatch {
    Class<?> clazz, type;
    String name, signature;
    Method accessor;
    byte[] annotations, typeAnnotations;
}

final class FieldPatch {
    Class<?> clazz;
    int slot;

    byte[] getTypeAnnotationBytes0() { return ClassView.of(clazz).fields.get(slot).attributes().typeAnnotations(); }
}

final class ExecutablePatch {
    byte[] getTypeAnnotationBytes0() { return Members.attributesOf((Executable) (Object) this).typeAnnotations(); }

    Parameter[] getParameters0() {
        Executable self = (Executable) (Object) this;
        int[] namesAndFlags = Members.attributesOf(self).numbers("MethodParameters", 1);
        if (namesAndFlags == null) return null;
        Parameter[] parameters = new Parameter[namesAndFlags.length / 2];
        for (int i = 0; i < parameters.length; i++) {
            String name = ClassView.of(self.getDeclaringClass()).text(namesAndFlags[2 * i]);
            parameters[i] = new Parameter(name, namesAndFlags[2 * i + 1], self, i);
        }
        return parameters;
    }
}
