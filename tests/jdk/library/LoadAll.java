import java.io.IOException;
import java.util.zip.ZipFile;

/** Loads, verifies and initializes every class in the jars that it is given, which must be on the class path. */
public class LoadAll {
    static boolean initializes(String file) {
        try {
            return Class.forName(file.replace(".class", "").replace('/', '.')) != null;
        } catch (ClassNotFoundException | LinkageError _) {
            return false;
        }
    }

    public static void main(String[] args) throws IOException {
        long count = 0;
        for (String path : args) {
            try (var jar = new ZipFile(path)) {
                var files = jar.stream().map(entry -> entry.getName()).filter(name -> name.endsWith(".class"));
                count += files.filter(LoadAll::initializes).count();
            }
        }
        System.out.println(count + " classes");
    }
}
