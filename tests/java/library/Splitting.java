import java.util.Arrays;

// split, matches and replaceAll with the regular expressions that need no groups.
public class Splitting {
    public static void main(String[] args) {
        String[] patterns = {
            ",", "", " ", ", ", "\\s+", "\\s*,\\s*", "[,;]", "\\.", "\\|", ".", "[^a-z]+", "\\d", "\\D+", "\\W", "a*", "a+?",
            ",|;", "^\\s+|\\s+$", "\\r?\\n", "[\\w.-]+", "-?\\d{1,3}", "a{2}", "[]a]", ".*b", ".*?b", "$", "|", "\\t",
        };
        String[] texts = {"", ",", "a,b,,c,,", " a  b ,\tc ", "1.22|-333;aaab", "one\r\ntwo\n", "λ, é]", "-12"};
        for (String pattern : patterns) {
            System.out.println("/" + pattern + "/");
            for (String text : texts) {
                String[] parts = text.split(pattern);
                String line = parts.length + Arrays.toString(parts) + Arrays.toString(text.split(pattern, 2))
                        + text.split(pattern, -1).length + " " + text.matches(pattern) + " "
                        + text.replaceAll(pattern, "<$0>") + " " + text.replaceFirst(pattern, "\\$");
                System.out.println(line.replace('\n', 'N').replace('\r', 'R'));
            }
        }
    }
}
