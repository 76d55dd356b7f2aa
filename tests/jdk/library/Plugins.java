import java.io.IOException;

/** A class loader of the program's own. */
public class Plugins {
    public static class Greeter1 implements Runnable {
        public void run() { System.out.println(getClass().getName() + " " + getClass().getClassLoader().getName()); }
    }

    public static void main(String[] args) throws Exception {
        var loader = new ClassLoader("plugins", Plugins.class.getClassLoader()) {
            @Override
            protected Class<?> findClass(String name) throws ClassNotFoundException {
                try (var in = getParent().getResourceAsStream("Plugins$Greeter1.class")) {
                    byte[] bytes = new String(in.readAllBytes(), "ISO-8859-1").replace("Greeter1", "Greeter2").getBytes("ISO-8859-1");
                    return defineClass(name, bytes, 0, bytes.length);
                } catch (IOException cause) {
                    throw new ClassNotFoundException(name, cause);
                }
            }
        };
        ((Runnable) Class.forName("Plugins$Greeter2", true, loader).getConstructor().newInstance()).run();
    }
}
