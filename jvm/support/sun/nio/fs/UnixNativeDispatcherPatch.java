package sun.nio.fs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static jdk.internal.exuvia.Linux.*;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import jdk.internal.exuvia.Native;

/** The natives of java.nio.file. A path is the address of a C string, and a directory stream is its descriptor. */
final class UnixNativeDispatcherPatch {
    static final int HAS_OPENAT = 2, HAS_XATTR = 8;

    static int init() { return HAS_OPENAT | HAS_XATTR; }
    static byte[] strerror(int number) { return Native.errorText(number).getBytes(UTF_8); }

    static int open0(long path, int flags, int mode) throws UnixException { return openat0(AT_CWD, path, flags, mode); }

    static int openat0(int at, long path, int flags, int mode) throws UnixException {
        return Unix.run(OPENAT, at, path, flags, mode);
    }

    static int dup(int fd) throws UnixException { return Unix.run(DUP, fd, 0, 0, 0); }
    static void close0(int fd) throws UnixException { Unix.run(CLOSE, fd, 0, 0, 0); }
    static int read0(int fd, long buffer, int size) throws UnixException { return Unix.run(READ, fd, buffer, size, 0); }

    static int write0(int fd, long buffer, int size) throws UnixException {
        return Unix.run(WRITE, fd, buffer, size, 0);
    }

    static int access0(long path, int mode) { return (int) -call(FACCESSAT, AT_CWD, path, mode, 0); }

    static void mkdir0(long path, int mode) throws UnixException { Unix.run(MKDIRAT, AT_CWD, path, mode, 0); }
    static void rmdir0(long path) throws UnixException { unlinkat0(AT_CWD, path, AT_REMOVEDIR); }
    static void unlink0(long path) throws UnixException { unlinkat0(AT_CWD, path, 0); }
    static void unlinkat0(int at, long path, int flags) throws UnixException { Unix.run(UNLINKAT, at, path, flags, 0); }
    static void link0(long from, long to) throws UnixException { Unix.run(LINKAT, AT_CWD, from, AT_CWD, to); }
    static void symlink0(long target, long link) throws UnixException { Unix.run(SYMLINKAT, target, AT_CWD, link, 0); }
    static void rename0(long from, long to) throws UnixException { renameat0(AT_CWD, from, AT_CWD, to); }

    static void renameat0(int fromAt, long from, int toAt, long to) throws UnixException {
        Unix.run(RENAMEAT, fromAt, from, toAt, to);
    }

    static byte[] getcwd() throws UnixException {
        Unix.run(GETCWD, SCRATCH, SCRATCH_SIZE, 0, 0);
        return stringAt(0);
    }

    static byte[] readlink0(long path) throws UnixException {
        return bytesAt(0, Unix.run(READLINKAT, AT_CWD, path, SCRATCH, SCRATCH_SIZE));
    }

    static byte[] realpath0(long path) throws UnixException {
        Unix.checked(Native.realPath(null, path, SCRATCH));
        return stringAt(0);
    }

    static int stat0(long path, UnixFileAttributes into) { return fstatat0(AT_CWD, path, 0, into); }

    static void lstat0(long path, UnixFileAttributes into) throws UnixException {
        Unix.checked(-fstatat0(AT_CWD, path, AT_NOFOLLOW, into));
    }

    static void fstat0(int fd, UnixFileAttributes into) throws UnixException {
        Unix.run(FSTAT, fd, SCRATCH, 0, 0);
        Unix.fill(into);
    }

    static int fstatat0(int at, long path, int flags, UnixFileAttributes into) {
        int error = (int) -call(FSTATAT, at, path, SCRATCH, flags);
        if (error == 0) Unix.fill(into);
        return error;
    }

    static void statvfs0(long path, UnixFileStoreAttributes attributes) throws UnixException {
        Unix.run(STATFS, path, SCRATCH, 0, 0);
        var into = (UnixFileStoreAttributesPatch) (Object) attributes;
        into.f_frsize = longAt(F_BLOCK_SIZE);
        into.f_blocks = longAt(F_BLOCKS);
        into.f_bfree = longAt(F_BLOCKS + 8);
        into.f_bavail = longAt(F_BLOCKS + 16);
    }

    static void chmod0(long path, int mode) throws UnixException { Unix.run(FCHMODAT, AT_CWD, path, mode, 0); }
    static void fchmod0(int fd, int mode) throws UnixException { Unix.run(FCHMOD, fd, mode, 0, 0); }

    /** The library passes no flags, since init does not offer them. */
    static void fchmodat0(int at, long path, int mode, int flags) throws UnixException {
        Unix.run(FCHMODAT, at, path, mode, 0);
    }

    static void mknod0(long path, int mode, long device) throws UnixException {
        Unix.run(MKNODAT, AT_CWD, path, mode, device);
    }

    static int flistxattr(int fd, long list, int size) throws UnixException {
        return Unix.run(FLISTXATTR, fd, list, size, 0);
    }

    static int fgetxattr0(int fd, long name, long value, int size) throws UnixException {
        return Unix.run(FGETXATTR, fd, name, value, size);
    }

    static void fsetxattr0(int fd, long name, long value, int size) throws UnixException {
        Unix.run(FSETXATTR, fd, name, value, size);
    }

    static void fremovexattr0(int fd, long name) throws UnixException { Unix.run(FREMOVEXATTR, fd, name, 0, 0); }

    static void chown0(long path, int user, int group) throws UnixException {
        Unix.run(FCHOWNAT, AT_CWD, path, user, group);
    }

    static void fchown0(int fd, int user, int group) throws UnixException { Unix.run(FCHOWN, fd, user, group, 0); }

