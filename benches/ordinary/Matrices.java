// group: arrays
/** Multiplies matrices of doubles. SIZE is the number of products. */
public class Matrices {
    static final int SIZE = 20;
    static final int SIDE = 150;

    static double[][] product(double[][] a, double[][] b) {
        double[][] c = new double[SIDE][SIDE];
        for (int i = 0; i < SIDE; i++) {
            for (int j = 0; j < SIDE; j++) {
                double sum = 0;
                for (int k = 0; k < SIDE; k++) sum += a[i][k] * b[k][j];
                c[i][j] = sum / SIDE;
            }
        }
        return c;
    }

    public static void main(String[] args) {
        Bench bench = new Bench(args, SIZE);
        Bench.Rng rng = bench.rng();
        double[][] a = new double[SIDE][SIDE];
        for (double[] row : a) {
            for (int j = 0; j < SIDE; j++) row[j] = rng.nextDouble(0, 2);
        }
        while (bench.next()) {
            double[][] power = a;
            for (int i = 0; i < bench.size; i++) power = product(power, a);
            bench.done(Bench.mix(0, power[1][2]));
        }
    }
}
