"""Programs that are large in one way, each beside a tenth of its size, to show how compile time grows."""

from collections.abc import Callable

from .tree import Code, code

TEMPLATE = """public class $ {
value record Pair(int a, long b) {}
static final class Node {
int count;
Node next;
}
static int total;
static Object sink;
static long run(int n, int[] data) {
long h = n;
Pair p = new Pair(n, 1);
$return h + p.b();
}
public static void main(String[] arguments) {
int[] data = new int[8];
long sum = 0;
for (int n = 0; n < 700; n++) sum = sum * 31 + run(n, data);
System.out.println(sum + total);
}
}
"""


def long_method(steps: int) -> str:
    """A step is about 80 bytes of bytecode: branches, a value, a store, a range check and a handler."""
    step = (
        "if ((n + @ & 3) == 0) p = new Pair(p.a() + 1, h);\n"
        "else h = h * 31 + data[p.a() & 7];\n"
        "try {\nh += @ / (data[1] | 1);\n} catch (ArithmeticException e) {\nh--;\n}\n"
        "data[n & 7] += (int) h;\n"
    )
    return "".join(step.replace("@", str(index + 200)) for index in range(steps))


def nested_loops(depth: int) -> str:
    """Each loop changes a value and an object that the loop around it made. Most make only one trip."""
    head = (
        "Node o@ = new Node();\n"
        "for (int i@ = 0; i@ <= ((n + @ & 15) == 0 ? 1 : 0); i@++) {\n"
        "o@.count += data[i@];\n"
        "p = new Pair(p.a() + i@, p.b() + o@.count);\n"
    )
    tail = "data[i@]++;\n}\nh = h * 31 + o@.count;\n"
    heads = [head.replace("@", str(level)) for level in range(depth)]
    return "".join(heads + [tail.replace("@", str(level)) for level in reversed(range(depth))])


def virtual_objects(count: int) -> str:
    """A list whose nodes are all alive, and none on the heap, across a merge and a deoptimization point."""
    made = "".join(
        f"node = new Node();\nnode.count = n + {index};\nnode.next = list;\nlist = node;\n" for index in range(count)
    )
    middle = "if ((n & 1) == 0) list.count++;\ntotal++;\nif (n == 690) sink = list;\n"
    return "Node list = null, node;\n" + made + middle + "h += list.count;\nlist = list.next;\n" * count


SHAPES: dict[str, tuple[Callable[[int], str], int]] = {
    "LongMethod": (long_method, 790),
    "NestedLoops": (nested_loops, 20),
    "VirtualObjects": (virtual_objects, 1000),
}


def limit_programs() -> dict[str, Code]:
    """The source of each class."""
    return {
        name + suffix: code(TEMPLATE, name + suffix, body(size // divisor))
        for name, (body, size) in SHAPES.items()
        for suffix, divisor in (("", 1), ("Tenth", 10))
    }
