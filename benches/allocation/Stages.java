// group: erased
import java.util.function.Function;

/** Sends points through a chain of generic functions, too many to inline. SIZE is the number of points. */
public class Stages {
    static final int SIZE = 1_000_000;

    value record Point(long x, long y) {}

    @SuppressWarnings("unchecked")
    static Function<Point, Point>[] stages(long k) {
        Function<Point, Point> shift = p -> new Point(p.x() + k, p.y() - k);
        Function<Point, Point> swap = p -> new Point(p.y(), p.x());
        Function<Point, Point> shear = p -> new Point(p.x() + 3 * p.y(), p.y());
        Function<Point, Point> halve = p -> new Point(p.x() >> 1, p.y() >> 1);
        Function<Point, Point> mirror = p -> new Point(-p.x(), p.y());
        Function<Point, Point> fold = p -> new Point(p.x() ^ p.y(), p.y() & 0xFFFF);
        Function<Point, Point> turn = p -> new Point(-p.y(), p.x());
        return (Function<Point, Point>[]) new Function<?, ?>[] {shift, swap, shear, halve, mirror, fold, turn};
    }

    static long send(Function<Point, Point>[] stages, int count, Bench.Rng rng) {
        long hash = 0;
        for (int i = 0; i < count; i++) {
            Point point = new Point(rng.nextInt(1_000), i);
            for (Function<Point, Point> stage : stages) point = stage.apply(point);
            hash = Bench.mix(hash, point.x() + point.y());
        }
        return hash;
    }

    public static void main(String[] args) {
        Bench bench = new Bench(args, SIZE);
        Function<Point, Point>[] stages = stages(bench.size);
        while (bench.next()) bench.done(send(stages, bench.size, bench.rng()));
    }
}
