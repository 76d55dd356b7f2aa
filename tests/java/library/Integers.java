import java.util.Arrays;
import java.util.function.Supplier;

// The integral boxes and Boolean: bits, unsigned arithmetic, text and parsing.
public class Integers {
    static void show(Object... results) { System.out.println(Arrays.toString(results)); }

    static Object attempt(Supplier<?> action) {
        try {
            return action.get();
        } catch (NumberFormatException e) {
            return e.getMessage();
        }
    }

    static long bits(int x, int y) {
        return Integer.bitCount(x) + 3L * Integer.numberOfLeadingZeros(x) + 5L * Integer.numberOfTrailingZeros(x)
                + 7L * Integer.reverse(x) + 11L * Integer.reverseBytes(x) + 13L * Integer.rotateLeft(x, y)
                + 17L * Integer.rotateRight(x, y) + 19L * Integer.compareUnsigned(x, y) + 23L * Integer.compare(x, y);
    }

    static long bits(long x, long y) {
        return Long.bitCount(x) + 3 * Long.numberOfLeadingZeros(x) + 5 * Long.numberOfTrailingZeros(x)
                + 7 * Long.reverse(x) + 11 * Long.reverseBytes(x) + 13 * Long.rotateLeft(x, (int) y)
                + 17 * Long.rotateRight(x, (int) y) + 19 * Long.compareUnsigned(x, y) + 23 * Long.compare(x, y);
    }

    public static void main(String[] args) {
        long[] edges = {
            0, 1, -1, 10, -129, 999_999_999, Integer.MAX_VALUE, Integer.MIN_VALUE, 1_000_000_000_000_000_000L,
            0x123456789ABCDEFL, Long.MAX_VALUE, Long.MIN_VALUE,
        };
        for (long l : edges) {
            int i = (int) l;
            show(i, Integer.toHexString(i), Integer.toOctalString(i), Integer.toBinaryString(i), Integer.toString(i, 36),
                    Integer.toUnsignedString(i), Integer.highestOneBit(i), Integer.lowestOneBit(i), Integer.signum(i));
            show(l, Long.toHexString(l), Long.toString(l, 7), Long.toString(l, 99), Long.toUnsignedString(l),
                    Long.highestOneBit(l), Long.lowestOneBit(l), Long.signum(l), Long.hashCode(l));
            Number n = l;
            show(n.byteValue(), n.shortValue(), n.intValue(), n.floatValue(), n.doubleValue(), Byte.toUnsignedInt((byte) l),
                    Short.toUnsignedLong((short) l), Short.reverseBytes((short) l), Byte.compare((byte) l, (byte) 5));
            long hash = 0;
            for (long m : edges) {
                hash = hash * 31 + bits(l, m) + bits(i, (int) m) + Long.compress(l, m) + Integer.expand(i, (int) m);
                if (m != 0) hash = hash * 31 + Long.divideUnsigned(l, m) * 7 + Long.remainderUnsigned(l, m);
                if ((int) m != 0) hash += Integer.divideUnsigned(i, (int) m) * 7 + Integer.remainderUnsigned(i, (int) m);
            }
            show(hash);
        }
        String[] texts = {
            null, "", "-", "+", "+7", "-0", "007", " 1", "1x", "fF", "128", "-128", "32768", "2147483647", "2147483648",
            "-2147483648", "-2147483649", "4294967295", "4294967296", "9223372036854775807", "9223372036854775808",
            "-9223372036854775808", "18446744073709551615", "18446744073709551616", "١٢",
        };
        for (String s : texts) {
            show(attempt(() -> Integer.parseInt(s)), attempt(() -> Integer.valueOf(s, 16)), attempt(() -> Long.parseLong(s)));
            show(attempt(() -> Byte.parseByte(s)), attempt(() -> Short.valueOf(s)));
            show(attempt(() -> Integer.parseUnsignedInt(s)), attempt(() -> Long.parseUnsignedLong(s)));
        }
        for (String s : new String[] {"0x1F", "-#ff", "017", "0", "-0x80000000", "", "0x-1", "09"}) show(attempt(() -> Integer.decode(s)));
        show(attempt(() -> Integer.parseInt("1", 1)), attempt(() -> Long.parseLong("1", 37)));
        show(Integer.parseInt("a123b", 1, 4, 10), attempt(() -> Integer.parseInt("a123b", 1, 5, 10)), Integer.getInteger("unset", 4));
        show(Boolean.parseBoolean("TRUE"), Boolean.valueOf(null), Boolean.TRUE.hashCode(), Boolean.FALSE.compareTo(true));
        show((Object) 1000 == (Object) 1000, Integer.valueOf(1).equals(1L), Long.valueOf(1).equals(1L), Short.valueOf((short) -1).hashCode());

        long hash = 1;
        for (int i = 0; i < 30_000; i++) hash = hash * 31 + (i % 2 == 0 ? bits(hash >>> i, i) : bits((int) hash >> i, i));
        show(hash);
    }
}
