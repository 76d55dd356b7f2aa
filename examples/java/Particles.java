import java.util.Arrays;

/**
 * Particles orbit a star and bounce off the walls of a box: {@code Particles [STEPS]}.
 *
 * <p>Every vector operation makes a new object. They are value objects, so the JIT can keep them in registers.
 */
public class Particles {
    value record Vec(double x, double y) {
        Vec plus(Vec other) { return new Vec(x + other.x, y + other.y); }

        Vec times(double factor) { return new Vec(x * factor, y * factor); }

        double length() { return Math.sqrt(x * x + y * y); }
    }

    static final double TIME_STEP = 0.002;
    static final double WALL = 1.5;

    /** Follows one particle and returns where it ends. */
    static Vec fly(Vec position, Vec velocity, int steps) {
        for (int i = 0; i < steps; i++) {
            double distance = position.length();
            Vec gravity = position.times(-1 / (distance * distance * distance));
            velocity = velocity.plus(gravity.times(TIME_STEP));
            position = position.plus(velocity.times(TIME_STEP));
            if (Math.abs(position.x) > WALL) velocity = new Vec(-velocity.x, velocity.y);
        }
        return position;
    }

    public static void main(String[] args) {
        int steps = args.length > 0 ? Integer.parseInt(args[0]) : 2_000;
        int particles = 500;
        char[][] sky = new char[15][49];
        for (char[] row : sky) Arrays.fill(row, ' ');

        Vec sum = new Vec(0, 0);
        for (int i = 0; i < particles; i++) {
            double radius = 0.25 + 1.1 * i / particles;
            double side = i % 2 == 0 ? 1 : -1;
            Vec end = fly(new Vec(side * radius, 0), new Vec(0, side * 1.03 / Math.sqrt(radius)), steps);
            sum = sum.plus(end);
            int row = Math.clamp(Math.round(7 + end.y / WALL * 8), 0, 14);
            int column = Math.clamp(Math.round(24 + end.x / WALL * 18), 0, 48);
            sky[row][column] = '.';
        }
        sky[7][24] = '*';

        for (char[] row : sky) System.out.println(new String(row).stripTrailing());
        Vec centre = sum.times(1.0 / particles);
        System.out.printf("centre of mass after %d steps: (%.6f, %.6f)%n", steps, centre.x, centre.y);
    }
}
