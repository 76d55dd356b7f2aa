import java.util.Arrays;

/** Arrays of a sealed type of small values, which are flat, through every way to reach an element. */
public class SealedArrays {
    sealed interface Token permits Number, Mixed, End, Wide { int weight(); }
    value record Number(double amount) implements Token { public int weight() { return (int) amount; } }
    value record Mixed(byte b, boolean z, char c, short s, float f) implements Token { public int weight() { return b + c + s + (z ? 1 : 0); } }
    value record End() implements Token { public int weight() { return -1; } }
    value record Wide(long a, int b, long c) implements Token { public int weight() { return (int) (a ^ b ^ c); } }

    static Token make(int n) {
        return switch (Integer.bitCount(n * 0x9E3779B1) % 5) {
            case 0 -> new Number(n % 3 == 0 ? -0.0 : n / 7.0);
            case 1 -> new Mixed((byte) n, n % 2 == 0, (char) -n, (short) (n * 91), n % 5 == 0 ? Float.NaN : -n);
            case 2 -> new End();
            case 3 -> new Wide(-1L - n, -n, Long.MIN_VALUE + n);
            default -> null;
        };
    }

    static int weigh(Token... tokens) {
        int sum = 0;
        for (Token token : tokens) sum = sum * 31 + (token == null ? 7 : token.weight());
        return sum;
    }

    static void swap(Object[] items, int i, int j) {
        Object kept = items[i];
        items[i] = items[j];
        items[j] = kept;
    }

    static long trial(Token[] tokens, int n) {
        int at = n % tokens.length;
        tokens[at] = make(n);
        long hash = tokens[at] == make(n) ? weigh(make(n + 1), tokens[at]) : Long.MIN_VALUE;
        swap(tokens, at, n / 3 % tokens.length);
        swap(n % 2 == 0 ? new String[2] : new End[2], 0, 1);
        Object[] boxed = new Object[4];
        System.arraycopy(tokens, 1, boxed, 0, 4);
        System.arraycopy(boxed, 1, tokens, 0, 2);
        System.arraycopy(new Number[] {new Number(n), null}, 0, tokens, 6, n % 3);
        try {
            ((Object[]) tokens)[5] = n % 50 == 0 ? "text" : boxed[0];
        } catch (ArrayStoreException e) {
            hash++;
        }
        return hash * 31 + weigh(tokens.clone()) + weigh(Arrays.copyOf(tokens, 9));
    }

    public static void main(String[] args) {
        Token[] tokens = new Token[8];
        long hash = 0;
        for (int n = 0; n < 5_000; n++) hash = hash * 31 + trial(tokens, n);
        System.out.println(hash + " " + Arrays.toString(tokens) + " " + tokens.getClass().getComponentType().getName());
    }
}
