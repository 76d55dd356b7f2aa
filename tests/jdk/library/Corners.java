import java.io.*;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.*;
import java.util.function.*;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.stream.*;

/** What needs the VM's help in the library's less travelled parts. */
public class Corners {
    static final class Broken {
        static int value = Integer.parseInt("none");
    }

    @SuppressWarnings("unchecked")
    static <T> T copy(T object) throws IOException, ClassNotFoundException {
        var bytes = new ByteArrayOutputStream();
        try (var out = new ObjectOutputStream(bytes)) {
            out.writeObject(object);
        }
        return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    public static void main(String[] args) throws Exception {
        long captured = 40 + args.length;
        System.out.println(copy((LongUnaryOperator & Serializable) x -> x + captured).applyAsLong(2));
        var words = copy(new TreeSet<>(Comparator.comparing((Function<String, Integer> & Serializable) String::length)));
        words.addAll(List.of("three", "a", "to"));
        System.out.println(words);

        for (int attempt = 0; attempt < 2; attempt++) {
            try {
                Broken.value++;
            } catch (LinkageError e) {
                System.out.println(e + " / " + e.getCause().getClass().getName());
            }
        }

        Path file = Files.createTempFile("corners", null), copy = file.resolveSibling(file.getFileName() + ".copy");
        try (var channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            var mapped = channel.map(FileChannel.MapMode.READ_WRITE, 0, 8).load();
            mapped.put((byte) 7);
            mapped.force();
        }
        Files.copy(file, copy, StandardCopyOption.COPY_ATTRIBUTES);
        var owner = Files.getOwner(copy);
        var found = file.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(owner.getName());
        System.out.println(Files.readAllBytes(copy)[0] + " " + owner.equals(found) + " " + Files.getFileStore(file).isReadOnly());
        Files.delete(file);
        Files.delete(copy);

        var sheet = new StreamSource(new StringReader("""
            <stylesheet version='1.0' xmlns='http://www.w3.org/1999/XSL/Transform'>
              <output method='text'/><template match='/'><value-of select='count(//b)'/></template>
            </stylesheet>"""));
        var text = new StringWriter();
        TransformerFactory.newInstance().newTransformer(sheet)
                .transform(new StreamSource(new StringReader("<a><b/><b/></a>")), new StreamResult(text));
        System.out.println(text + " " + javax.tools.ToolProvider.getSystemJavaCompiler().name());
    }
}
