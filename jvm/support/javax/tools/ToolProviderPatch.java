package javax.tools;

import jdk.internal.exuvia.Native;

final class ToolProviderPatch {
    /** The library would ask each provider for the name of its module. */
    static Object getSystemTool(Class<?> service, String module, String name) throws ReflectiveOperationException {
        try {
            return Native.forName(name, true).getConstructor().newInstance();
        } catch (ClassNotFoundException _) {
            return null;
        }
    }
}
