// What the blocks of a method with random control flow call. The JVM's tests write that method in bytecode.
public class TangleSteps {
    value record Pair(int first, long second) {}

    static final class Cell {
        Pair held;
    }

    static Cell published;

    static Pair pair(int first, int second) { return new Pair(first, second); }
    static Pair maybe(int chance, Pair pair) { return chance % 5 == 4 ? null : pair; }
    static int first(Pair pair) { return pair.first + 1; }
    static Pair held(Cell cell) { return cell.held; }
    static Cell cell(Pair pair) { return replace(new Cell(), pair); }

    static Cell replace(Cell cell, Pair pair) {
        cell.held = pair;
        return cell;
    }

    static Cell publish(Cell cell, int chance) {
        if (chance % 7 == 6) published = cell;
        return cell;
    }

    static int failRarely(int chance) {
        if (chance % 37 == 36) throw new IllegalStateException();
        return chance;
    }

    static long digest(int i, Pair p, int j, int k, int l, Pair q, Pair r, Pair s, Cell a, Cell b) {
        long sum = ((i * 31L + j) * 31 + k) * 31 + l + (a == b ? 1 : 0) + (a == published ? 2 : 0);
        for (Pair pair : new Pair[] {p, q, r, s, a.held, b.held, published == null ? null : published.held}) {
            sum = sum * 31 + (pair == null ? -1 : pair.first * 7L + pair.second);
        }
        return sum;
    }
}
