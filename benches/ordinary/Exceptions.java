// group: control
/** Parses numbers of which one in fifty is malformed and throws through several frames. SIZE is the number of passes. */
public class Exceptions {
    static final int SIZE = 60;

    static final class Malformed extends Exception {
        private static final long serialVersionUID = 1;

        Malformed(String text) { super(text); }
    }

    static int digits(String text, int end) throws Malformed {
        if (end == 0) return 0;
        char c = text.charAt(end - 1);
        if (c < '0' || c > '9') throw new Malformed(text);
        return digits(text, end - 1) * 10 + c - '0';
    }

    static long total(String[] texts) {
        long total = 0;
        for (String text : texts) {
            try {
                total += digits(text, text.length());
            } catch (Malformed e) {
                total ^= e.getMessage().length();
            }
        }
        return total;
    }

    public static void main(String[] args) {
        Bench bench = new Bench(args, SIZE);
        Bench.Rng rng = bench.rng();
        String[] texts = new String[20_000];
        for (int i = 0; i < texts.length; i++) texts[i] = (rng.nextInt(50) == 0 ? "x" : "") + rng.nextInt(1_000_000);
        while (bench.next()) {
            long hash = 0;
            for (int i = 0; i < bench.size; i++) hash = Bench.mix(hash, total(texts));
            bench.done(hash);
        }
    }
}
