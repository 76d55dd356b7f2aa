// group: control
/** Counts the solutions of the queens puzzle by recursion, and Fibonacci numbers too. SIZE is the number of boards. */
public class Queens {
    static final int SIZE = 4;

    static boolean isSafe(int[] columns, int row, int column) {
        for (int r = 0; r < row; r++) {
            if (columns[r] == column || Math.abs(columns[r] - column) == row - r) return false;
        }
        return true;
    }

    static int place(int[] columns, int row) {
        if (row == columns.length) return 1;
        int solutions = 0;
        for (int column = 0; column < columns.length; column++) {
            if (!isSafe(columns, row, column)) continue;
            columns[row] = column;
            solutions += place(columns, row + 1);
        }
        return solutions;
    }

    static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

    public static void main(String[] args) {
        Bench bench = new Bench(args, SIZE);
        while (bench.next()) {
            long hash = 0;
            for (int i = 0; i < bench.size; i++) hash = Bench.mix(hash, place(new int[10], 0) + fibonacci(31 + i % 2));
            bench.done(hash);
        }
    }
}
