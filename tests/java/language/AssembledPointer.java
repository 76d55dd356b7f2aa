// A shrunk generated program: under -Xcomp, what escape analysis takes for a value's pointer folds to an assembled value.
@SuppressWarnings({"cast", "divzero", "finally", "identity", "overrides", "static", "this-escape", "unchecked"})
public class AssembledPointer {
    value record Box<T>(T held) {}
    static final class Cell<T> { T held; Cell(T held) { this.held = held; } }
    interface Lazy<T> { T get(); }
    static final class Thrown extends RuntimeException {
        final Object payload;
        Thrown(Object payload) { super(null, null, false, false); this.payload = payload; }
    }
    static long sum;
    static int tick;
    static int rare;
    static Object sink;
    static long bits(boolean x) { return x ? 1 : 2; }
    static long bits(long x) { return x; }
    static boolean isLocked(Object x) {
        try {
            if (x != null) x.notify();
            return x != null;
        } catch (IllegalMonitorStateException e) {
            return false;
        }
    }
    static long digest(RuntimeException e) {
        if (e instanceof Thrown t) return digest(t.payload, 1);
        long h = e.getClass().getName().length();
        for (var frame : new StackTraceElement[0]) {
            if (!frame.getClassName().startsWith("java.")) h = h * 31 + frame.getLineNumber();
        }
        return h;
    }
    static final N0 K_N0 = new N0(1, ((char) 1), ((N0) null), ((Base) null), ((Sum) null), ((short) 1));
    static final Face K_Face = K_N0;
    static final Base K_Base = K_N0;
    static void reset() {
    }
    interface Face {
    }
    sealed interface Sum extends Face {}
    static abstract value class Base implements Face {
        int inherited;
        Base(int inherited) {
            this.inherited = inherited;
            super();
        }
    }
    static value class V1 implements Sum {
        N0 f0;
        Base f1;
        V1(N0 f0, Base f1) {
            if ((rare == 1) && tick % 4 == 0) throw new Thrown(null);
            this.f0 = f0;
            if ((rare == 6) && tick % 4 == 0) throw new Thrown(null);
            this.f1 = f1;
            super();
        }
    }
    value record V3(V1 f2) implements Sum {
    }
    value record V2(N1 f3) implements Sum {
    }
    static value class V0 extends Base {
        Base f4;
        long f5;
        int f6;
        V0(int inherited, Base f4, long f5, int f6) {
            this.f4 = f4;
            this.f5 = f5;
            this.f6 = f6;
            super(inherited);
        }
    }
    static class N0 extends Base {
        char f12;
        N0 f13;
        Base f14;
        Sum f15;
        short f16;
        N0(int inherited, char f12, N0 f13, Base f14, Sum f15, short f16) {
            this.f12 = f12;
            this.f13 = f13;
            this.f14 = f14;
            this.f15 = f15;
            this.f16 = f16;
            super(inherited);
        }
    }
    static class N1 implements Face {
        int f17;
        N1(int f17) {
            super();
            this.f17 = f17;
        }
    }
    static long digest(N0 x, int depth) {
        return x == null || depth == 0 ? 0 : 2 + bits(x.inherited) * 3 + bits(x.f12) * 5;
    }
    static long digest(Object x, int depth) {
        if (x instanceof N0 y) return digest(y, depth);
        return x == null ? 0 : -1;
    }
    static Base m27(int r, Base v25, Face v26) {
        long h = 0;
        return K_Base;
    }
    static Base m33(int r, Base v29, int v30, Sum v31) {
        long h = 0;
        return ((Base) null);
    }
    static long m40(int r, Sum v38) {
        long h = 0;
        return ((long) 1);
    }
    static int entry113(int r, int n) {
        long h = 0;
        Base v115 = ((Base) null);
        int v116 = ((int) n);
        Object[] a120 = (new Object[4]);
        loop122: for (int i121 = -(0) - 0, i121n = a120.length - (0) + ((r == 1) ? 1 : 0); i121 < i121n; i121++) {
            h += digest(m27(r, K_Base, K_Face), 2);
            try {
                a120[1] = ((Object) new V1(((N0) null), v115));
            } catch (ArrayStoreException e141) {
                h++;
            }
            try {
                a120[(((int) v116) & 3)] = ((Object) null);
            } catch (ArrayStoreException e152) {
                h++;
            }
        }
        return 1;
    }
    static void enter(int entry, int r, int n) {
        switch (entry) {
            case 3 -> sum += entry113(r, n) * 31;
            default -> {}
        }
    }
    public static void main(String[] arguments) {
        for (int phase = 0; phase < 4; phase++) {
            for (tick = 0; tick < 680; tick++) {
                if (tick % 4 == 0 || rare != 0) reset();
                boolean isRare = tick >= 668 || (phase >= 2 && tick % 5 == 0);
                rare = isRare ? 1 + (phase * 2 + tick / 3 % (phase + 1)) % 6 : 0;
                for (int entry = 0; entry < 4; entry++) {
                    try {
                        enter(entry, rare, tick + phase);
                    } catch (RuntimeException e) {
                        sum = sum * 31 + digest(e);
                    }
                }
                sum = sum * 31 + digest(sink, 2) + bits(rare != 0 && isLocked(sink));
            }
            System.out.println(sum);
        }
    }
}
