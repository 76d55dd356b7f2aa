package java.lang;

/**
 * Builds the result of {@code +} in an array of its exact size. The VM's code for a call site shows it each part
 * twice: to measure, and then to write. A JDK's library borrows this class, with {@link Chars} and {@link Digits}.
 */
final class Concatenation {
    private long length;
    private byte coder;
    private byte[] bytes;
    private int written;

    Concatenation measure(String text) {
        if (text == null) text = "null";
        coder |= text.coder();
        length += text.length();
        return this;
    }

    Concatenation measure(char c) {
        if (c > 0xFF) coder = Chars.UTF16;
        length++;
        return this;
    }

    Concatenation measure(long number) {
        length += Digits.decimalLength(number);
        return this;
    }

    Concatenation allocate() {
        bytes = Chars.allocate(length, coder);
        return this;
    }

    Concatenation write(String text) {
        if (text == null) text = "null";
        Chars.copy(text.value(), text.coder(), 0, bytes, coder, written, text.length());
        written += text.length();
        return this;
    }

    Concatenation write(char c) {
        Chars.put(bytes, coder, written++, c);
        return this;
    }

    Concatenation write(long number) {
        if (coder != Chars.LATIN1) return write(Digits.decimal(number));
        written += Digits.decimalLength(number);
        Digits.putDecimal(number, bytes, written);
        return this;
    }

    String finish() {
        return new String(bytes, coder);
    }
}
