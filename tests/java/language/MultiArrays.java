import java.io.Serializable;
import java.util.Arrays;

// Arrays of several dimensions: creation, ragged and empty shapes, subtyping and cloning.
public class MultiArrays {
    value record Cell(int n, double weight) {}

    static int shape(int a, int b, int c) {
        long[][][] cube = new long[a][b][c];
        cube[a - 1][b - 1][c - 1] = 5;
        return cube.length * 100 + cube[0].length * 10 + cube[0][0].length + (int) cube[0][0][0];
    }

    static String types(Object o) {
        return o.getClass().getName() + " " + (o instanceof Object[]) + " " + (o instanceof Object[][]) + " "
                + (o instanceof Cloneable[]) + " " + (o instanceof Serializable) + " " + (o instanceof Record[][]) + " "
                + (o instanceof int[][]);
    }

    public static void main(String[] args) {
        Cell[][] grid = new Cell[8][8];
        long total = 0;
        for (int i = 0; i < 30_000; i++) {
            total += shape(1 + i % 2, 1 + i % 3, 2);
            Cell old = grid[i & 7][i >> 3 & 7];
            grid[i & 7][i >> 3 & 7] = old == null ? new Cell(1, 0) : new Cell(old.n + 1, old.weight + i);
            int[][] small = {{i, 1}, {2}, {}};
            total += small[0][0] + small[i % 3].length;
        }
        System.out.println(total + " " + grid[3][5]);

        for (int[] size : new int[][] {{-1, 1, 1}, {1, -2, 1}, {0, 1, -3}, {0, 1, 1}, {1, 1, 0}}) {
            try {
                System.out.println(shape(size[0], size[1], size[2]));
            } catch (RuntimeException e) {
                System.out.println(e);
            }
        }
        System.out.println(Arrays.deepToString(new Object[] {
            new boolean[1][2], new byte[2][1], new short[1][0], new float[0][3], new double[2][], new Cell[1][2][],
        }));
        for (Object o : new Object[] {new int[0], new int[0][0], new int[0][0][0], grid, grid[0], new String[1][1]}) {
            System.out.println(types(o));
        }
        Cell[][] shallow = grid.clone();
        Cell[] row = grid[0].clone();
        shallow[0][0] = null;
        System.out.println(grid[0][0] + " " + row[0] + " " + (shallow != grid) + " " + (shallow[1] == grid[1]));
        try {
            Object[][] erased = grid;
            erased[0] = new Record[1];
        } catch (ArrayStoreException e) {
            System.out.println(e);
        }
    }
}
