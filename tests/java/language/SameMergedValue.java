/** A value of one of two classes is compared with itself, which only shows once a loop's phis are found redundant. */
public class SameMergedValue {
    sealed interface Item {}

    value record Link(short key, Link next) implements Item {}

    value record Weight(float amount) implements Item {}

    static final Item SHARED = new Link((short) 1, null);

    static boolean isItself(int n) {
        Item item = n % 7 == 0 ? SHARED : new Weight(n);
        return item == switch (n & 3) {
            case 1 -> SHARED;
            default -> {
                Item same = item;
                for (int i = 0; i < n % 5; i++) same = i < 0 ? same : same;
                yield same;
            }
        };
    }

    public static void main(String[] args) {
        int equal = 0;
        for (int n = 0; n < 20_000; n++) equal += isItself(n) ? 1 : 0;
        System.out.println(equal);
    }
}
