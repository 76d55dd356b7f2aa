import java.io.*;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.nio.file.attribute.FileTime;
import java.util.*;

/** Files through java.io and java.nio.file. */
public class FileTrees {
    public static void main(String[] args) throws IOException {
        Path root = Files.createTempDirectory("tree");
        Path file = Files.createDirectories(root.resolve("a b/c")).resolve("notes.txt");
        Files.writeString(file, "one\ndeux é\n");
        try (var out = new PrintWriter(new FileWriter(file.toFile(), true))) {
            out.println("three");
        }
        try (var in = new BufferedReader(new FileReader(file.toFile()))) {
            System.out.println(in.lines().toList().equals(Files.readAllLines(file)) + " " + Files.size(file));
        }
        Path moved = Files.move(Files.copy(file, root.resolve("copy")), root.resolve("moved"));
        try (var random = new RandomAccessFile(moved.toFile(), "rw"); var channel = random.getChannel()) {
            random.seek(4);
            random.writeInt(0x41424344);
            channel.write(ByteBuffer.wrap(new byte[] {'!'}), 0);
            System.out.println(channel.map(FileChannel.MapMode.READ_ONLY, 0, 8).getLong() + " " + channel.tryLock().isValid());
        }
        Files.setLastModifiedTime(moved, FileTime.fromMillis(86_400_123));
        Path link = Files.createSymbolicLink(root.resolve("link"), Path.of("moved"));
        System.out.println(link.toFile().lastModified() + " " + link.toRealPath().getFileName() + " " + new TreeSet<>(List.of(root.toFile().list())));
        System.out.println(new File(root.toFile(), "no/../link/.").getCanonicalFile().getParentFile().exists());
        try {
            new FileInputStream("/no/such/file").close();
        } catch (FileNotFoundException missing) {
            System.out.println(missing);
        }
        try {
            Files.delete(root);
        } catch (IOException full) {
            System.out.println(full.getClass());
        }
        try (var walk = Files.walk(root)) {
            walk.sorted(Comparator.reverseOrder()).forEach(path -> System.out.println(root.relativize(path) + " " + path.toFile().delete()));
        }
    }
}
