import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import javax.tools.ToolProvider;

/** Keeps javac warm. Each line of input is its arguments, separated by tabs; the reply is its status and messages. */
public class CompileServer {
    public static void main(String[] arguments) throws IOException {
        var input = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = input.readLine()) != null; ) {
            var messages = new ByteArrayOutputStream();
            int status = ToolProvider.getSystemJavaCompiler().run(null, messages, messages, line.split("\t"));
            System.out.println(status + "\t" + messages.toString().replace('\n', '\t'));
        }
    }
}
