package java.lang;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.JarURLConnection;
import java.net.URI;
import java.net.URL;
import java.nio.ByteBuffer;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.jar.Manifest;
import jdk.internal.exuvia.ClassView;
import jdk.internal.exuvia.Native;
import jdk.internal.loader.BootLoader;
import jdk.internal.loader.ClassLoaders;

/**
 * Class loaders, over the VM's one name space. The library belongs to the boot loader and the class path to the
 * application's, each in that loader's unnamed module.
 */
final class Loaders {
    /** The classes that a program has defined, by name. */
    private static final Map<String, Class<?>> DEFINED = new HashMap<>();
    /** The defined classes whose references are yet to be loaded. */
    private static final Queue<Class<?>> UNRESOLVED = new ArrayDeque<>();
    private static int definitionsInProgress;

    static Module moduleOf(Class<?> type) {
        if (type.isArray()) return type.getComponentType().getModule();
        return Native.isLibrary(type) ? BootLoader.getUnnamedModule()
                : ClassLoaders.appClassLoader().getUnnamedModule();
    }

    /** The class of this name that belongs to a loader, or null. */
    static Class<?> find(ClassLoader loader, String name) {
        try {
            boolean isBuiltIn = loader == null || loader == ClassLoaders.appClassLoader();
            Class<?> found = isBuiltIn ? Native.forName(name, false) : DEFINED.get(name);
            return found != null && found.getClassLoader() == loader ? found : null;
        } catch (ClassNotFoundException _) {
            return null;
        }
    }

    /** The VM never calls a loader, so all that a class can link to is loaded as soon as the class is defined. */
    static Class<?> define(ClassLoader loader, String name, byte[] bytes, ProtectionDomain domain) {
        ClassView view;
        try {
            view = new ClassView(bytes);
            if (name == null) name = view.name();
        } catch (IndexOutOfBoundsException _) {
            throw new ClassFormatError("Truncated or malformed class file");
        }
        definitionsInProgress++;
        try {
            for (String supertype : view.supertypes()) preload(loader, supertype);
            Class<?> type = Native.define(name.replace('.', '/'), bytes);
            ClassPatch fields = (ClassPatch) (Object) type;
            fields.module = loader == null ? BootLoader.getUnnamedModule() : loader.getUnnamedModule();
            Native.storeReference(type, Native.fieldOffset(Class.class, "protectionDomain"), domain);
            DEFINED.put(name, type);
            UNRESOLVED.add(type);
            while (definitionsInProgress == 1 && !UNRESOLVED.isEmpty()) {
                Class<?> next = UNRESOLVED.remove();
                for (String named : ClassView.of(next).namedClasses()) preload(next.getClassLoader(), named);
            }
            return type;
        } finally {
            definitionsInProgress--;
        }
    }

    private static void preload(ClassLoader loader, String name) {
        try {
            Class.forName(name.endsWith(";") ? name.substring(name.indexOf('L') + 1, name.length() - 1) : name, false,
                    loader);
        } catch (ClassNotFoundException | LinkageError _) {
            // It fails again where it is needed.
        }
    }

    static Package packageOf(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        if (loader == null) return BootLoader.definePackage(type);
        String name = type.getPackageName();
        if (loader.getDefinedPackage(name) == null && !name.isEmpty() && jarOf(type) instanceof JarURLConnection jar) {
            try {
                Manifest manifest = jar.getManifest();
                return ((jdk.internal.loader.BuiltinClassLoaderPatch) (Object) loader)
                        .defineOrCheckPackage(name, manifest, jar.getJarFileURL());
            } catch (IOException cause) {
                throw new UncheckedIOException(cause);
            }
        }
        return loader.definePackage(type);
    }

    static ProtectionDomain domainOf(Class<?> type) throws UncheckedIOException {
        URL file = fileOf(type);
        if (file == null) return new ProtectionDomain(null, null);
        try {
            String root = "./" + "../".repeat(type.getName().split("\\.").length - 1);
            URL location = jarOf(type) instanceof JarURLConnection jar
                    ? jar.getJarFileURL()
                    : URI.create(file.toString()).resolve(root).toURL();
            return new ProtectionDomain(new CodeSource(location, (CodeSigner[]) null), null, type.getClassLoader(),
                    null);
        } catch (IOException cause) {
            throw new UncheckedIOException(cause);
        }
    }

    /** Null unless the class is on the class path. */
    private static URL fileOf(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        if (loader != ClassLoaders.appClassLoader()) return null;
        return loader.getResource(type.getName().replace('.', '/').concat(".class"));
    }

    private static Object jarOf(Class<?> type) {
        try {
            return fileOf(type) instanceof URL file ? file.openConnection() : null;
        } catch (IOException cause) {
            throw new UncheckedIOException(cause);
        }
    }
}

final class ClassLoaderPatch {
    static ClassLoader getSystemClassLoader() { return ClassLoaders.appClassLoader(); }
    static Class<?> findBootstrapClass(String name) { return Loaders.find(null, name); }
    Class<?> findLoadedClass0(String name) { return Loaders.find((ClassLoader) (Object) this, name); }

    static Class<?> defineClass1(
            ClassLoader loader, String name, byte[] bytes, int start, int length, ProtectionDomain domain,
            String source) {
        return Loaders.define(loader, name, Arrays.copyOfRange(bytes, start, start + length), domain);
    }

    static Class<?> defineClass2(ClassLoader loader, String name, ByteBuffer buffer, int start, int length,
            ProtectionDomain domain, String source) {
        byte[] bytes = new byte[length];
        buffer.get(start, bytes);
        return Loaders.define(loader, name, bytes, domain);
    }

    static Class<?> defineClass0(ClassLoader loader, Class<?> lookup, String name, byte[] bytes, int start, int length,
            ProtectionDomain domain, boolean initialize, int flags, Object data) {
        final int HIDDEN = 2;
        if ((flags & HIDDEN) != 0) throw Native.unsupported("hidden classes");
        Class<?> type = defineClass1(loader, name == null ? null : name.replace('/', '.'), bytes, start, length,
                domain, null);
        if (initialize) Native.initialize(type);
        return type;
    }
}

final class ModulePatch {
    ClassLoader loader;

    InputStream getResourceAsStream(String name) throws IOException {
        String path = name.startsWith("/") ? name.substring(1) : name;
        return loader == null ? BootLoader.findResourceAsStream(null, path) : loader.getResourceAsStream(path);
    }
}

final class ModuleLayerPatch {
    static ModuleLayer boot() { return ModuleLayer.empty(); }
}
