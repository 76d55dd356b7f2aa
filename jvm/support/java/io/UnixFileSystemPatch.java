package java.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static jdk.internal.exuvia.Linux.*;

import java.util.ArrayList;
import java.util.List;
import jdk.internal.exuvia.Native;

/** The natives of File. Its access bits are those of the system. */
final class UnixFileSystemPatch {
    /** What does not exist is only made tidy. */
    String canonicalize0(String path) {
        if (Native.realPath(cString(path), Native.ELEMENTS, SCRATCH) == 0) return new String(stringAt(0), UTF_8);
        File file = new File(path);
        if (file.getParent() == null) return path;
        File parent = new File(canonicalize0(file.getParent()));
        if (file.getName().equals("..")) return parent.getParent() == null ? "/" : parent.getParent();
        return (file.getName().equals(".") ? parent : new File(parent, file.getName())).getPath();
    }

    int getBooleanAttributes0(File file) {
        if (!Status.read(file)) return 0;
        int type = fileType();
        return FileSystem.BA_EXISTS | (type == S_IFREG ? FileSystem.BA_REGULAR
                : type == S_IFDIR ? FileSystem.BA_DIRECTORY : 0);
    }

    boolean checkAccess0(File file, int access) { return onPath(FACCESSAT, file.getPath(), access, 0) == 0; }
    long getLength0(File file) { return Status.read(file) ? longAt(ST_SIZE) : 0; }
    boolean createDirectory0(File file) { return onPath(MKDIRAT, file.getPath(), 0777, 0) == 0; }
    boolean setReadOnly0(File file) { return setPermission0(file, FileSystem.ACCESS_WRITE, false, false); }
    long getNameMax0(String path) { return 255; }

    long getLastModifiedTime0(File file) {
        return Status.read(file) ? longAt(ST_MTIME) * 1000 + longAt(ST_MTIME + 8) / 1_000_000 : 0;
    }

    boolean setLastModifiedTime0(File file, long millis) {
        final long UNCHANGED = (1 << 30) - 2;
        return onPath(UTIMENSAT, file.getPath(), scratchOf(0, UNCHANGED, millis / 1000, millis % 1000 * 1_000_000),
                0) == 0;
    }

    boolean setPermission0(File file, int access, boolean enables, boolean isOwnerOnly) {
        int bits = access * (isOwnerOnly ? 0100 : 0111);
        return Status.read(file)
                && onPath(FCHMODAT, file.getPath(), enables ? intAt(ST_MODE) | bits : intAt(ST_MODE) & ~bits, 0) == 0;
    }

    boolean createFileExclusively0(String path) throws IOException {
        long fd = onPath(OPENAT, path, O_RDWR | O_CREAT | O_EXCL, 0666);
        return fd != -EEXIST && call(CLOSE, check(fd), 0, 0, 0) == 0;
    }

    boolean delete0(File file) {
        return onPath(UNLINKAT, file.getPath(), 0, 0) == 0 || onPath(UNLINKAT, file.getPath(), AT_REMOVEDIR, 0) == 0;
    }

    boolean rename0(File from, File to) {
        byte[] target = cString(to.getPath());
        if (target.length > SCRATCH_SIZE) return false;
        Native.copy(target, Native.ELEMENTS, null, SCRATCH, target.length);
        return onPath(RENAMEAT, from.getPath(), AT_CWD, SCRATCH) == 0;
    }

    String[] list0(File directory) {
        int fd = (int) onPath(OPENAT, directory.getPath(), O_DIRECTORY, 0);
        if (fd < 0) return null;
        try {
            List<String> found = new ArrayList<>();
            for (byte[] name : names(fd)) found.add(new String(name, UTF_8));
            found.removeAll(List.of(".", ".."));
            return found.toArray(new String[0]);
        } catch (IOException _) {
            return null;
        } finally {
            call(CLOSE, fd, 0, 0, 0);
        }
    }

    /** The kinds are in the order of the system's counts. */
    long getSpace0(File file, int kind) {
        byte[] path = cString(file.getPath());
        if (path.length > SCRATCH_SIZE) return 0;
        Native.copy(path, Native.ELEMENTS, null, SCRATCH, path.length);
        return call(STATFS, SCRATCH, SCRATCH, 0, 0) == 0 ? longAt(F_BLOCK_SIZE) * longAt(F_BLOCKS + 8 * kind) : 0;
    }
}

final class Status {
    static boolean read(File file) {
        return onPath(FSTATAT, file.getPath(), SCRATCH, 0) == 0;
    }
}
