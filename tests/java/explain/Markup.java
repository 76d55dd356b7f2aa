/** Text that a page or a graph file might take for its own: </script><img src=x onerror="document.title='run'"> */
public class Markup {
    // The tests rename this field in the class file to <img src=x>"&lt\n, which is as long.
    static Object placeholderOfName;

    record Pair(int left, int right) {}

    static int step(int n) {
        Pair pair = new Pair(n, "<!--<script>".length());
        if (n % 10 == 0) placeholderOfName = pair;
        return pair.right();
    }

    public static void main(String[] args) {
        int sum = 0;
        for (int n = 0; n < 2000; n++) sum += step(n);
        System.out.println(sum + step(args.length));
    }
}
