// group: heap
/** Rewrites and measures an array of a sealed type. SIZE is the number of passes. */
public class Figures {
    static final int SIZE = 400;

    sealed interface Figure permits Circle, Box, Dot {}
    value record Circle(double radius) implements Figure {}
    value record Box(double width, double height) implements Figure {}
    value record Dot() implements Figure {}

    static Figure scaled(Figure figure, double k) {
        if (figure instanceof Circle c) return new Circle(c.radius() * k);
        if (figure instanceof Box b) return new Box(b.height() * k, b.width());
        return figure;
    }

    static double area(Figure figure) {
        if (figure instanceof Circle c) return 3.14 * c.radius() * c.radius();
        return figure instanceof Box b ? b.width() * b.height() : 0;
    }

    static long pass(Figure[] figures, double k) {
        double total = 0;
        for (int i = 0; i < figures.length; i++) figures[i] = scaled(figures[i], k);
        for (Figure figure : figures) total += area(figure);
        return Bench.mix(0, total);
    }

    public static void main(String[] args) {
        Bench bench = new Bench(args, SIZE);
        Figure[] figures = new Figure[10_000];
        for (int i = 0; i < figures.length; i++) figures[i] = i % 7 < 3 ? new Circle(i) : i % 7 < 6 ? new Box(i, 2) : new Dot();
        while (bench.next()) {
            long hash = 0;
            for (int i = 0; i < bench.size; i++) hash = Bench.mix(hash, pass(figures, i % 2 == 0 ? 2 : 0.5));
            bench.done(hash);
        }
    }
}
