package java.io;

import static jdk.internal.exuvia.Linux.*;

import jdk.internal.exuvia.Native;

/** The natives of the file streams. */
final class Descriptors {
    static void open(FileDescriptor file, String path, int flags) throws FileNotFoundException {
        long fd = onPath(OPENAT, path, flags, 0666);
        if (fd >= 0 && call(FSTAT, fd, SCRATCH, 0, 0) == 0 && fileType() == S_IFDIR) {
            call(CLOSE, fd, 0, 0, 0);
            fd = -EISDIR;
        }
        if (fd < 0) throw new FileNotFoundException(path + " (" + Native.errorText((int) -fd) + ")");
        FileDescriptorPatch fields = (FileDescriptorPatch) (Object) file;
        fields.fd = (int) fd;
        fields.append = (flags & O_APPEND) != 0;
    }

    static int read(FileDescriptor file) throws IOException {
        byte[] one = new byte[1];
        return read(file, one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    static int read(FileDescriptor file, byte[] bytes, int start, int length) throws IOException {
        checkRange(bytes, start, length);
        if (length == 0) return 0;
        int count = (int) check(call(READ, fdOf(file), bytes, Native.ELEMENTS + start, length, 0, 0));
        return count == 0 ? -1 : count;
    }

    static void write(FileDescriptor file, byte[] bytes, int start, int length) throws IOException {
        checkRange(bytes, start, length);
        int fd = ((FileDescriptorPatch) (Object) file).fd;
        if (fd == 1 || fd == 2) {
            check(Native.write(fd, bytes, start, length));
            return;
        }
        for (int done = 0; done < length; ) {
            done += (int) check(call(WRITE, fdOf(file), bytes, Native.ELEMENTS + start + done, length - done, 0, 0));
        }
    }

    private static void checkRange(byte[] bytes, int start, int length) {
        if ((start | length) < 0 || length > bytes.length - start) throw new IndexOutOfBoundsException();
    }
}

final class FileDescriptorPatch {
    int fd;
    boolean append;

    static long getHandle(int fd) { return -1; }

    /** Only a channel on a standard stream would ask, and the system appends for it all the same. */
    static boolean getAppend(int fd) { return false; }

    void sync0() throws SyncFailedException {
        if (call(FSYNC, fd, 0, 0, 0) < 0) throw new SyncFailedException("sync failed");
    }

    /** The standard streams stay open, so that no other file takes their numbers. */
    void close0() throws IOException {
        int open = fd;
        fd = -1;
        if (open > 2) check(call(CLOSE, open, 0, 0, 0));
    }
}

final class FileCleanablePatch {
    static void cleanupClose0(int fd, long handle) throws IOException {
        if (fd != -1) check(call(CLOSE, fd, 0, 0, 0));
    }
}

final class FileInputStreamPatch {
    FileDescriptor fd;

    void open0(String path) throws IOException { Descriptors.open(fd, path, 0); }
    int read0() throws IOException { return Descriptors.read(fd); }
    int readBytes(byte[] bytes, int at, int n) throws IOException { return Descriptors.read(fd, bytes, at, n); }
    long length0() throws IOException { return size(fd); }
    long position0() throws IOException { return seek(fd, 0, SEEK_CUR); }
    long skip0(long count) throws IOException { return -position0() + seek(fd, count, SEEK_CUR); }
    int available0() throws IOException { return available(fd); }

    boolean isRegularFile0(FileDescriptor file) {
        return call(FSTAT, ((FileDescriptorPatch) (Object) file).fd, SCRATCH, 0, 0) == 0 && fileType() == S_IFREG;
    }
}

final class FileOutputStreamPatch {
    FileDescriptor fd;

    void open0(String path, boolean appends) throws IOException {
        Descriptors.open(fd, path, O_WRONLY | O_CREAT | (appends ? O_APPEND : O_TRUNC));
    }

    void write(int value, boolean appends) throws IOException {
        Descriptors.write(fd, new byte[] {(byte) value}, 0, 1);
    }

    void writeBytes(byte[] bytes, int at, int n, boolean appends) throws IOException {
        Descriptors.write(fd, bytes, at, n);
    }
}

final class RandomAccessFilePatch {
    static final int WRITES = 2, SYNCS = 4, SYNCS_DATA = 8;

    FileDescriptor fd;

    void open0(String path, int mode) throws IOException {
        int sync = (mode & SYNCS) != 0 ? O_SYNC : (mode & SYNCS_DATA) != 0 ? O_DSYNC : 0;
        Descriptors.open(fd, path, (mode & WRITES) != 0 ? O_RDWR | O_CREAT | sync : 0);
    }

    int read0() throws IOException { return Descriptors.read(fd); }
    int readBytes0(byte[] bytes, int at, int n) throws IOException { return Descriptors.read(fd, bytes, at, n); }
    void write0(int value) throws IOException { Descriptors.write(fd, new byte[] {(byte) value}, 0, 1); }
    void writeBytes0(byte[] bytes, int at, int n) throws IOException { Descriptors.write(fd, bytes, at, n); }
    long getFilePointer() throws IOException { return seek(fd, 0, SEEK_CUR); }
    void seek0(long position) throws IOException { seek(fd, position, SEEK_SET); }
    long length0() throws IOException { return size(fd); }

    void setLength0(long length) throws IOException {
        check(call(FTRUNCATE, fdOf(fd), length, 0, 0));
        if (getFilePointer() > length) seek0(length);
    }
}
