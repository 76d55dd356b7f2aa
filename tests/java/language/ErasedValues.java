import java.util.function.Function;

/** Values behind erased types cross real calls, beside null, identity objects and classes that come late. */
public class ErasedValues {
    value record Point(int x, double y) {}
    value record Name(String text) {}
    value record Box<T>(T item) {}

    static Object last;

    static <T> T pass(T item, int depth) {
        if (depth == 7) last = item;
        return depth == 0 ? item : pass(item, depth - 1);
    }

    static <T> Box<T> rewrap(Box<T> box, int depth) { return depth == 0 || box == null ? box : rewrap(new Box<>(box.item()), depth - 1); }

    static Object nest(Object item, int depth) { return depth == 0 ? item : nest(new Box<>(item), depth - 1); }

    static Object make(int n, int depth) {
        if (depth > 0) return make(n, depth - 1);
        if (n > 15_000 && n % 5 == 0) return n % 2 == 0 ? "text" : new Name("late");
        return n % 11 == 0 ? null : new Point(n, 0.5);
    }

    static long weigh(Object o) {
        if (o instanceof Point p) return p.x() + (long) (p.y() * 4);
        if (o instanceof Box<?> box) return 3 * weigh(box.item()) + 1;
        return o == null ? -1 : o instanceof Name name ? name.text().length() : 100;
    }

    @SuppressWarnings("unchecked")
    static final Function<Object, Object>[] STEPS = (Function<Object, Object>[]) new Function<?, ?>[] {
        o -> o, o -> null, o -> new Box<>(o), o -> new Point((int) weigh(o), 1), o -> new Name("n"), o -> last = o, o -> "s",
    };

    static long trial(int n) {
        Point point = n % 13 == 0 ? null : new Point(n, -n);
        long hash = pass(point, n % 9) instanceof Point p ? p.x() : 0;
        Box<Object> box = rewrap(n % 17 == 0 ? null : new Box<>(n % 3 == 0 ? new Name("a") : point), 3);
        if (box != null && box.item() instanceof Point p) hash += p == point ? 5 : 1_000;
        hash = hash * 31 + (make(n, 3) instanceof Point p ? p.x() : 2) + weigh(nest(new Point(1, n), n % 6));
        Object stepped = STEPS[n % STEPS.length].apply(new Point(n, 2));
        return hash * 31 + (stepped instanceof Point p ? p.x() : weigh(stepped)) + weigh(last);
    }

    public static void main(String[] args) {
        long hash = 0;
        for (int n = 0; n < 20_000; n++) hash = hash * 31 + trial(n);
        System.out.println(hash);
    }
}
