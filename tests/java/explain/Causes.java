import java.util.function.IntSupplier;

/**
 * One allocation for each cause that --explain can name.
 *
 * <p>A comment {@code CLASS VERDICT KIND @MARK "TEXT"} says what must be found for its line: the verdict, and the kind,
 * the line and some words of the reason that costs most. {@code #MARK} names a line.
 */
public class Causes {
    static final int TRIPS = 40_000;

    value record Point(int x, int y) {}

    value record Chain(int head, Chain tail) {}

    value record Eight(long a, long b, long c, long d, long e, long f, long g, long h) {
        Eight(long n) { this(n, n, n, n, n, n, n, n); }
    }

    value record Wide(Eight a, Eight b, Eight c, Eight d, long e, long f, long g, long h, long i, long j) {}

    value record Box(Object content) {}

    record Pair(int left, int right) {}

    static final class Holder {
        Object any;
        Point point;
        Wide wide;
        Chain chain;
        int count;
    }

    interface Shape {
        int area(Object scale);

        default void fail() {
            throw new IllegalStateException(); // java.lang.IllegalStateException kept thrown "out of Causes$Shape.fail"
        }

        default Pair corner(int n) {
            Pair pair = new Pair(n, 14); // Causes$Pair kept returned @return "was not inlined (several receivers)"
            return pair; // #return
        }
    }

    static final class A implements Shape { public int area(Object scale) { return 1; } public Pair corner(int n) { return null; } public void fail() {} }
    static final class B implements Shape { public int area(Object scale) { return 2; } }
    static final class C implements Shape { public int area(Object scale) { return 3; } }
    static final class D implements Shape { public int area(Object scale) { return 4; } }
    static final class E implements Shape { public int area(Object scale) { return 5; } }
    static final class F implements Shape { public int area(Object scale) { return 6; } }
    static final Shape[] SHAPES = {new A(), new B(), new C(), new D(), new E(), new F()};

    static final Holder HOLDER = new Holder(); // Causes$Holder kept never_compiled "did not run often enough"
    static final Object[] OBJECTS = new Object[8];
    static final Object[][] ARRAYS = {
        OBJECTS, new String[1], new Pair[1], new Holder[1], new Point[1], new Integer[1], new Long[1], new Eight[] {new Eight(1)},
    };
    static Box box = new Box(HOLDER);
    static Object sink;
    static Point last;

    static int removed(int n) {
        Point point = new Point(n, 1); // Causes$Point removed warm_up "not compiled yet"
        Pair pair = new Pair(n, 2); // Causes$Pair removed warm_up "not compiled yet"
        IntSupplier sum = () -> point.x() + pair.left(); // Lambda removed warm_up "not compiled yet"
        HOLDER.point = point;
        return sum.getAsInt();
    }

    static void publish(Point point) {
        last = point; // #static
    }

    static void toStatic(int n) {
        Point point = new Point(n, 2); // Causes$Point kept stored @static @publish "the static field last"
        publish(point); // #publish
    }

    static void toField(int n) {
        Point point = new Point(n, 3); // Causes$Point kept stored @field "Causes$Holder.any" "were declared as Point"
        HOLDER.any = point; // #field
    }

    static void toElement(int n) {
        Point point = new Point(n, 4); // Causes$Point kept stored @element "an array element" "a Point[] stores it flat"
        OBJECTS[n & 7] = point; // #element
    }

    static int rarely(int n) {
        Pair pair = new Pair(n, 5); // Causes$Pair rare stored @rarely "the static field sink"
        if (n % 20 == 0) {
            sink = pair; // #rarely
        }
        return pair.left();
    }

    static int often(int n) {
        Holder holder = new Holder(); // Causes$Holder kept stored @often "the static field sink"
        if (n % 2 == 0) {
            sink = holder; // #often
        }
        return holder.count;
    }

    static int inLoop(int n) {
        Holder holder = new Holder(); // Causes$Holder kept stored @loop "the static field sink"
        for (int i = 0; i < 9 + (n & 1); i++) {
            holder.count += i;
            sink = holder; // #loop
        }
        return holder.count;
    }

    static void nested(int n) {
        Pair pair = new Pair(n, 6); // Causes$Pair kept stored @nested "held in the field Causes$Holder.any"
        Holder holder = new Holder();
        holder.any = pair;
        sink = holder; // #nested
    }

    static void nestedValue(int n) {
        Point point = new Point(n, 7); // Causes$Point kept stored @value "held in the field Causes$Holder.any"
        Holder holder = new Holder();
        holder.any = point;
        sink = holder; // #value
    }

    static int megamorphic(int n) {
        Pair scale = new Pair(n, 8); // Causes$Pair kept passed @shape "Causes$Shape.area, which was not inlined (several receivers)"
        return SHAPES[n % 6].area(scale); // #shape
    }

