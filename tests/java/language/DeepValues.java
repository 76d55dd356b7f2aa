// Comparing and hashing very deep values, in hot code, either works or overflows the stack; the program carries on.
public class DeepValues {
    value record Chain(int head, Object tail) {}

    static Chain chain(int length) {
        Chain chain = null;
        for (int i = 0; i < length; i++) chain = new Chain(i, chain);
        return chain;
    }

    static boolean agree(Object left, Object right) {
        return left == right && System.identityHashCode(left) == System.identityHashCode(right);
    }

    public static void main(String[] args) {
        int agreed = 0;
        for (int n = 0; n < 2000; n++) {
            int length = n == 1990 ? 300_000 : n % 4;
            try {
                if (agree(chain(length), chain(length))) agreed++;
            } catch (StackOverflowError e) {
                agreed++;
            }
        }
        System.out.println(agreed + " " + agree(chain(3), chain(4)));
    }
}
