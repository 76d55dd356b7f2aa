// A method leaves by several throws, each of a new exception whose constructor is inlined.
public class SeveralThrows {
    static final class Refusal extends RuntimeException {
        final int code;

        Refusal(int code) {
            super(null, null, false, false);
            this.code = code;
        }
    }

    static int passedFirstTest;

    static int check(int n) {
        if (n % 3 == 0) throw new Refusal(n);
        passedFirstTest++;
        if (n % 5 == 0) throw new Refusal(-n);
        return n;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int n = 0; n < 5000; n++) {
            try {
                sum += check(n);
            } catch (Refusal refusal) {
                sum = sum * 3 + refusal.code;
            }
        }
        System.out.println(sum);
    }
}
