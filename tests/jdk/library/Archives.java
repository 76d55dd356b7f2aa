import java.io.*;
import java.security.MessageDigest;
import java.util.*;
import java.util.zip.*;

/** Compression, digests, and resources in the program's own jar. */
public class Archives {
    public static void main(String[] args) throws Exception {
        byte[] text = "to be or not to be, ".repeat(5000).getBytes();
        var packed = new ByteArrayOutputStream();
        try (var zip = new ZipOutputStream(new GZIPOutputStream(packed))) {
            zip.putNextEntry(new ZipEntry("play"));
            zip.write(text);
        }
        var zip = new ZipInputStream(new GZIPInputStream(new ByteArrayInputStream(packed.toByteArray())));
        ZipEntry entry = zip.getNextEntry();
        System.out.println(entry + " " + Arrays.equals(text, zip.readAllBytes()) + " " + entry.getCrc() + " " + (packed.size() < 1000));
        System.out.println(HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(text)) + " " + UUID.nameUUIDFromBytes(text));
        try (var in = new DataInputStream(Archives.class.getResourceAsStream("Archives.class"))) {
            System.out.println(Integer.toHexString(in.readInt()) + " " + Archives.class.getResource("missing"));
        }
        System.out.println(Archives.class.getProtectionDomain().getCodeSource().getLocation().getPath().endsWith("library.jar"));
    }
}
