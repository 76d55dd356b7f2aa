import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;

// PrintStream and System, ending in an exit that must flush the output and skip finally.
public class Printing {
    public static void main(String[] args) {
        PrintStream out = System.out;
        out.print(true);
        out.print('é');
        out.print(-1);
        out.print(1L << 40);
        out.print(0.1f);
        out.print(0.1);
        out.print(new char[] {'λ', '!'});
        out.print((String) null);
        out.println((Object) null);
        out.println(new char[] {'o', 'k'});
        out.print('\uD83D');
        out.println('\uDE00');
        out.println("lone \uD83D and \uDE00");
        out.append("abc", 1, 2).append(null).append('c').format("%d%n", 5).write('A');
        out.write(new byte[] {'x', 'B', '\n'}, 1, 2);
        out.flush();
        System.err.println("not part of the output");

        PrintStream hex = new PrintStream(new OutputStream() {
            @Override public void write(int b) throws IOException {
                if (b == '!') throw new IOException("refused");
                out.print(Integer.toHexString(b & 0xFF) + " ");
            }
        });
        hex.println("a€");
        out.println(hex.checkError());
        hex.print("!");
        out.println(hex.checkError());

        out.println(System.getProperty("no.such.property") + " " + System.getProperty("no.such.property", "fallback"));
        out.println(System.getenv("NO_SUCH_VARIABLE") + " " + System.lineSeparator().length());
        long start = System.nanoTime();
        System.gc();
        Runtime runtime = Runtime.getRuntime();
        out.println((System.nanoTime() >= start) + " " + (System.currentTimeMillis() > 1_600_000_000_000L));
        out.println((runtime.freeMemory() <= runtime.totalMemory()) + " " + (runtime.maxMemory() > 0));
        try {
            out.println("leaving");
            System.exit(3);
        } finally {
            out.println("never printed");
        }
    }
}
