package jdk.internal.util;

import java.util.HashMap;
import java.util.Map;
import jdk.internal.exuvia.Native;

final class SystemPropsPatch {
    static Map<String, String> initProperties() {
        String[] pairs = Native.properties();
        Map<String, String> properties = new HashMap<>(128);
        for (int i = 0; i < pairs.length; i += 2) properties.put(pairs[i], pairs[i + 1]);
        return properties;
    }
}

final class ArraysSupportPatch {
    static int vectorizedMismatch(Object a, long aOffset, Object b, long bOffset, int length, int log2Scale) {
        // Comparing a few dozen bytes takes less time than calling a native.
        if (length <= 64 && log2Scale == 0 && a instanceof byte[] left && b instanceof byte[] right) {
            int leftStart = (int) (aOffset - Native.ELEMENTS), rightStart = (int) (bOffset - Native.ELEMENTS);
            for (int i = 0; i < length; i++) {
                if (left[leftStart + i] != right[rightStart + i]) return i;
            }
            return -1;
        }
        return (int) (Native.mismatch(a, aOffset, b, bOffset, (long) length << log2Scale) >> log2Scale);
    }
}
