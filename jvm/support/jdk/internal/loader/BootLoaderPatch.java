package jdk.internal.loader;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import jdk.internal.access.SharedSecrets;
import jdk.internal.exuvia.Native;

final class BootLoaderPatch {
    static String getSystemPackageLocation(String name) { return null; }
    static String[] getSystemPackageNames() { return new String[0]; }

    static Package definePackage(Class<?> type) {
        var access = SharedSecrets.getJavaLangAccess();
        return access.definePackage(ClassLoaders.bootLoader(), type.getPackageName(), type.getModule());
    }

    @SuppressWarnings("deprecation")
    static URL findResource(String name) throws MalformedURLException {
        byte[] bytes = Native.libraryFile(name);
        return bytes == null ? null : new URL("jrt", "", -1, "/".concat(name), new LibraryFile(bytes));
    }

    static InputStream findResourceAsStream(String module, String name) {
        byte[] bytes = Native.libraryFile(name);
        return bytes == null ? null : new ByteArrayInputStream(bytes);
    }
}

final class LibraryFile extends URLStreamHandler {
    private final byte[] bytes;

    LibraryFile(byte[] bytes) {
        this.bytes = bytes;
    }

    @Override
    protected URLConnection openConnection(URL url) {
        return new URLConnection(url) {
            @Override
            public void connect() {}

            @Override
            public InputStream getInputStream() {
                return new ByteArrayInputStream(bytes);
            }
        };
    }
}
