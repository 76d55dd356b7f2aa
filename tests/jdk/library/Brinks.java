import java.util.*;
import java.util.stream.*;

/** The heap and the stack run out inside the library, and the program carries on. */
public class Brinks {
    record Node(List<Node> children) {}

    static String attempt(Runnable action) {
        try {
            action.run();
            return "finished";
        } catch (StackOverflowError | OutOfMemoryError e) {
            return e.getClass().getSimpleName();
        }
    }

    public static void main(String[] args) {
        Node cycle = new Node(new ArrayList<>());
        cycle.children.add(cycle);
        for (int round = 0; round < 2; round++) {
            System.out.println(attempt(cycle::hashCode) + " " + attempt(cycle::toString));
            System.out.println(attempt(() -> "ab".repeat(100_000).matches("(a|b)*")));
            if (args.length == 0) continue;
            System.out.println(attempt(() -> LongStream.iterate(0, i -> i + 1).boxed().collect(Collectors.toSet())));
            System.out.println(attempt(() -> {
                var map = new TreeMap<Optional<Long>, String>(Comparator.comparing(Optional::get));
                for (long i = 0; ; i++) map.put(Optional.of(i), "value " + i);
            }));
        }
    }
}
