import java.io.*;
import java.util.*;

/** An object graph goes to bytes and back. */
public class Serialization {
    record Span(int from, String unit, java.time.LocalDate day) implements Serializable {}

    static class Node implements Serializable {
        final String name;
        Span span = new Span(4, "m", java.time.LocalDate.of(2020, 1, 2));
        transient int cache = 9;
        List<Node> next = new ArrayList<>();
        Map<String, Integer> weights = new HashMap<>(Map.of("w", 3));

        Node(String name) { this.name = name; }
    }

    public static void main(String[] args) throws Exception {
        Node node = new Node("loop");
        node.next.add(node);
        var bytes = new ByteArrayOutputStream();
        try (var out = new ObjectOutputStream(bytes)) {
            out.writeObject(node);
        }
        Node copy = (Node) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        System.out.println(copy.name + " " + copy.cache + " " + (copy.next.get(0) == copy) + copy.weights + copy.span + Arrays.hashCode(bytes.toByteArray()));
    }
}
