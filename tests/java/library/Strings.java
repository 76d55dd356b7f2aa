import java.util.Arrays;
import java.util.function.Supplier;

// String on Latin-1 text, wider text and surrogate pairs.
public class Strings {
    static void show(Object... results) { System.out.println(Arrays.deepToString(results)); }

    static void fails(Supplier<?> action) {
        try {
            show("returned", action.get());
        } catch (RuntimeException e) {
            show(e);
        }
    }

    public static void main(String[] args) {
        String[] texts = {"", "a", "Hello, hello", " \t pad\u2003 ", "Straße ÿµ", "ΟΔΟΣ abc", "x\uD83D\uDE00y\uD83D", "\0"};
        for (String s : texts) {
            int n = s.length();
            show(n, s.hashCode(), s.isEmpty(), s.isBlank(), s.codePointCount(0, n), s.getBytes());
            show(s.toUpperCase().hashCode(), s.toLowerCase().hashCode(), s.trim().length(), s.strip().length());
            show(s.indexOf('l'), s.indexOf('l', 5), s.lastIndexOf('l'), s.lastIndexOf('l', -1), s.indexOf(0x1F600));
            show(s.indexOf("llo"), s.indexOf("", 99), s.lastIndexOf(""), s.lastIndexOf("ello", 7), s.contains("abc"));
            show(s.startsWith("H"), s.startsWith("", n + 1), s.endsWith("abc"), s.regionMatches(true, 7, "HELLO", 0, 5));
            show(new String(s.toCharArray()).equals(s), new String(s.getBytes()).equals(s), s.repeat(3).hashCode());
            show(s.replace('l', 'λ').hashCode(), s.replace("", "-").hashCode(), s.replace("ello", "").hashCode());
            for (String t : texts) {
                System.out.print(s.compareTo(t) + "/" + s.compareToIgnoreCase(t) + "/" + s.concat(t).hashCode() + " ");
            }
            System.out.println();
        }
        show("ΟΔΟΣ abc".substring(5).equals("abc"), "λa".replace('λ', 'b').equals("ba"), "λa".replace("λ", "").equals("a"));
        show("ΟΔΟΣ".toLowerCase(), "straße".toUpperCase(), "ÿ".equalsIgnoreCase("Ÿ"), "a".equalsIgnoreCase(null));
        show(String.join(", ", "a", null, new StringBuilder("c")), String.join("-"), "ab".contentEquals(new StringBuilder("ab")));
        show(String.valueOf(new char[] {'a', 'λ', 'c'}, 1, 2), new String(new int[] {65, 0x1F600}, 0, 2), "ab".transform(String::length));
        show(texts[6].codePointAt(1), texts[6].codePointBefore(3), texts[6].offsetByCodePoints(0, 2), texts[6].lastIndexOf(0x1F600));
        show(new String("abc") == "abc", new String("abc").intern() == "abc", "abc".substring(0) == "abc");
        byte[][] malformed = {{-1, 65}, {-30, -126}, {-30, 65}, {-64, -128}, {-19, -96, -128}, {-16, -97, -104, 65}, {-12, -112, -128, -128}};
        for (byte[] bytes : malformed) show(new String(bytes));

        fails(() -> "abc".charAt(3));
        fails(() -> "λ".charAt(-1));
        fails(() -> "abc".substring(4));
        fails(() -> "abc".substring(2, 1));
        fails(() -> "abc".repeat(-1));
        fails(() -> "abc".codePointBefore(0));
        fails(() -> "abc".codePointCount(1, 4));
        fails(() -> "abc".indexOf("b", 2, 1));
        fails(() -> new String(new char[2], 1, 2));
        fails(() -> new String(new int[] {-1}, 0, 1));

        int hash = 0;
        for (int i = 0; i < 30_000; i++) {
            String s = texts[i < 29_000 ? 2 : 2 + i % 5];
            hash = hash * 31 + s.charAt(i % s.length()) + s.hashCode() + (s.equals(texts[i & 3]) ? 1 : 0);
        }
        show(hash);
    }
}
