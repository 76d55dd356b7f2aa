package jdk.internal.exuvia;

import java.util.IllegalFormatConversionException;
import java.util.MissingFormatArgumentException;
import java.util.UnknownFormatConversionException;

/** {@code String.format} in the root locale, without dates and hexadecimal floats. An instance is one specifier. */
public final class Format {
    private static final int ABSENT = -1;

    private final String format;
    private final int start;
    private int end;
    private final int index;
    private final String flags;
    private final int width;
    private final int precision;
    /** In lower case. */
    private final char conversion;
    private final boolean upperCase;

    public static String format(String format, Object[] arguments) {
        StringBuilder out = new StringBuilder();
        int done = 0;
        int ordinary = 0;
        int index = ABSENT;
        for (int at; (at = format.indexOf('%', done)) >= 0; ) {
            Format specifier = new Format(format, at);
            Object argument = null;
            if (specifier.conversion != '%' && specifier.conversion != 'n') {
                if (!specifier.has('<')) index = specifier.index == ABSENT ? ordinary++ : specifier.index - 1;
                if (index < 0 || arguments != null && index >= arguments.length) {
                    throw new MissingFormatArgumentException(specifier.source());
                }
                if (arguments != null) argument = arguments[index];
            }
            out.append(format, done, at).append(specifier.apply(argument));
            done = specifier.end;
        }
        return out.append(format, done, format.length()).toString();
    }

    private Format(String format, int start) {
        this.format = format;
        this.start = start;
        end = start + 1;
        int leading = parseNumber();
        boolean indexed = leading != ABSENT && accept('$');
        index = indexed ? leading : ABSENT;
        if (!indexed) end = start + 1;
        flags = parseRun("-#+ 0,(<");
        width = parseNumber();
        boolean hasPoint = accept('.');
        precision = hasPoint ? parseNumber() : ABSENT;
        char letter = end < format.length() ? format.charAt(end++) : 0;
        if (hasPoint && precision == ABSENT || letter != '%' && !Character.isLetter(letter)) {
            throw new UnknownFormatConversionException(String.valueOf(format.charAt(Math.min(start + 1, end - 1))));
        }
        if ("sSbBhHcCdoxXfeEgGaAtTn%".indexOf(letter) < 0) {
            throw new UnknownFormatConversionException(String.valueOf(letter));
        }
        conversion = Character.toLowerCase(letter);
        upperCase = conversion != letter;
        if (!isSupported()) {
            throw new UnsupportedOperationException(
                    "the format specifier \"" + source() + "\" is malformed, or beyond exuvia's core library");
        }
    }

    private boolean isSupported() {
        String allowed = switch (conversion) {
            case 'd', 'f', 'g' -> "<-0+ (,";
            case 'e' -> "<-0+ (";
            case 'o', 'x' -> "<-0#";
            default -> "<-";
        };
        for (int i = 0; i < flags.length(); i++) {
            if (allowed.indexOf(flags.charAt(i)) < 0 || flags.indexOf(flags.charAt(i)) < i) return false;
        }
        if (has('+') && has(' ') || has('-') && has('0') || width == ABSENT && (has('-') || has('0'))) return false;
        if (precision != ABSENT && "sbhfeg".indexOf(conversion) < 0) return false;
        return conversion != 'a' && conversion != 't' && (conversion != 'n' || width == ABSENT);
    }

    private String apply(Object argument) {
        String text = convert(argument);
        if (upperCase) text = text.toUpperCase();
        String padding = " ".repeat(Math.max(width - text.length(), 0));
        return has('-') ? text.concat(padding) : padding.concat(text);
    }

    private String convert(Object argument) {
        if (conversion == '%') return "%";
        if (conversion == 'n') return "\n";
        if (conversion == 'b') return truncate(argument == null || argument.equals(false) ? "false" : "true");
        if (argument == null) return truncate("null");
        return switch (conversion) {
            case 's' -> truncate(String.valueOf(argument.toString()));
            case 'h' -> truncate(Integer.toHexString(argument.hashCode()));
            case 'c' -> character(argument);
            case 'd', 'o', 'x' -> integer(argument);
            default -> floating(argument);
        };
    }

    private String truncate(String text) {
        return precision == ABSENT || precision >= text.length() ? text : text.substring(0, precision);
    }

    private String character(Object argument) {
        if (argument instanceof Character c) return c.toString();
        if (integerBits(argument) > Integer.SIZE) throw mismatch(argument);
        return Character.toString(((Number) argument).intValue());
    }

    private String integer(Object argument) {
        int bits = integerBits(argument);
        long value = ((Number) argument).longValue();
        if (conversion == 'd') return signed(value < 0, Long.toUnsignedString(Math.abs(value)), true);
        String prefix = !has('#') ? "" : conversion == 'x' ? "0x" : "0";
        return zeroPadded(prefix, Long.toUnsignedString(value & -1L >>> -bits, conversion == 'x' ? 16 : 8), "");
    }

    private int integerBits(Object argument) {
        if (argument instanceof Integer) return Integer.SIZE;
        if (argument instanceof Long) return Long.SIZE;
        if (argument instanceof Short) return Short.SIZE;
        if (argument instanceof Byte) return Byte.SIZE;
        throw mismatch(argument);
    }

    private String floating(Object argument) {
        if (!(argument instanceof Double || argument instanceof Float)) throw mismatch(argument);
        double value = ((Number) argument).doubleValue();
        if (value != value) return "NaN";
        boolean negative = Double.compare(value, 0.0) < 0;
        if (Double.isInfinite(value)) return signed(negative, "Infinity", false);
        Decimal decimal = new Decimal(Math.abs(value));
        int places = precision == ABSENT ? 6 : precision;
        String digits = switch (conversion) {
            case 'f' -> decimal.fixed(places);
            case 'e' -> decimal.scientific(places);
            default -> decimal.general(Math.max(places, 1));
        };
        return signed(negative, digits, true);
    }

    private String signed(boolean negative, String magnitude, boolean finite) {
        String before = negative ? (has('(') ? "(" : "-") : has('+') ? "+" : has(' ') ? " " : "";
        String after = negative && has('(') ? ")" : "";
        if (!finite) return before + magnitude + after;
        return zeroPadded(before, has(',') ? grouped(magnitude) : magnitude, after);
    }

    private String zeroPadded(String before, String digits, String after) {
        int zeros = has('0') ? Math.max(width - before.length() - digits.length() - after.length(), 0) : 0;
        return before + "0".repeat(zeros) + digits + after;
    }

    private static String grouped(String number) {
        StringBuilder text = new StringBuilder(number);
        int whole = 0;
        while (whole < number.length() && Character.isDigit(number.charAt(whole))) whole++;
        for (int i = whole - 3; i > 0; i -= 3) text.insert(i, ',');
        return text.toString();
    }

    private IllegalFormatConversionException mismatch(Object argument) {
        return new IllegalFormatConversionException(conversion, argument.getClass());
    }

    private boolean has(char flag) {
        return flags.indexOf(flag) >= 0;
    }

    private String source() {
        return format.substring(start, end);
    }

    private boolean accept(char c) {
        if (end == format.length() || format.charAt(end) != c) return false;
        end++;
        return true;
    }

    private String parseRun(String characters) {
        int from = end;
        while (end < format.length() && characters.indexOf(format.charAt(end)) >= 0) end++;
        return format.substring(from, end);
    }

    private int parseNumber() {
        String digits = parseRun("0123456789");
        return digits.isEmpty() ? ABSENT : Integer.parseInt(digits);
    }
}
