import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.function.*;

// The default and static methods of the functional interfaces, Comparator, Iterable and Iterator.
public class Functions {
    value record Person(String name, int age) {}

    record Countdown(int from) implements Iterable<String> {
        @Override public Iterator<String> iterator() {
            return new Iterator<>() {
                int left = from;
                @Override public boolean hasNext() { return left > 0; }
                @Override public String next() { return "t" + left--; }
            };
        }
    }

    static void show(Object... results) { System.out.println(Arrays.deepToString(results)); }

    static <T> void sorted(T[] items, Comparator<? super T> order) {
        T[] copy = items.clone();
        Arrays.sort(copy, order);
        show((Object[]) copy);
    }

    public static void main(String[] args) {
        Function<Integer, Integer> twice = x -> 2 * x;
        BiFunction<Integer, Integer, Integer> add = Integer::sum;
        Predicate<String> empty = String::isEmpty;
        BiPredicate<String, String> starts = String::startsWith;
        IntPredicate even = x -> x % 2 == 0;
        IntUnaryOperator next = x -> x + 1;
        DoubleUnaryOperator root = Math::sqrt;
        show(twice.andThen(x -> x + 1).apply(5), twice.compose(String::length).apply("abc"), add.andThen(twice).apply(1, 2));
        show(empty.negate().and(Predicate.isEqual("a")).test("a"), Predicate.not(empty).or(empty).test(""), starts.negate().test("ab", "a"));
        show(even.or(x -> x > 5).negate().test(3), next.compose(x -> x * 10).andThen(next).applyAsInt(4), root.andThen(root).applyAsDouble(81));
        show(UnaryOperator.identity().apply("same"), LongUnaryOperator.identity().applyAsLong(-1));

        Person[] people = {new Person("Cy", 30), new Person("Ada", 36), new Person("Bo", 30), new Person("Ada", 9)};
        Comparator<Person> byAge = Comparator.comparingInt(Person::age);
        sorted(people, byAge.reversed());
        sorted(people, byAge.thenComparing(Person::name));
        sorted(people, Comparator.comparing(Person::name, Comparator.reverseOrder()).thenComparingDouble(Person::age));
        sorted(new Integer[] {2, null, 1}, Comparator.nullsFirst(Comparator.<Integer>naturalOrder()));
        sorted(new Integer[] {2, null, 1}, Comparator.nullsLast(null));
        show(BinaryOperator.minBy(byAge).apply(people[0], people[2]), BinaryOperator.maxBy(byAge).apply(people[0], people[1]));

        Consumer<String> print = System.out::print;
        new Countdown(2).forEach(print.andThen(s -> print.accept(";")));
        new Countdown(2).iterator().forEachRemaining(print);
        show(String.join("+", new Countdown(3)));
        try {
            new Countdown(1).iterator().remove();
        } catch (UnsupportedOperationException e) {
            show(e);
        }

        Function<Person, Integer> score = twice.compose(Person::age).andThen(twice);
        Comparator<Person> order = byAge.thenComparing(Person::name).reversed();
        long total = 0;
        for (int i = 0; i < 30_000; i++) {
            Person person = new Person("Al", i < 29_990 ? 100 + i : 30);
            total += score.apply(person) + order.compare(person, people[i & 3]);
        }
        show(total);
    }
}