    static int large(Pair pair, int n) {
        n = n * 31 + (n >>> 3) ^ n / 7; n = n * 33 + (n >>> 4) ^ n / 9; n = n * 35 + (n >>> 5) ^ n / 11;
        n = n * 31 + (n >>> 3) ^ n / 7; n = n * 33 + (n >>> 4) ^ n / 9; n = n * 35 + (n >>> 5) ^ n / 11;
        n = n * 31 + (n >>> 3) ^ n / 7; n = n * 33 + (n >>> 4) ^ n / 9; n = n * 35 + (n >>> 5) ^ n / 11;
        n = n * 31 + (n >>> 3) ^ n / 7; n = n * 33 + (n >>> 4) ^ n / 9; n = n * 35 + (n >>> 5) ^ n / 11;
        n = n * 31 + (n >>> 3) ^ n / 7; n = n * 33 + (n >>> 4) ^ n / 9; n = n * 35 + (n >>> 5) ^ n / 11;
        n = n * 31 + (n >>> 3) ^ n / 7; n = n * 33 + (n >>> 4) ^ n / 9; n = n * 35 + (n >>> 5) ^ n / 11;
        n = n * 31 + (n >>> 3) ^ n / 7; n = n * 33 + (n >>> 4) ^ n / 9; n = n * 35 + (n >>> 5) ^ n / 11;
        n = n * 31 + (n >>> 3) ^ n / 7; n = n * 33 + (n >>> 4) ^ n / 9; n = n * 35 + (n >>> 5) ^ n / 11;
        n = n * 31 + (n >>> 3) ^ n / 7; n = n * 33 + (n >>> 4) ^ n / 9; n = n * 35 + (n >>> 5) ^ n / 11;
        n = n * 31 + (n >>> 3) ^ n / 7; n = n * 33 + (n >>> 4) ^ n / 9; n = n * 35 + (n >>> 5) ^ n / 11;
        n = n * 31 + (n >>> 3) ^ n / 7; n = n * 33 + (n >>> 4) ^ n / 9; n = n * 35 + (n >>> 5) ^ n / 11;
        n = n * 31 + (n >>> 3) ^ n / 7; n = n * 33 + (n >>> 4) ^ n / 9; n = n * 35 + (n >>> 5) ^ n / 11;
        n = n * 31 + (n >>> 3) ^ n / 7; n = n * 33 + (n >>> 4) ^ n / 9; n = n * 35 + (n >>> 5) ^ n / 11;
        n = n * 31 + (n >>> 3) ^ n / 7; n = n * 33 + (n >>> 4) ^ n / 9; n = n * 35 + (n >>> 5) ^ n / 11;
        n = n * 31 + (n >>> 3) ^ n / 7; n = n * 33 + (n >>> 4) ^ n / 9; n = n * 35 + (n >>> 5) ^ n / 11;
        n = n * 31 + (n >>> 3) ^ n / 7; n = n * 33 + (n >>> 4) ^ n / 9; n = n * 35 + (n >>> 5) ^ n / 11;
        n = n * 31 + (n >>> 3) ^ n / 7; n = n * 33 + (n >>> 4) ^ n / 9; n = n * 35 + (n >>> 5) ^ n / 11;
        n = n * 31 + (n >>> 3) ^ n / 7; n = n * 33 + (n >>> 4) ^ n / 9; n = n * 35 + (n >>> 5) ^ n / 11;
        n = n * 31 + (n >>> 3) ^ n / 7; n = n * 33 + (n >>> 4) ^ n / 9; n = n * 35 + (n >>> 5) ^ n / 11;
        n = n * 31 + (n >>> 3) ^ n / 7; n = n * 33 + (n >>> 4) ^ n / 9; n = n * 35 + (n >>> 5) ^ n / 11;
        return pair.left() + n;
    }

    static int toLarge(int n) {
        Pair pair = new Pair(n, 9); // Causes$Pair kept passed @large "Causes.large, which was not inlined (too large)" "make it a value class"
        return large(pair, n); // #large
    }

    static Pair descend(int depth) {
        if (depth == 0) {
            Pair pair = new Pair(depth, 10); // Causes$Pair kept returned "was not inlined (recursive)"
            return pair;
        }
        return descend(depth - 1);
    }

    static void keep(Point point, int depth) {
        if (depth > 0) keep(point, depth - 1); // Causes$Point rare stored @parameter "passed in as fields from Causes.java:"
        else last = point; // #parameter
    }

    static void reload(int n) {
        Point point = HOLDER.point; // Causes$Point kept stored @reload "read from flat storage"
        sink = point; // #reload
    }

