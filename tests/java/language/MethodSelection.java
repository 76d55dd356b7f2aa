// Default, private and static interface methods, super calls, bridges, and hidden fields and statics.
public class MethodSelection {
    interface Top {
        int BASE = Integer.parseInt("100");

        default int id() { return secret() + 1; }
        private int secret() { return BASE; }
        static int id(int x) { return -x; }
    }

    interface Left extends Top { @Override default int id() { return Top.super.id() + 10; } }
    interface Right extends Top {}
    interface Again extends Top { @Override int id(); }
    interface Other { default int id() { return 5; } }

    static class Plain implements Right {}
    static class Diamond implements Right, Left {}
    static class Chooser implements Left, Other { @Override public int id() { return Left.super.id() * Other.super.id(); } }
    static class Concrete { public int id() { return 7; } }
    static class ClassWins extends Concrete implements Left, Again {}
    abstract static class Miranda implements Again { int viaAbstract() { return id(); } }
    static class Filled extends Miranda { @Override public int id() { return 9; } }
    static class SuperDefault extends Diamond { @Override public int id() { return super.id() + 1000; } }
    value record Valued(int n) implements Left { @Override public int id() { return Left.super.id() + n; } }

    static class A<T> {
        int field = 1;
        static int which() { return 1; }
        private int hidden() { return 1; }
        int callHidden() { return hidden(); }
        Object make(T t) { return "a"; }
        int depth() { return 1; }
    }

    static class B extends A<String> {
        int field = 2;
        static int which() { return 2; }
        int hidden() { return 2; }
        @Override String make(String s) { return s + super.make(s); }
    }

    static class C extends B {
        @Override int depth() { return super.depth() + super.field * 10 + ((A<String>) this).field * 100; }
    }

    @SuppressWarnings("unchecked")
    public static void main(String[] args) {
        Top[] tops = {
            new Plain(), new Diamond(), new Valued(3), new Chooser(), new ClassWins(), new Filled(), new SuperDefault(),
            (Again) () -> 11,
        };
        long total = 0;
        for (int i = 0; i < 60_000; i++) {
            int kinds = i < 30_000 ? 1 : i < 45_000 ? 2 : tops.length;
            A<String> a = i < 50_000 ? new B() : new C();
            total += tops[i % kinds].id() + Top.id(i) + a.depth() + a.callHidden() + a.field;
        }
        System.out.println(total);
        for (Top top : tops) System.out.print(top.id() + " ");
        System.out.println(new Filled().viaAbstract() + " " + A.which() + C.which() + new C().hidden() + " " + Diamond.BASE);
        System.out.println(tops[2].equals(new Valued(3)) + " " + tops[2].hashCode() + " " + tops[2].toString());
        A raw = new C();
        System.out.println(raw.make("b"));
        try {
            raw.make(1);
        } catch (ClassCastException e) {
            System.out.println("the bridge casts");
        }
    }
}
