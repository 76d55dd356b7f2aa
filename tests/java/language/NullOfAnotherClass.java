// A cast shows that a wide value is null. It goes into a narrow flat field of an object that is then rebuilt.
public class NullOfAnotherClass {
    value record Narrow(byte only) {}

    value record Wide(long a, long b, long c) {}

    static final class Holder {
        Narrow narrow;
        Holder next;
        long size = 3;
    }

    static Narrow loaded = new Narrow((byte) 1);
    static int calls;

    static long run(int n, boolean isRare) {
        Object absent = n % 7 == 0 ? new Wide(n, n, n) : null;
        calls++;
        if (absent != null) return 0;
        Holder first = new Holder(), second = new Holder();
        first.next = second;
        second.next = first;
        first.narrow = second.narrow = (Narrow) absent;
        calls++;
        if (isRare) System.out.println(first.narrow + " " + first.getClass().getName() + second.getClass().getName());
        return first.size + second.size;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int n = 0; n < 3000; n++) sum += run(n, n == 2999);
        System.out.println(sum);
    }
}
