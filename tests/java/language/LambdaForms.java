import java.io.Serializable;
import java.util.function.*;

// Every form of lambda and method reference, with the adapters between primitive and boxed signatures.
public class LambdaForms {
    value record Meters(int n) {
        Meters plus(Meters other) { return new Meters(n + other.n); }
    }

    interface Marker {}
    interface Named { String name(); }
    interface Source<T> { T get(); }
    interface Text { String get(); }
    interface Both extends Source<String>, Text {}
    interface Wide { double apply(byte b, short s, char c, int i, long l, float f); }
    interface Twice {
        int once(int x);
        default Twice twice() { return x -> once(once(x)); }
        static Twice successor() { return Twice::increment; }
        private static int increment(int x) { return x + 1; }
    }

    static class Base {
        String name() { return "base"; }
    }

    static class Derived extends Base {
        private int calls;
        @Override String name() { return "derived"; }
        private int count() { return ++calls; }
        Named inherited() { return super::name; }
        IntSupplier counter() { return this::count; }
        class Inner { int seen = calls; }
        Supplier<Inner> inner() { return Inner::new; }
    }

    static long widen(long x) { return x * 3; }
    static double all(int b, long s, int c, float i, double l, double f) { return b + s + c + i + l + f; }
    static int sum(int... xs) { return xs[0] + xs[1]; }
    static Integer maybe(int i) { return i == 39_990 ? null : i; }
    static <T> T same(T t) { return t; }

    @SuppressWarnings("unchecked")
    public static void main(String[] args) {
        Derived derived = new Derived();
        IntToLongFunction widenArgument = LambdaForms::widen;
        IntToDoubleFunction widenResult = Math::abs;
        Function<Integer, Long> unboxThenWiden = LambdaForms::widen;
        Function<Character, Object> fromChar = LambdaForms::widen;
        IntFunction<Object> boxArgument = LambdaForms::same;
        IntUnaryOperator unboxErased = LambdaForms::same;
        IntToLongFunction unboxResult = LambdaForms::maybe;
        LongConsumer dropResult = LambdaForms::widen;
        IntBinaryOperator varargs = LambdaForms::sum;
        Wide wide = LambdaForms::all;
        Function<Integer, Meters> construct = Meters::new;
        BinaryOperator<Meters> unbound = Meters::plus;
        ToIntFunction<CharSequence> viaInterface = CharSequence::length;
        IntFunction<Meters[]> array = Meters[]::new;
        UnaryOperator<int[]> copy = int[]::clone;
        IntSupplier counter = derived.counter();
        Twice four = Twice.successor().twice().twice();

        long total = 0;
        for (int i = 0; i < 40_000; i++) {
            Meters m = construct.apply(i);
            long l = i;
            double d = i / 2.0;
            byte b = (byte) i;
            LongSupplier captures = () -> l + (long) d + b + m.n;
            UnaryOperator<Meters> bound = m::plus;
            dropResult.accept(i);
            total += widenArgument.applyAsLong(i) + (long) widenResult.applyAsDouble(-i) + unboxThenWiden.apply(i);
            total += (Integer) boxArgument.apply(i) + unboxErased.applyAsInt(i) + varargs.applyAsInt(i, 1);
            total += unbound.apply(m, bound.apply(m)).n + captures.getAsLong() + counter.getAsInt() + four.once(i);
            total += viaInterface.applyAsInt(i < 39_000 ? "abc" : new StringBuilder("z")) + array.apply(i & 3).length;
            try {
                total += unboxResult.applyAsLong(i);
                total += ((Function<Object, Long>) (Function) unboxThenWiden).apply(i == 39_995 ? "text" : i);
            } catch (NullPointerException | ClassCastException e) {
                System.out.println(i + " " + e.getClass().getName());
            }
        }
        System.out.println(total);
        System.out.println(fromChar.apply('a') + " " + wide.apply((byte) -1, (short) -2, '\uFFFF', 4, 5, 6.5f));
        System.out.println(copy.apply(new int[] {7})[0] + " " + derived.inherited().name() + " " + derived.inner().get().seen);

        Object marked = (Named & Marker & Serializable) () -> "marked";
        Object plain = (Named) derived::name;
        for (Object o : new Object[] {marked, plain}) {
            System.out.println(((Named) o).name() + " " + (o instanceof Marker) + " " + (o instanceof Serializable));
        }
        Both bridged = () -> "bridged";
        System.out.println(((Source<String>) bridged).get() + " " + ((Text) bridged).get());
        Function<Integer, Function<Integer, IntUnaryOperator>> curried = a -> b -> c -> a * 100 + b * 10 + c;
        System.out.println(curried.apply(1).apply(2).applyAsInt(3));
        try {
            Derived none = null;
            System.out.println(((Named) none::name) != null);
        } catch (NullPointerException e) {
            System.out.println("a bound receiver is checked at once");
        }
    }
}
