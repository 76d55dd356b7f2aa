package jdk.internal.exuvia;

import java.io.OutputStream;
import java.util.Objects;

/** Standard output or standard error. */
public final class StandardStream extends OutputStream {
    private final int fd;

    public StandardStream(int fd) {
        this.fd = fd;
    }

    @Override
    public void write(int b) {
        Native.write(fd, new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        Native.write(fd, bytes, offset, length);
    }

    @Override
    public void flush() {
        Native.flush(fd);
    }
}
