// group: objects
/** Virtual calls and type tests over six classes. SIZE is the number of passes. */
public class Shapes {
    static final int SIZE = 1_000;

    interface Round {}

    abstract static class Shape {
        double size = 1;

        abstract double area();

        void grow(double by) { size = size * 0.5 + by; }
    }

    static class Square extends Shape { double area() { return size * size; } }
    static class Cube extends Square { double area() { return 6 * super.area(); } }
    static class Triangle extends Shape { double area() { return size * size * 0.433; } }
    static class Circle extends Shape implements Round { double area() { return size * size * Math.PI; } }
    static class Ball extends Circle { double area() { return 4 * super.area(); } }
    static class Dot extends Shape implements Round { double area() { return 0; } }

    static double pass(Shape[] shapes, int round) {
        double total = 0;
        for (Shape shape : shapes) {
            if (shape instanceof Round) shape.grow(round & 3);
            total += shape.area();
        }
        return total;
    }

    public static void main(String[] args) {
        Bench bench = new Bench(args, SIZE);
        Shape[] shapes = new Shape[10_000];
        for (int i = 0; i < shapes.length; i++) {
            shapes[i] = switch (i / 3 % 6) {
                case 0 -> new Square();
                case 1 -> new Cube();
                case 2 -> new Triangle();
                case 3 -> new Circle();
                case 4 -> new Ball();
                default -> new Dot();
            };
        }
        while (bench.next()) {
            long hash = 0;
            for (int i = 0; i < bench.size; i++) hash = Bench.mix(hash, pass(shapes, i));
            bench.done(hash);
        }
    }
}
