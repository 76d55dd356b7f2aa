import java.util.Arrays;
import java.util.Objects;

// Class, Enum and Objects.
public class Classes {
    enum Planet { MARS, VENUS { @Override public String toString() { return "evening star"; } } }
    interface Shape {}
    value record Square(int side) implements Shape {}
    abstract static value class Base {}

    static void show(Object... results) { System.out.println(Arrays.deepToString(results)); }

    static void fails(Runnable action) {
        try {
            action.run();
            show("returned");
        } catch (RuntimeException e) {
            show(e);
        }
    }

    public static void main(String[] args) throws ClassNotFoundException {
        class Local {}
        Class<?>[] types = {
            Classes.class, Object.class, String.class, Integer.class, int.class, void.class, int[][].class, Square[].class,
            Shape.class, Square.class, Base.class, Planet.class, Planet.VENUS.getClass(), Local.class, new Shape() {}.getClass(),
        };
        for (Class<?> type : types) {
            show(type, type.getSimpleName(), type.getCanonicalName(), type.getTypeName(), type.getPackageName(),
                    type.getSuperclass(), type.getComponentType(), type.getDeclaringClass(), type.getModifiers());
            show(type.isArray(), type.isPrimitive(), type.isInterface(), type.isValue(), type.isEnum(), type.isRecord(),
                    type.isAnonymousClass(), type.isLocalClass(), type.isMemberClass(), type.isInstance(new Square(1)),
                    Shape.class.isAssignableFrom(type), Object[].class.isAssignableFrom(type));
        }
        show(Square.class.getInterfaces(), Class.forName("Classes$Square"), Planet.class.getEnumConstants(), Shape.class.getEnumConstants());
        show(Planet.valueOf("VENUS"), Planet.VENUS.name(), Planet.VENUS.getDeclaringClass(), Planet.MARS.compareTo(Planet.VENUS));
        fails(() -> Planet.valueOf("PLUTO"));
        fails(() -> Planet.valueOf(null));
        fails(() -> String.class.cast(1));
        fails(() -> String.class.asSubclass(Shape.class));
        try {
            Class.forName("no.such.Type");
        } catch (ClassNotFoundException e) {
            show(e);
        }

        show(Objects.hash(1, "a", null, 2.5), Objects.toString(null, "none"), Objects.requireNonNullElse(null, 3),
                Objects.deepEquals(new int[1], new int[1]), Objects.equals(new Square(1), new Square(1)));
        show(Objects.hasIdentity(args), Objects.hasIdentity(1), Objects.hasIdentity(null), Objects.hasIdentity((Runnable) () -> {}));
        Object plain = new Object();
        show(plain.toString().equals("java.lang.Object@" + Integer.toHexString(System.identityHashCode(plain))));
        fails(() -> Objects.requireNonNull(null, () -> "supplied"));
        fails(() -> Objects.requireIdentity(new Square(1)));
        fails(() -> Objects.checkIndex(3, 3));
        fails(() -> Objects.checkFromToIndex(2, 1, 3));
        fails(() -> Objects.checkFromIndexSize(2, Integer.MAX_VALUE, 3));
    }
}