    static void tooWide(int n) {
        Eight eight = new Eight(n);
        Wide wide = new Wide(eight, eight, eight, eight, n, n, n, n, n, n); // Causes$Wide kept stored @wide "too wide"
        HOLDER.wide = wide; // #wide
    }

    static void recursive(int n) {
        Chain chain = new Chain(n, null); // Causes$Chain kept stored @chain "recursive"
        HOLDER.chain = chain; // #chain
    }

    static int merged(int n) {
        Holder holder = HOLDER;
        if (n % 2 == 0) {
            holder = new Holder(); // Causes$Holder kept merged @merge "where paths meet"
        }
        return holder.count + n * 3; // #merge
    }

    static void mergedAndStored(int n) {
        Holder holder = HOLDER;
        if (n % 2 == 0) {
            holder = new Holder(); // Causes$Holder kept stored @onward "on the way it merges with other objects at Causes.java:"
        }
        holder.count += n * 3;
        sink = holder; // #onward
    }

    static void either(int n) {
        Point point;
        if (n % 3 != 0) point = new Point(n, 11); // Causes$Point kept stored @either "the static field last"
        else point = new Point(12, n); // Causes$Point kept stored @either "counted with those of Causes.java:"
        HOLDER.count += point.x();
        last = point; // #either
    }

    static int arrays(int n) {
        int[] sized = new int[1 + (n & 3)]; // int[] kept variable_length "not a constant"
        long[] vast = new long[1000]; // long[] kept too_long "too long"
        short[] indexed = new short[40]; // short[] kept variable_index @index "index"
        indexed[n % 40] = 1; // #index
        int[][] grid = new int[2][1 + (n & 1)]; // int[][] kept nested_array "several dimensions"
        byte[] copied = new byte[8]; // byte[] kept copied @copy "array copy"
        System.arraycopy(copied, 0, copied, 1, n & 7); // #copy
        return sized[n % sized.length] + (int) vast[n % 1000] + indexed[n & 31] + grid.length + copied[3];
    }

    static int hashed(int n) {
        Holder holder = new Holder(); // Causes$Holder kept hashed @hash "identity hash"
        return HOLDER.count = System.identityHashCode(holder); // #hash
    }

    static int traceRead() {
        Error error = new Error(); // java.lang.Error kept trace_read "asked for its stack trace"
        return error.getStackTrace().length;
    }

    static Chain fourMore(int n, Chain tail) {
        return new Chain(n, new Chain(n, new Chain(n, new Chain(n, tail)))); // Causes$Chain kept too_deep "nest too deeply"
    }

    static int tooDeep(int n) {
        return fourMore(n, fourMore(n, fourMore(n, fourMore(n, fourMore(n, fourMore(n, fourMore(n, null))))))).head();
    }

    static int compared(int n) {
        Holder holder = new Holder(); // Causes$Holder kept compared @same "=="
        if (n % 20 == 0) sink = holder;
        return new Box(holder) == box ? 1 : 0; // #same
    }

    static Object anyElement(Object[] array) {
        return array[0]; // Causes$Eight kept unknown_array "class is not known"
    }

    static int byRuntime(int n) {
        sink = java.lang.reflect.Array.newInstance(Pair.class, 1); // Causes$Pair[] kept native "Array.newArray"
        try {
            return 1 / (n & 1); // java.lang.ArithmeticException kept vm "made by the VM"
        } catch (ArithmeticException e) {
            return 0;
        }
    }

    static int rebuilt(int n) {
        Holder holder = new Holder();
        HOLDER.count = n;
        if (n == TRIPS - 1) holder.count++; // Causes$Holder removed deoptimized "went back to the interpreter"
        return holder.count;
    }

    static void boxed(int n) {
        sink = n + 1000; // java.lang.Integer kept stored "the static field sink"
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int n = 0; n < TRIPS; n++) {
            sum += removed(n) + rarely(n) + often(n) + inLoop(n) + megamorphic(n) + toLarge(n) + merged(n);
            sum += descend(7 + (n & 1)).right() + arrays(n);
            hashed(n);
            sink = SHAPES[n % 6].corner(n);
            toStatic(n);
            toField(n);
            toElement(n);
            nested(n);
            nestedValue(n);
            keep(new Point(n, 13), 23 + (n & 1));
            reload(n);
            tooWide(n);
            recursive(n);
            either(n);
            mergedAndStored(n);
            boxed(n);
            sink = anyElement(ARRAYS[n & 7]);
            sum += tooDeep(n) + compared(n) + byRuntime(n) + rebuilt(n) + traceRead();
            try {
                SHAPES[n % 6].fail();
            } catch (IllegalStateException e) {
                sum++;
            }
        }
        System.out.println(sum);
    }
}
