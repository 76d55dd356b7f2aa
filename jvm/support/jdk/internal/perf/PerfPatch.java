package jdk.internal.perf;

import java.nio.ByteBuffer;

final class PerfPatch {
    /** No tool can attach, so a counter is only memory. */
    ByteBuffer createLong(String name, int variability, int units, long value) {
        return ByteBuffer.allocate(Long.BYTES);
    }
}
