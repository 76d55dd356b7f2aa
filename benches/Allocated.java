import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;

/** Runs the kernel that the first argument names, and then writes what its thread allocated to stderr. */
public class Allocated {
    public static void main(String[] args) throws ReflectiveOperationException {
        Class.forName(args[0]).getMethod("main", String[].class).invoke(null, (Object) Arrays.copyOfRange(args, 1, args.length));
        System.err.println("allocated " + ((ThreadMXBean) ManagementFactory.getThreadMXBean()).getCurrentThreadAllocatedBytes());
    }
}
