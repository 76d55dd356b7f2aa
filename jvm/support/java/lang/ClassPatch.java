package java.lang;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Members;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.net.URL;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import jdk.internal.exuvia.ClassView;
import jdk.internal.exuvia.Native;
import jdk.internal.loader.BootLoader;
import jdk.internal.loader.BuiltinClassLoader;
import jdk.internal.reflect.ConstantPool;
import jdk.internal.reflect.Pool;

final class ClassPatch {
    Module module;
    ProtectionDomain protectionDomain;
    Object[] enumConstants;
    /** The VM adds this field. */
    Class<?>[] supertypes;

    native String resolveName(String name);

    static Class<?> forName0(String name, boolean initialize, ClassLoader loader) throws ClassNotFoundException {
        if (loader == null || loader instanceof BuiltinClassLoader || name.startsWith("[")) {
            return Native.forName(name, initialize);
        }
        Class<?> found = loader.loadClass(name);
        if (initialize) Native.initialize(found);
        return found;
    }

    // These are often hot, and as bytecode they are inlined.
    Class<?> getSuperclass() { return Supertypes.of(this)[0]; }
    boolean isInstance(Object object) { return object != null && isAssignableFrom(object.getClass()); }

    boolean isAssignableFrom(Class<?> other) {
        Class<?> self = (Class<?>) (Object) this;
        if (other == self) return true;
        if (self.isArray()) return Native.isAssignable(self, other);
        for (Class<?> above : Supertypes.of(other)) {
            if (above == self) return true;
        }
        return false;
    }

    Module getModule() {
        if (module == null) module = Loaders.moduleOf((Class<?>) (Object) this);
        return module;
    }

    ClassLoader getClassLoader() { return getClassLoader0(); }

    ClassLoader getClassLoader0() {
        return module == null && Native.isLibrary((Class<?>) (Object) this) ? null : getModule().getClassLoader();
    }

    Package getPackage() {
        Class<?> self = (Class<?>) (Object) this;
        return self.isPrimitive() || self.isArray() ? null : Loaders.packageOf(self);
    }

    ProtectionDomain getProtectionDomain() {
        return protectionDomain != null ? protectionDomain : Loaders.domainOf((Class<?>) (Object) this);
    }

    URL getResource(String name) {
        ClassLoader loader = getClassLoader0();
        return (loader == null ? ClassLoader.getSystemClassLoader() : loader).getResource(resolveName(name));
    }

    InputStream getResourceAsStream(String name) throws IOException {
        ClassLoader loader = getClassLoader0();
        if (loader != null) return loader.getResourceAsStream(resolveName(name));
        InputStream own = BootLoader.findResourceAsStream(null, resolveName(name));
        return own != null ? own : ClassLoader.getSystemResourceAsStream(resolveName(name));
    }

    Object[] getEnumConstantsShared() {
        Class<?> self = (Class<?>) (Object) this;
        if (enumConstants == null && self.isEnum()) enumConstants = Native.enumConstants(self);
        return enumConstants;
    }

    Field[] getDeclaredFields0(boolean publicOnly) { return Members.fields((Class<?>) (Object) this, publicOnly); }
    Method[] getDeclaredMethods0(boolean publicOnly) { return Members.methods((Class<?>) (Object) this, publicOnly); }

    Constructor<?>[] getDeclaredConstructors0(boolean publicOnly) {
        return Members.constructors((Class<?>) (Object) this, publicOnly);
    }

    RecordComponent[] getRecordComponents0() throws NoSuchMethodException {
        return Members.components((Class<?>) (Object) this);
    }

    String getGenericSignature0() { return Views.of(this).attributes.signature(); }
    byte[] getRawAnnotations() { return Views.of(this).attributes.annotations(); }
    byte[] getRawTypeAnnotations() { return Views.of(this).attributes.typeAnnotations(); }
    ConstantPool getConstantPool() { return new Pool(Views.of(this)); }
    int getClassFileVersion0() { return Views.of(this).version(); }
    Class<?>[] getPermittedSubclasses0() { return Views.classes(this, "PermittedSubclasses", 2); }

    Class<?> getNestHost0() {
        Class<?>[] host = Views.classes(this, "NestHost", 0);
        return host == null ? (Class<?>) (Object) this : host[0];
    }

    Class<?>[] getNestMembers0() {
        List<Class<?>> nest = new ArrayList<>(List.of(getNestHost0()));
        Class<?>[] members = Views.classes(nest.getFirst(), "NestMembers", 2);
        if (members != null) nest.addAll(List.of(members));
        return nest.toArray(new Class<?>[0]);
    }

    /** Each row of the table is a class, its outer class, its name and its flags. */
    Class<?>[] getDeclaredClasses0() {
        Class<?> self = (Class<?>) (Object) this;
        ClassView view = Views.of(self);
        int[] table = view.attributes.numbers("InnerClasses", 2);
        List<Class<?>> found = new ArrayList<>();
        for (int row = 0; table != null && row < table.length; row += 4) {
            boolean isMember = table[row + 1] != 0 && view.className(table[row + 1]).equals(self.getName());
            if (isMember) found.add(Members.classAt(self, table[row]));
        }
        return found.toArray(new Class<?>[0]);
    }
}

final class Supertypes {
    static Class<?>[] of(Object type) {
        ClassPatch fields = (ClassPatch) type;
        return fields.supertypes != null ? fields.supertypes : (fields.supertypes = Native.supertypes((Class<?>) type));
    }
}

final class Views {
    /** A primitive type has no more attributes than an array class. */
    static ClassView of(Object type) {
        return ClassView.of(((Class<?>) type).isPrimitive() ? int[].class : (Class<?>) type);
    }

    static Class<?>[] classes(Object type, String attribute, int countSize) {
        return Members.classes((Class<?>) type, of(type).attributes, attribute, countSize);
    }
}
