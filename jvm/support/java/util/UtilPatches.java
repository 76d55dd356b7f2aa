package java.util;

import static java.nio.charset.StandardCharsets.UTF_8;

import jdk.internal.exuvia.Linux;
import jdk.internal.exuvia.Native;
import jdk.internal.module.ServicesCatalog.ServiceProvider;

final class ServiceLoader$ModuleServicesLookupIteratorPatch {
    ServiceLoader<?> this$0;

    /** All the JDK's modules belong to the boot loader. */
    Iterator<ServiceProvider> iteratorFor(ClassLoader loader) {
        List<ServiceProvider> providers = new ArrayList<>();
        if (loader == null) {
            for (String name : Native.providers(((ServiceLoaderPatch) (Object) this$0).serviceName.replace('.', '/'))) {
                providers.add(new ServiceProvider(Object.class.getModule(), name.replace('/', '.')));
            }
        }
        return providers.iterator();
    }
}

final class ServiceLoaderPatch {
    String serviceName;
}

final class TimeZonePatch {
    static String getSystemTimeZoneID(String javaHome) {
        String zone = System.getenv("TZ");
        if (zone == null || zone.isEmpty()) {
            long length = Linux.onPath(Linux.READLINKAT, "/etc/localtime", Linux.SCRATCH, Linux.SCRATCH_SIZE);
            if (length < 0) return null;
            zone = new String(Linux.bytesAt(0, (int) length), UTF_8);
        }
        return zone.replaceFirst("^:?(.*zoneinfo/)?(posix/)?", "");
    }

    static String getSystemGMTOffsetID() { return null; }
}
