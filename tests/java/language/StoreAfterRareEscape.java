/** An array that has escaped on some paths, and may have changed there, takes a value with others inside. */
public class StoreAfterRareEscape {
    value record Link(int number, Holder next) {}

    value record Holder(Link link) {}

    static Object[] published = {new Link(0, null)};

    static void disturb(int depth) {
        if (depth > 0) disturb(depth - 1);
        else published[0] = new Link(7, null);
    }

    static int demo(int n) {
        Object[] links = new Object[2];
        if (n % 16 == 0) published = links;
        disturb(5);
        Link link = new Link(n, new Holder(null));
        for (int i = 0; i < (n & 3); i++) link = new Link(i, new Holder(link));
        links[1] = link;
        return (links[0] == null ? 1 : 2) + (((Link) links[1]).next.link == null ? 10 : 20);
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int n = 0; n < 20_000; n++) sum = sum * 31 + demo(n) + ((Link) published[1]).number;
        System.out.println(sum);
    }
}
