import java.util.Arrays;

/** Prints what the launcher gave it. */
public class Echo {
    void main(String[] args) {
        boolean asserts = Echo.class.desiredAssertionStatus();
        IO.println(Arrays.toString(args) + " " + System.getProperty("greeting") + " " + asserts + " " + IO.readln());
    }
}
