// An object that holds another escapes on a rare path, and is then unlocked after a call that may have changed it.
public class LockOnRareEscape {
    value record Link(int id, Leaf leaf) {}

    static final class Leaf {
        int weight = 1;
    }

    static final class Holder {
        Link link;
    }

    static Object sink;

    static int descend(int depth) {
        return depth == 0 ? 0 : 1 + descend(depth - 1);
    }

    static int run(int n) {
        Holder holder = new Holder();
        Leaf leaf = new Leaf();
        holder.link = new Link(n, leaf);
        if (n % 50 == 0) sink = holder;
        int depth;
        synchronized (holder) {
            depth = descend(5);
        }
        return depth + leaf.weight + holder.link.id;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int n = 0; n < 3000; n++) sum = sum * 31 + run(n);
        System.out.println(sum);
    }
}
