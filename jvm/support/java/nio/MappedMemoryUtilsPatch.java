package java.nio;

import java.io.FileDescriptor;
import java.io.IOException;
import jdk.internal.exuvia.Linux;

final class MappedMemoryUtilsPatch {
    static void force0(FileDescriptor file, long address, long length) throws IOException {
        final int AND_WAIT = 4;
        Linux.check(Linux.call(Linux.MSYNC, address, length, AND_WAIT, 0));
    }
}
