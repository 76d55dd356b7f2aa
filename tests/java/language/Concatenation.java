// String concatenation of every type, with constants that look like recipe tags and operands that have effects.
public class Concatenation {
    value record Pair(int a, char b) {}

    static class Nameless {
        @Override public String toString() { return null; }
    }

    static class Counting {
        int calls;
        @Override public String toString() {
            if (++calls == 29_990) throw new IllegalStateException("call " + calls);
            return "c";
        }
    }

    static String all(boolean z, byte b, short s, char c, int i, long l, float f, double d, Object o, String t) {
        return z + "|" + b + "|" + s + "|" + c + "|" + i + "|" + l + "|" + f + "|" + d + "|" + o + "|" + t;
    }

    public static void main(String[] args) {
        System.out.println(all(true, (byte) -128, (short) -32768, 'x', Integer.MIN_VALUE, Long.MIN_VALUE, 0.1f, 0.1, null, null));
        System.out.println(all(false, (byte) 127, (short) 0, '\u20AC', 0, Long.MAX_VALUE, -0f, 1e21, new Pair(1, 'é'), ""));
        System.out.println(all(false, (byte) 0, (short) 1, 'ÿ', -1, 10, Float.NaN, -1 / 0.0, new Nameless(), "\uD83D\uDE00"));

        int hash = 0;
        Counting counting = new Counting();
        for (int i = 0; i < 30_000; i++) {
            char c = i < 29_900 ? 'a' : '\u03B1';
            try {
                hash = hash * 31 + ("" + c + (byte) i + counting).hashCode();
            } catch (IllegalStateException e) {
                System.out.println(i + " " + e.getMessage());
            }
        }
        System.out.println(hash);

        int n = args.length;
        System.out.println(("\u0001" + n + "\u0002" + n + "\0").replace('\u0001', 'A').replace('\u0002', 'B').replace('\0', 'Z'));
        System.out.println(1 + n + "x" + 1 + n + ('a' + n) + (char) ('a' + n));
        System.out.println(n++ + "," + n++ + "," + n);
        String text = null;
        text += null;
        text += 1.5f;
        Object object = "o";
        object += "p";
        String[] cells = {"a"};
        cells[n - 2] += n;
        Integer boxed = 7;
        Character letter = null;
        System.out.println(text + object + cells[0] + boxed + letter);
        StringBuilder mutable = new StringBuilder("1");
        System.out.println("" + mutable + mutable.append(2) + mutable);
        String empty = "";
        System.out.println(("a" + "b" == "ab") + " " + (empty + "ab" == "ab") + " " + ((empty + "ab").intern() == "ab"));

        for (long power = 1; power > 0; power = power > Long.MAX_VALUE / 10 ? 0 : power * 10) {
            System.out.println(power + " " + (power - 1) + " " + -power + " " + (1 - power) + "\u20AC" + -power);
            System.out.println(power + " " + (power - 1) + " " + -power + " " + (1 - power));
        }
        for (int bits = 0; bits < Long.SIZE; bits++) System.out.println((1L << bits) + " " + ((1L << bits) - 1) + " " + (-1L << bits));
    }
}
