// group: escape
/** Keeps running figures in an object that a rare audit reads, and does not keep. SIZE is the number of batches. */
public class Audit {
    static final int SIZE = 400_000;

    static final class Figures {
        long sum, squares;
        int count, greatest;

        void add(int x) {
            sum += x;
            squares += (long) x * x;
            count++;
            greatest = Math.max(greatest, x);
        }
    }

    static int audit(Figures figures) {
        StringBuilder line = new StringBuilder("count ").append(figures.count).append(", sum ").append(figures.sum);
        line.append(", squares ").append(figures.squares).append(", greatest ").append(figures.greatest);
        figures.greatest = 0;
        return line.length();
    }

    static long run(int batches, Bench.Rng rng) {
        long hash = 0;
        for (int i = 0; i < batches; i++) {
            Figures figures = new Figures();
            for (int k = 0; k < 40; k++) {
                int x = rng.nextInt(20_000);
                figures.add(x);
                if (x == 0) hash += audit(figures);
            }
            hash = Bench.mix(hash, figures.sum + figures.squares + figures.greatest);
        }
        return hash;
    }

    public static void main(String[] args) {
        Bench bench = new Bench(args, SIZE);
        while (bench.next()) bench.done(run(bench.size, bench.rng()));
    }
}
