package sun.nio.ch;

import static jdk.internal.exuvia.Linux.*;

import java.io.FileDescriptor;
import java.io.IOException;
import jdk.internal.access.SharedSecrets;
import jdk.internal.exuvia.Native;

/** The natives of file channels. */
final class UnixFileDispatcherImplPatch {
    static final int SET_LOCK = 6, WAIT_FOR_LOCK = 7, READ_LOCK = 0, WRITE_LOCK = 1, UNLOCK = 2;
    static final int MAP_READ_ONLY = 0, MAP_PRIVATE = 2;

    static int read0(FileDescriptor file, long to, int size) throws IOException {
        return (int) Transfers.read(READ, file, to, size, 0);
    }

    static int pread0(FileDescriptor file, long to, int size, long position) throws IOException {
        return (int) Transfers.read(PREAD, file, to, size, position);
    }

    static long readv0(FileDescriptor file, long vector, int count) throws IOException {
        return Transfers.read(READV, file, vector, count, 0);
    }

    static int write0(FileDescriptor file, long from, int size) throws IOException {
        return (int) Transfers.run(WRITE, file, from, size, 0);
    }

    static int pwrite0(FileDescriptor file, long from, int size, long position) throws IOException {
        return (int) Transfers.run(PWRITE, file, from, size, position);
    }

    static long writev0(FileDescriptor file, long vector, int count) throws IOException {
        return Transfers.run(WRITEV, file, vector, count, 0);
    }

    static int force0(FileDescriptor file, boolean all) throws IOException {
        return (int) Transfers.run(FSYNC, file, 0, 0, 0);
    }

    static long size0(FileDescriptor file) throws IOException { return size(file); }
    static int available0(FileDescriptor file) throws IOException { return available(file); }
    static void closeIntFD(int fd) throws IOException { check(call(CLOSE, fd, 0, 0, 0)); }
    static long allocationGranularity0() { return 4096; }
    static int unmap0(long address, long size) { return (int) call(MUNMAP, address, size, 0, 0); }

    static int truncate0(FileDescriptor file, long size) throws IOException {
        return (int) Transfers.run(FTRUNCATE, file, size, 0, 0);
    }

    static long seek0(FileDescriptor file, long position) throws IOException {
        return position < 0 ? seek(file, 0, SEEK_CUR) : seek(file, position, SEEK_SET);
    }

    static boolean isOther0(FileDescriptor file) throws IOException {
        stat(file);
        return fileType() != S_IFREG && fileType() != S_IFDIR && fileType() != S_IFLNK;
    }

    static int lock0(FileDescriptor file, boolean waits, long start, long size, boolean isShared) throws IOException {
        long result = Transfers.lock(file, waits ? WAIT_FOR_LOCK : SET_LOCK, isShared ? READ_LOCK : WRITE_LOCK, start,
                size);
        return result == -EAGAIN || result == -EACCES ? FileDispatcher.NO_LOCK : (int) check(result);
    }

    static void release0(FileDescriptor file, long start, long size) throws IOException {
        check(Transfers.lock(file, SET_LOCK, UNLOCK, start, size));
    }

    static long map0(FileDescriptor file, int mode, long position, long size, boolean isSync) throws IOException {
        final int READABLE = 1, WRITABLE = 2, SHARED = 1, PRIVATE = 2;
        if (isSync) throw Native.unsupported("synchronous mappings");
        int protection = mode == MAP_READ_ONLY ? READABLE : READABLE | WRITABLE;
        int sharing = mode == MAP_PRIVATE ? PRIVATE : SHARED;
        return check(Native.systemCall(MMAP, 0, null, size, protection, sharing, fdOf(file), position));
    }
}

/** The library then copies through a buffer. */
final class FileDispatcherImplPatch {
    static long transferTo0(FileDescriptor from, long position, long size, FileDescriptor to, boolean appends) {
        return IOStatus.UNSUPPORTED;
    }

    static long transferFrom0(FileDescriptor from, FileDescriptor to, long position, long size, boolean appends) {
        return IOStatus.UNSUPPORTED;
    }
}

final class IOUtilPatch {
    static int fdVal(FileDescriptor file) { return SharedSecrets.getJavaIOFileDescriptorAccess().get(file); }
    static void setfdVal(FileDescriptor file, int fd) { SharedSecrets.getJavaIOFileDescriptorAccess().set(file, fd); }
    static int iovMax() { return 1024; }
    static long writevMax() { return Integer.MAX_VALUE; }
}

final class NativeThreadPatch {
    static long current0() { return call(GETPID, 0, 0, 0, 0); }
}

final class FileKeyPatch {
    static void init(FileDescriptor file, long[] key) throws IOException {
        stat(file);
        key[0] = longAt(ST_DEV);
        key[1] = longAt(ST_INO);
    }
}

final class Transfers {
    static long run(int number, FileDescriptor file, long b, long c, long d) throws IOException {
        return check(call(number, fdOf(file), b, c, d));
    }

    static long read(int number, FileDescriptor file, long to, int size, long position) throws IOException {
        long count = run(number, file, to, size, position);
        return count == 0 ? IOStatus.EOF : count;
    }

    static long lock(FileDescriptor file, int command, int type, long start, long size) throws IOException {
        return call(FCNTL, fdOf(file), command, scratchOf(type, start, size == Long.MAX_VALUE ? 0 : size, 0), 0);
    }
}
