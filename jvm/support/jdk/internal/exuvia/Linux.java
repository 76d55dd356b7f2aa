package jdk.internal.exuvia;

import static java.nio.charset.StandardCharsets.UTF_8;
import static jdk.internal.exuvia.Native.ELEMENTS;

import java.io.FileDescriptor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import jdk.internal.access.SharedSecrets;

/** The system calls of Linux on x86-64. A call gives its result, or the negated error number. */
public final class Linux {
    public static final int READ = 0, WRITE = 1, CLOSE = 3, FSTAT = 5, LSEEK = 8, MMAP = 9, MUNMAP = 11, IOCTL = 16,
            PREAD = 17, PWRITE = 18, READV = 19, WRITEV = 20, MSYNC = 26, DUP = 32, GETPID = 39, FCNTL = 72, FSYNC = 74,
            FTRUNCATE = 77, GETCWD = 79, FCHMOD = 91, FCHOWN = 93, GETUID = 102, GETGID = 104, GETEUID = 107,
            GETEGID = 108, STATFS = 137, FSETXATTR = 190, FGETXATTR = 193, FLISTXATTR = 196, FREMOVEXATTR = 199,
            GETDENTS = 217, OPENAT = 257, MKDIRAT = 258, MKNODAT = 259, FCHOWNAT = 260, FSTATAT = 262, UNLINKAT = 263,
            RENAMEAT = 264, LINKAT = 265, SYMLINKAT = 266, READLINKAT = 267, FCHMODAT = 268, FACCESSAT = 269,
            UTIMENSAT = 280;

    public static final int AT_CWD = -100, AT_NOFOLLOW = 0x100, AT_REMOVEDIR = 0x200;
    public static final int O_WRONLY = 01, O_RDWR = 02, O_CREAT = 0100, O_EXCL = 0200, O_TRUNC = 01000,
            O_APPEND = 02000, O_DSYNC = 010000, O_DIRECTORY = 0200000, O_SYNC = 04010000;
    public static final int SEEK_SET = 0, SEEK_CUR = 1;
    public static final int EINTR = 4, EAGAIN = 11, EACCES = 13, EEXIST = 17, EISDIR = 21;
    public static final int S_IFDIR = 040000, S_IFREG = 0100000, S_IFLNK = 0120000;

    /** The offsets in a struct stat. A time is seconds and then nanoseconds. */
    public static final int ST_DEV = 0, ST_INO = 8, ST_NLINK = 16, ST_MODE = 24, ST_UID = 28, ST_GID = 32, ST_RDEV = 40,
            ST_SIZE = 48, ST_ATIME = 72, ST_MTIME = 88, ST_CTIME = 104;

    /** The offsets in a struct statfs. The counts of free and of usable blocks follow the total. */
    public static final int F_BLOCK_SIZE = 8, F_BLOCKS = 16;

    public static final int SCRATCH_SIZE = 4096;
    /** Memory for the arguments and results of one call. */
    public static final long SCRATCH = Native.reallocate(0, SCRATCH_SIZE);

    private Linux() {}

    public static long call(int number, long a, long b, long c, long d) {
        return call(number, a, null, b, c, d, 0);
    }

    /** The second argument is a place. */
    public static long call(int number, long a, Object base, long b, long c, long d, long e) {
        while (true) {
            long result = Native.systemCall(number, a, base, b, c, d, e, 0);
            if (result != -EINTR) return result;
        }
    }

    /** Makes a call whose first two arguments are a directory and a path. */
    public static long onPath(int number, String path, long c, long d) {
        return call(number, AT_CWD, cString(path), ELEMENTS, c, d, 0);
    }

    public static long check(long result) throws IOException {
        if (result < 0) throw new IOException(Native.errorText((int) -result));
        return result;
    }

    public static int fdOf(FileDescriptor file) throws IOException {
        int fd = SharedSecrets.getJavaIOFileDescriptorAccess().get(file);
        if (fd == -1) throw new IOException("Stream Closed");
        return fd;
    }

    /** Leaves the file's struct stat in the scratch memory. */
    public static void stat(FileDescriptor file) throws IOException {
        check(call(FSTAT, fdOf(file), SCRATCH, 0, 0));
    }

    public static long size(FileDescriptor file) throws IOException {
        stat(file);
        return longAt(ST_SIZE);
    }

    public static long seek(FileDescriptor file, long offset, int whence) throws IOException {
        return check(call(LSEEK, fdOf(file), offset, whence, 0));
    }

    /** How many bytes can be read without waiting. */
    public static int available(FileDescriptor file) throws IOException {
        final int FIONREAD = 0x541B;
        stat(file);
        if (fileType() == S_IFREG) return Math.clamp(longAt(ST_SIZE) - seek(file, 0, SEEK_CUR), 0, Integer.MAX_VALUE);
        return call(IOCTL, fdOf(file), FIONREAD, SCRATCH, 0) < 0 ? 0 : intAt(0);
    }

    /** That of the struct stat in the scratch memory. */
    public static int fileType() {
        return intAt(ST_MODE) & 0170000;
    }

    public static int intAt(int offset) {
        return (int) Native.load(null, SCRATCH + offset, 4);
    }

    public static long longAt(int offset) {
        return Native.load(null, SCRATCH + offset, 8);
    }

    /** Puts words in the scratch memory, and gives its address. */
    public static long scratchOf(long... words) {
        Native.copy(words, ELEMENTS, null, SCRATCH, 8L * words.length);
        return SCRATCH;
    }

    /** The C string at an offset from the scratch memory. */
    public static byte[] stringAt(long offset) {
        int length = 0;
        while (Native.load(null, SCRATCH + offset + length, 1) != 0) length++;
        return bytesAt(offset, length);
    }

    public static byte[] bytesAt(long offset, int length) {
        byte[] bytes = new byte[length];
        Native.copy(null, SCRATCH + offset, bytes, ELEMENTS, length);
        return bytes;
    }

    public static byte[] cString(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return Arrays.copyOf(bytes, bytes.length + 1);
    }

    /** The names in an open directory, "." and ".." among them. */
    public static List<byte[]> names(int directory) throws IOException {
        final int LENGTH = 16, NAME = 19;
        List<byte[]> names = new ArrayList<>();
        for (long size; (size = check(call(GETDENTS, directory, SCRATCH, SCRATCH_SIZE, 0))) > 0; ) {
            for (int at = 0; at < size; at += intAt(at + LENGTH) & 0xFFFF) names.add(stringAt(at + NAME));
        }
        return names;
    }
}
