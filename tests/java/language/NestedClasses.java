// Inner, local and anonymous classes, their captured variables, and private access within a nest.
public class NestedClasses {
    private static int created;
    private int level;

    private NestedClasses(int level) { this.level = level; }

    private int bump() { return ++level; }

    class Inner {
        private final int id = ++created;

        class Innermost {
            int sum() { return level + id + bump(); }
        }

        int read() { return level; }
    }

    static class Outside extends Inner {
        Outside(NestedClasses outer) { outer.super(); }

        @Override int read() { return -super.read(); }
    }

    value class Snapshot {
        private final int seen;

        Snapshot(int seen) { this.seen = seen; }

        int drift() { return level - seen; }
    }

    abstract static class Early {
        final String seen = describe();

        abstract String describe();
    }

    static long capture(int i, long wide, double real) {
        class Local {
            long get() { return i + wide + (long) real; }
        }
        return (i < 29_000 ? new Local() : new Local() {
            @Override long get() { return -super.get(); }
        }).get();
    }

    public static void main(String[] args) {
        NestedClasses outer = new NestedClasses(0);
        long total = 0;
        for (int i = 0; i < 30_000; i++) {
            Inner inner = i < 29_500 ? outer.new Inner() : new Outside(outer);
            Snapshot snapshot = outer.new Snapshot(outer.level);
            total += inner.new Innermost().sum() + inner.read() + inner.id + snapshot.drift() + capture(i, 1L << 33, 2.5);
        }
        System.out.println(total + " " + created + " " + outer.level);
        System.out.println((outer.new Snapshot(1) == outer.new Snapshot(1)) + " "
                + (outer.new Snapshot(1) == new NestedClasses(0).new Snapshot(1)));

        String captured = "captured " + args.length;
        System.out.println(new Early() {
            String own = "own";

            @Override String describe() { return captured + " " + own; }
        }.seen);
        try {
            NestedClasses none = null;
            System.out.println(none.new Inner().id);
        } catch (NullPointerException e) {
            System.out.println("no outer instance " + created);
        }
    }
}
