// A short run through many sorts of bytecode. The verifier's tests change one byte of its classes at a time.
public class DamageTarget {
    abstract static value class Shape {
        int sides;

        Shape(int sides) {
            this.sides = sides < 0 ? 0 : sides;
        }

        abstract double area();
    }

    static value class Square extends Shape {
        long side;
        String name;

        Square(long side, String name) {
            if (side < 0) this.side = -side;
            else this.side = side;
            this.name = name;
            super(4);
        }

        double area() {
            return side * side;
        }
    }

    private long total;
    private Shape last;

    private synchronized void add(Shape shape, int[] counts) {
        try {
            counts[shape.sides]++;
        } catch (ArrayIndexOutOfBoundsException e) {
            total--;
        } finally {
            total += (long) shape.area();
        }
        last = shape == last ? null : shape;
    }

    public static void main(String[] args) {
        DamageTarget target = new DamageTarget();
        Square[] squares = new Square[3];
        Object[][] grid = new Object[2][2];
        for (int i = 0; i < squares.length; i++) {
            squares[i] = new Square(i % 2 == 0 ? i : -i, switch (i) {
                case 0 -> "none";
                case 1 -> "one";
                default -> null;
            });
            grid[i & 1][0] = squares[i];
            synchronized (grid) {
                if (grid[0][0] instanceof Shape shape) target.add(shape, new int[3 + i]);
            }
        }
        java.util.function.LongSupplier total = () -> target.total;
        System.out.println(total.getAsLong() + " " + squares[1].name);
    }
}