    static void lchown0(long path, int user, int group) throws UnixException {
        Unix.checked(call(FCHOWNAT, AT_CWD, null, path, user, group, AT_NOFOLLOW));
    }

    static void futimens0(int fd, long accessed, long modified) throws UnixException {
        utimensat0(fd, 0, accessed, modified, 0);
    }

    static void utimensat0(int at, long path, long accessed, long modified, int flags) throws UnixException {
        final long SECOND = 1_000_000_000;
        long times = scratchOf(Math.floorDiv(accessed, SECOND), Math.floorMod(accessed, SECOND),
                Math.floorDiv(modified, SECOND), Math.floorMod(modified, SECOND));
        Unix.run(UTIMENSAT, at, path, times, flags);
    }

    static long opendir0(long path) throws UnixException { return fdopendir(open0(path, O_DIRECTORY, 0)); }

    static long fdopendir(int fd) throws UnixException {
        try {
            Unix.DIRECTORIES.put((long) fd, names(fd).iterator());
            return fd;
        } catch (IOException cause) {
            throw new UnixException(cause.getMessage());
        }
    }

    static byte[] readdir0(long stream) {
        Iterator<byte[]> names = Unix.DIRECTORIES.get(stream);
        return names.hasNext() ? names.next() : null;
    }

    static void closedir(long stream) throws UnixException {
        Unix.DIRECTORIES.remove(stream);
        close0((int) stream);
    }

    static byte[] getpwuid(int id) throws UnixException { return Unix.nameOf("/etc/passwd", id); }
    static byte[] getgrgid(int id) throws UnixException { return Unix.nameOf("/etc/group", id); }
    static int getpwnam0(long name) { return Unix.idOf("/etc/passwd", name); }
    static int getgrnam0(long name) { return Unix.idOf("/etc/group", name); }
}

final class LinuxFileSystemPatch {
    List<UnixMountEntry> getMountEntries(String table) {
        List<UnixMountEntry> entries = new ArrayList<>();
        try {
            for (String line : Files.readAllLines(Path.of(table), ISO_8859_1)) {
                List<byte[]> columns = new ArrayList<>();
                // A space in a column is an octal escape.
                for (String column : line.split(" ")) columns.add(column.translateEscapes().getBytes(ISO_8859_1));
                var entry = new UnixMountEntryPatch();
                entry.name = columns.get(0);
                entry.dir = columns.get(1);
                entry.fstype = columns.get(2);
                entry.opts = columns.get(3);
                entries.add((UnixMountEntry) (Object) entry);
            }
        } catch (IOException _) {
            // The library takes a table that cannot be read for an empty one.
        }
        return entries;
    }
}

final class UnixMountEntryPatch {
    byte[] name, dir, fstype, opts;
}

final class LinuxNativeDispatcherPatch {
    static int directCopy0(int to, int from, long cancellation) { return sun.nio.ch.IOStatus.UNSUPPORTED; }

    /** It is only advice. */
    static int posix_fadvise(int fd, long offset, long length, int advice) { return 0; }
}

final class UnixFileSystemPatch {
    static void bufferedCopy0(int to, int from, long buffer, int size, long cancellation) throws UnixException {
        for (int count; (count = Unix.run(READ, from, buffer, size, 0)) > 0; ) {
            for (int done = 0; done < count; ) done += Unix.run(WRITE, to, buffer + done, count - done, 0);
        }
    }
}

final class UnixFileAttributesPatch {
    int st_mode, st_nlink, st_uid, st_gid;
    long st_ino, st_dev, st_rdev, st_size;
    long st_atime_sec, st_atime_nsec, st_mtime_sec, st_mtime_nsec, st_ctime_sec, st_ctime_nsec;
}

final class UnixFileStoreAttributesPatch {
    long f_frsize, f_blocks, f_bfree, f_bavail;
}

final class Unix {
    static final Map<Long, Iterator<byte[]>> DIRECTORIES = new HashMap<>();

    static int run(int number, long a, long b, long c, long d) throws UnixException {
        return checked(call(number, a, b, c, d));
    }

    static int checked(long result) throws UnixException {
        if (result < 0) throw new UnixException((int) -result);
        return (int) result;
    }

    static byte[] nameOf(String accounts, int id) throws UnixException {
        String[] columns = Native.account(accounts, 2, Integer.toUnsignedString(id));
        if (columns == null) throw new UnixException(UnixConstants.ENOENT);
        return columns[0].getBytes(UTF_8);
    }

    /** The name is a C string. Gives -1 if there is no such account. */
    static int idOf(String accounts, long name) {
        String[] columns = Native.account(accounts, 0, new String(stringAt(name - SCRATCH), UTF_8));
        return columns == null ? -1 : Integer.parseUnsignedInt(columns[2]);
    }

    /** Copies the struct stat in the scratch memory. */
    static void fill(Object attributes) {
        var into = (UnixFileAttributesPatch) attributes;
        into.st_mode = intAt(ST_MODE);
        into.st_nlink = intAt(ST_NLINK);
        into.st_uid = intAt(ST_UID);
        into.st_gid = intAt(ST_GID);
        into.st_ino = longAt(ST_INO);
        into.st_dev = longAt(ST_DEV);
        into.st_rdev = longAt(ST_RDEV);
        into.st_size = longAt(ST_SIZE);
        into.st_atime_sec = longAt(ST_ATIME);
        into.st_atime_nsec = longAt(ST_ATIME + 8);
        into.st_mtime_sec = longAt(ST_MTIME);
        into.st_mtime_nsec = longAt(ST_MTIME + 8);
        into.st_ctime_sec = longAt(ST_CTIME);
        into.st_ctime_nsec = longAt(ST_CTIME + 8);
    }
}
