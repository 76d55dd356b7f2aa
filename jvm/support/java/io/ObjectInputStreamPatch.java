package java.io;

import java.lang.invoke.InertHandle;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import jdk.internal.exuvia.ClassView;
import jdk.internal.exuvia.Native;
import jdk.internal.value.Deserializer;

final class ObjectInputStreamPatch {
    /** Reads a record or a value, which only a constructor or a factory can make. */
    Object readAlternative(ObjectStreamClass description) throws IOException, ReflectiveOperationException {
        ObjectInputStream stream = (ObjectInputStream) (Object) this;
        var levels = description.getClassDataLayout();
        for (int i = 0; i + 1 < levels.length; i++) {
            if (levels[i].hasData) new ObjectInputStream$FieldValuesPatch(stream, levels[i].desc, true);
        }
        Object fields = new ObjectInputStream$FieldValuesPatch(stream, description, true);
        return Factories.make(description, (ObjectInputStream.GetField) fields);
    }
}

final class ObjectInputStream$FieldValuesPatch {
    ObjectInputStream$FieldValuesPatch(ObjectInputStream stream, ObjectStreamClass description, boolean records) {}
}

final class ObjectStreamClassPatch {
    Executable deserializer;

    /** The library only checks that there is one. */
    static MethodHandle canonicalRecordCtr(Class<?> type) { return (MethodHandle) Native.allocate(InertHandle.class); }

    static boolean hasStaticInitializer(Class<?> type) {
        for (var method : ClassView.of(type).methods) {
            if (method.name().equals("<clinit>")) return true;
        }
        return false;
    }
}

final class Factories {
    static Object make(ObjectStreamClass description, ObjectInputStream.GetField fields)
            throws IOException, ReflectiveOperationException {
        Executable factory = ((ObjectStreamClassPatch) (Object) description).deserializer;
        String[] names;
        if (description.isRecord()) {
            RecordComponent[] parts = description.forClass().getRecordComponents();
            names = Arrays.stream(parts).map(RecordComponent::getName).toArray(String[]::new);
            Class<?>[] types = Arrays.stream(parts).map(RecordComponent::getType).toArray(Class<?>[]::new);
            factory = description.forClass().getDeclaredConstructor(types);
            factory.setAccessible(true);
        } else {
            names = factory.getDeclaredAnnotation(Deserializer.class).value();
        }
        Object[] arguments = new Object[names.length];
        for (int i = 0; i < names.length; i++) {
            Class<?> type = factory.getParameterTypes()[i];
            boolean isPresent = description.getField(names[i]) != null;
            arguments[i] = isPresent ? read(fields, names[i], type) : Array.get(Array.newInstance(type, 1), 0);
        }
        try {
            if (factory instanceof Method method) return method.invoke(null, arguments);
            return ((Constructor<?>) factory).newInstance(arguments);
        } catch (InvocationTargetException thrown) {
            if (thrown.getCause() instanceof Error error) throw error;
            throw new InvalidObjectException(thrown.getCause().getMessage(), thrown.getCause());
        } catch (IllegalArgumentException mismatch) {
            throw new InvalidObjectException(mismatch.getMessage(), mismatch);
        }
    }

    private static Object read(ObjectInputStream.GetField fields, String name, Class<?> type)
            throws IOException, ClassNotFoundException {
        if (type == boolean.class) return fields.get(name, false);
        if (type == byte.class) return fields.get(name, (byte) 0);
        if (type == char.class) return fields.get(name, '\0');
        if (type == short.class) return fields.get(name, (short) 0);
        if (type == int.class) return fields.get(name, 0);
        if (type == long.class) return fields.get(name, 0L);
        if (type == float.class) return fields.get(name, 0f);
        if (type == double.class) return fields.get(name, 0.0);
        return fields.get(name, null);
    }
}
