import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;

/** Fields, methods, constructors, generics, annotations and proxies. */
public class Reflection {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Tag { String value(); long weight() default 7; }

    sealed interface Shape permits Circle {}
    value record Circle(@Tag("r") double radius, List<String> names) implements Shape {}

    @Tag("account")
    static class Account {
        static int count;
        private long balance;
        Integer limit = 5;

        Account(long balance) { this.balance = balance; }
        long add(long amount) throws IllegalStateException { return balance += Math.toIntExact(amount); }
    }

    interface Action { Object run() throws Exception; }

    static void show(Action action) {
        try {
            System.out.println(action.run());
        } catch (Exception thrown) {
            System.out.println(thrown + " / " + thrown.getCause());
        }
    }

    public static void main(String[] args) throws Exception {
        Account account = Account.class.getDeclaredConstructor(long.class).newInstance(10);
        Method add = Account.class.getDeclaredMethod("add", long.class);
        Field balance = Account.class.getDeclaredField("balance"), limit = Account.class.getDeclaredField("limit");
        balance.setInt(account, 20);
        limit.set(account, 1000);
        Account.class.getDeclaredField("count").set(null, 'a');
        show(() -> add + " " + add.invoke(account, (byte) 1) + " " + limit.get(account) + " " + Account.count);
        show(() -> add.invoke(account, Long.MAX_VALUE));
        show(() -> add.invoke(account, "one"));
        show(() -> add.invoke("other", 1));
        show(() -> balance.getInt(account));
        show(() -> { limit.set(account, "text"); return null; });
        show(() -> Account.class.getAnnotation(Tag.class).value() + Account.class.getAnnotation(Tag.class).weight());
        Circle circle = new Circle(2, List.of("a"));
        for (var part : Circle.class.getRecordComponents()) {
            show(() -> part.getGenericType() + " " + part.getAccessor().invoke(circle) + part.getAnnotations().length);
        }
        show(() -> List.of(Shape.class.getPermittedSubclasses()) + " " + Circle.class.getNestHost() + Circle.class.isValue());
        show(() -> Array.get(Array.get(Array.newInstance(int.class, 2, 3), 1), 2) + " " + Array.getLong(new int[] {4}, 0));
        ClassLoader loader = Reflection.class.getClassLoader();
        Object proxy = Proxy.newProxyInstance(loader, new Class<?>[] {CharSequence.class}, (_, method, _) -> method.getName().length());
        show(() -> ((CharSequence) proxy).length() + " " + loader.getName() + " " + String.class.getClassLoader());
        show(() -> loader.loadClass("Missing"));
        show(() -> String.class.getPackage() + " " + StackWalker.getInstance().walk(s -> s.map(f -> f.getMethodName()).toList()).getLast());
    }
}
