package java.io;

/** Prints text as UTF-8, and records I/O errors instead of throwing them. */
public class PrintStream extends OutputStream implements Appendable {
    private final OutputStream out;
    private final boolean autoFlush;
    private boolean closed;
    private boolean failed;
    /** A high surrogate that ended the last text and waits for its other half, or 0. */
    private char pending;

    public PrintStream(OutputStream out) {
        this(out, false);
    }

    public PrintStream(OutputStream out, boolean autoFlush) {
        if (out == null) throw new NullPointerException("Null output stream");
        this.out = out;
        this.autoFlush = autoFlush;
    }

    public void print(boolean value) { text(String.valueOf(value)); }

    public void print(char value) { text(String.valueOf(value)); }

    public void print(int value) { text(String.valueOf(value)); }

    public void print(long value) { text(String.valueOf(value)); }

    public void print(float value) { text(String.valueOf(value)); }

    public void print(double value) { text(String.valueOf(value)); }

    public void print(char[] value) { text(String.valueOf(value)); }

    public void print(String value) { text(value); }

    public void print(Object value) { text(String.valueOf(value)); }

    public void println() { text("\n"); }

    public void println(boolean value) { line(String.valueOf(value)); }

    public void println(char value) { line(String.valueOf(value)); }

    public void println(int value) { line(String.valueOf(value)); }

    public void println(long value) { line(String.valueOf(value)); }

    public void println(float value) { line(String.valueOf(value)); }

    public void println(double value) { line(String.valueOf(value)); }

    public void println(char[] value) { line(String.valueOf(value)); }

    public void println(String value) { line(value); }

    public void println(Object value) { line(String.valueOf(value)); }

    public PrintStream printf(String format, Object... arguments) {
        return format(format, arguments);
    }

    public PrintStream format(String format, Object... arguments) {
        text(String.format(format, arguments));
        return this;
    }

    @Override
    public PrintStream append(CharSequence text) {
        print(String.valueOf(text));
        return this;
    }

    @Override
    public PrintStream append(CharSequence text, int from, int to) {
        return append((text == null ? "null" : text).subSequence(from, to));
    }

    @Override
    public PrintStream append(char c) {
        print(c);
        return this;
    }

    @Override
    public void write(int b) {
        writeBytes(new byte[] {(byte) b});
    }

    public void writeBytes(byte[] bytes) {
        write(bytes, 0, bytes.length);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        try {
            open().write(bytes, offset, length);
            if (autoFlush) out.flush();
        } catch (IOException e) {
            failed = true;
        }
    }

    @Override
    public void flush() {
        try {
            open().flush();
        } catch (IOException e) {
            failed = true;
        }
    }

    @Override
    public void close() {
        if (closed) return;
        flush();
        closed = true;
        try {
            out.close();
        } catch (IOException e) {
            failed = true;
        }
    }

    public boolean checkError() {
        if (!closed) flush();
        return failed;
    }

    private OutputStream open() throws IOException {
        if (closed) throw new IOException("Stream closed");
        return out;
    }

    private void line(String text) {
        // A subclass may have overridden print, and expects println to go through it.
        if (getClass() == PrintStream.class) {
            text((text == null ? "null" : text).concat("\n"));
        } else {
            print(text);
            text("\n");
        }
    }

    private void text(String text) {
        if (text == null) text = "null";
        if (pending != 0) text = String.valueOf(pending).concat(text);
        pending = 0;
        int last = text.length() - 1;
        if (last >= 0 && text.charAt(last) >>> 10 == Character.MIN_HIGH_SURROGATE >>> 10) {
            pending = text.charAt(last);
            text = text.substring(0, last);
        }
        writeBytes(text.getBytes());
    }
}
