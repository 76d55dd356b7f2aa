// Assertions are off unless the command line enables them, and then their conditions are not even evaluated.
public class Assertions {
    static int evaluated;

    interface Checked {
        default int half(int n) {
            assert check(n % 2 == 0) : "odd";
            return n / 2;
        }
    }

    value record Positive(int n) implements Checked {
        Positive {
            assert check(n > 0) : n;
        }
    }

    static boolean check(boolean condition) {
        evaluated++;
        return condition;
    }

    static int explicit(int i) {
        return switch (i - 29_990) {
            case 0 -> throw new AssertionError();
            case 1 -> throw new AssertionError(i);
            case 2 -> throw new AssertionError(1L << 40);
            case 3 -> throw new AssertionError('c');
            case 4 -> throw new AssertionError(true);
            case 5 -> throw new AssertionError(0.1f);
            case 6 -> throw new AssertionError(0.1);
            case 7 -> throw new AssertionError(new Positive(i));
            case 8 -> throw new AssertionError(new IllegalStateException("inner"));
            case 9 -> throw new AssertionError((Object) null);
            default -> 1;
        };
    }

    public static void main(String[] args) {
        long total = 0;
        for (int i = 0; i < 30_000; i++) {
            try {
                total += new Positive(100 - i).half(i) + explicit(i);
            } catch (AssertionError e) {
                System.out.println(e + " from " + e.getCause());
            }
        }
        System.out.println(total + " " + evaluated + " " + Assertions.class.desiredAssertionStatus());
    }
}
