import java.util.*;
import java.util.stream.*;

/** Gatherers, scanning, and a map whose keys all collide. */
public class Pipelines {
    record Key(int id) implements Comparable<Key> {
        @Override public int hashCode() { return 1; }
        @Override public int compareTo(Key other) { return Integer.compare(id, other.id); }
    }

    void main() {
        var colliding = IntStream.range(0, 200).boxed().collect(Collectors.toMap(Key::new, i -> i * i));
        IO.println(colliding.get(new Key(150)) + " " + Stream.iterate(1, i -> i * 3).limit(7).gather(Gatherers.windowSliding(5)).toList());
        var scanner = new Scanner("3 apples 4.5e1");
        IO.println(scanner.nextInt() + scanner.next() + scanner.nextDouble() + " " + new Scanner(System.in).hasNext());
        IO.println(EnumSet.complementOf(EnumSet.of(java.time.DayOfWeek.MONDAY)) + " " + Optional.of(1000).equals(Optional.of(1000)));
    }
}
