// group: library
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Several stream pipelines over values, long and short. SIZE is the number of passes. */
public class Streams {
    static final int SIZE = 150;

    value record Money(long cents) {
        Money plus(Money o) { return new Money(cents + o.cents); }
        Money times(int n) { return new Money(cents * n); }
    }

    value record Line(Money price, int quantity) {
        Money amount() { return price.times(quantity); }
    }

    value record Point(int x, int y) {}

    static long revenue(List<Line> lines) {
        return lines.stream().filter(line -> line.quantity() > 1).map(Line::amount).reduce(new Money(0), Money::plus).cents();
    }

    static long inside(int count) {
        return IntStream.range(0, count)
            .mapToObj(i -> new Point(i % 100, i / 100))
            .map(p -> new Point(p.x() - 50, p.y() - 50))
            .filter(p -> p.x() * p.x() + p.y() * p.y() < 2_000)
            .mapToLong(Point::x)
            .sum();
    }

    static long dearest(List<Line> order) {
        return order.stream().map(Line::amount).mapToLong(Money::cents).max().orElse(0);
    }

    public static void main(String[] args) {
        Bench bench = new Bench(args, SIZE);
        Bench.Rng rng = bench.rng();
        List<Line> lines = new ArrayList<>();
        for (int i = 0; i < 10_000; i++) lines.add(new Line(new Money(rng.nextInt(9_000)), 1 + rng.nextInt(20)));
        List<List<Line>> orders = new ArrayList<>();
        for (int i = 0; i < lines.size(); i += 10) orders.add(new ArrayList<>(lines.subList(i, i + 10)));
        while (bench.next()) {
            long hash = 0;
            for (int i = 0; i < bench.size; i++) {
                hash = Bench.mix(hash, revenue(lines) + inside(10_000));
                for (List<Line> order : orders) hash += dearest(order);
            }
            bench.done(hash);
        }
    }
}
