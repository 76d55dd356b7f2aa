package jdk.internal.loader;

import java.net.URL;
import java.util.jar.Manifest;

public final class BuiltinClassLoaderPatch {
    public native Package defineOrCheckPackage(String name, Manifest manifest, URL location);
}
