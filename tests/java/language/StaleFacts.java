// What compiled code knows of an array or a counter stops being true: a call changes an element, or the counter wraps.
public class StaleFacts {
    value record Point(int x, int y) {}

    /** Recursion keeps it from being inlined to the end. */
    static void change(int[] numbers, Object[] objects, Point[] points, int depth) {
        if (depth > 0) {
            change(numbers, objects, points, depth - 1);
            return;
        }
        numbers[1]++;
        objects[1] = objects[1] == null ? numbers : null;
        points[1] = new Point(points[1].y + 1, points[1].x);
    }

    static int readTwice(int[] numbers, Object[] objects, Point[] points) {
        int number = numbers[1], x = points[1].x;
        Object object = objects[1];
        change(numbers, objects, points, 6);
        return numbers[1] - number + (objects[1] == object ? 0 : 10) + 100 * (points[1].x - x);
    }

    static int sumInSteps(int[] numbers, int first, int limit, int step) {
        int sum = 0;
        for (int i = first; i < limit; i += step) sum += numbers[i];
        return sum;
    }

    public static void main(String[] args) {
        int[] numbers = new int[8];
        Object[] objects = new Object[2];
        Point[] points = {null, new Point(1, 2)};
        long sum = 0;
        for (int n = 0; n < 3000; n++) {
            sum = sum * 31 + readTwice(numbers, objects, points);
            try {
                sum += sumInSteps(numbers, 1, 8, n == 2990 ? Integer.MAX_VALUE : 1 + n % 3);
            } catch (ArrayIndexOutOfBoundsException e) {
                System.out.println(e.getMessage());
            }
        }
        System.out.println(sum);
    }
}
