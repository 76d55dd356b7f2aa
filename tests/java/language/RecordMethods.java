// The generated equals, hashCode and toString of records, with and without identity.
public class RecordMethods {
    record Empty() {}
    value record Nothing() {}
    record All(boolean z, byte b, short s, char c, int i, long l, float f, double d, String text) {}
    value record Point(int x, double y) {}
    value record Segment(Point from, Point to) {}
    record Box<T>(T content) {}
    record Bytes(byte[] data) {}
    record Varargs(String name, int... rest) {}

    record Range(int low, int high) implements Comparable<Range> {
        Range {
            if (low > high) {
                int first = low;
                low = high;
                high = first;
            }
        }
        Range(int only) { this(only, only); }
        @Override public int low() { return -low; }
        @Override public int compareTo(Range other) { return high - other.high; }
    }

    static Segment segment(int i) {
        return new Segment(new Point(i, i < 29_990 ? i : Double.NaN), i % 10_000 == 9_999 ? null : new Point(1, -0.0));
    }

    public static void main(String[] args) {
        int hash = 0;
        int equal = 0;
        for (int i = 0; i < 30_000; i++) {
            Object other = i == 29_995 ? "other" : i == 29_996 ? null : segment(i % 7 == 0 ? i + 1 : i);
            if (segment(i).equals(other)) equal++;
            if (new Box<>(i).equals(new Box<Object>(i < 29_000 ? (Object) i : (Object) (long) i))) equal++;
            hash = hash * 31 + segment(i).hashCode() + new Range(i, 100).hashCode();
        }
        System.out.println(hash + " " + equal);

        All all = new All(true, (byte) -1, (short) -2, 'c', 4, 1L << 40, 0.5f, 1e-7, null);
        byte[] data = {1};
        record Local(long id) {}
        Object[] samples = {new Empty(), new Nothing(), all, segment(9_999), new Box<>(new Box<>("x")), new Range(5, 2), new Local(-1)};
        for (Object sample : samples) {
            System.out.println(sample + " " + sample.hashCode() + " " + sample.equals(sample) + " " + sample.equals(all));
        }
        System.out.println(new Point(0, 0.0).equals(new Point(0, -0.0)) + " " + new Empty().equals(new Empty()));
        Point otherNan = new Point(0, Double.longBitsToDouble(0x7FF8000000000001L));
        System.out.println(new Point(0, Double.NaN).equals(otherNan) + " " + (new Point(0, Double.NaN) == otherNan));
        System.out.println(new Bytes(data).equals(new Bytes(data)) + " " + new Bytes(data).equals(new Bytes(data.clone())));
        System.out.println(new Range(3).low() + " " + new Range(3).compareTo(new Range(9, 1)) + " " + new Varargs("v", 1, 2).rest().length);
    }
}
