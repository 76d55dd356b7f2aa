"""A whole program: its classes, its methods, and a driver that warms them up and then surprises them."""

from dataclasses import replace

from .expressions import Want, default_of
from .hierarchy import choose_classes
from .model import BOOLEAN, BOXES, INT, OBJECT, PRIMITIVES, RARE_INPUTS, Method, Scope, Type, Variable, World
from .statements import Statements, digest
from .tree import Code, code, join, optional

_SUPPORT = """class Support {
value record Box<T>(T held) {}
static final class Cell<T> { T held; Cell(T held) { this.held = held; } }
interface Lazy<T> { T get(); }
static final class Thrown extends RuntimeException {
final Object payload;
Thrown(Object payload) { super(null, null, false, false); this.payload = payload; }
}
static final class Traced extends RuntimeException {
final Object payload;
Traced(Object payload) { this.payload = payload; }
}
interface Step<T> { T next(T value); }
static <T> T either(T a, T b, int depth) { return depth == 0 ? a : either(b, a, depth - 1); }
static <T> T recur(T value, int n, Step<T> step) { return n == 0 ? value : step.next(recur(value, n - 1, step)); }
static <T> T iterate(T value, int n, Step<T> step) {
for (int i = 0; i < n; i++) value = step.next(value);
return value;
}
static int mix(int x) { return (x * 0x9e3779b9 ^ x * 0x9e3779b9 >>> 15) * 0x85ebca6b; }
static final double[] EDGES = {0, -0.0, 1, -1, 127, -128, 0x7fffffff, 0x80000000, 0x1p63, -1.0 / 0, 0.0 / 0, 1e-40};
static double any(int x) { return (x & 0x300) == 0 ? EDGES[(x >>> 10) % EDGES.length] : x >> (x & 24); }
$static <T> T orElse(T value, T other) { return value != null ? value : other; }
static float canonical(float x) { return x == x ? x : Float.NaN; }
static double canonical(double x) { return x == x ? x : Double.NaN; }
static long bits(boolean x) { return x ? 1 : 2; }
static long bits(long x) { return x; }
static long bits(double x) { return Double.doubleToLongBits(x); }
static boolean hashesAgree(Object a, Object b) {
return a != b || System.identityHashCode(a) == System.identityHashCode(b);
}
static boolean isLocked(Object x) {
try {
if (x != null) x.notify();
return x != null;
} catch (IllegalMonitorStateException e) {
return false;
}
}
static long lines(RuntimeException e) {
long h = e.getClass().getName().length();
for (var frame : e.getStackTrace()) {
if (frame.getMethodName().equals("main")) break;
if (!frame.getClassName().startsWith("java.")) h = h * 31 + frame.getLineNumber();
}
return h;
}
}
"""
_ARRAY_SUPPORT = """static @[] fill(@[] a, int seed) {
for (int i = 0; i < a.length; i++) a[i] = (@) any(mix(seed * 99 + i));
return a;
}
static long bits(@[] a) {
long h = 0;
for (@ x : a) h = h * 31 + bits(x);
return h;
}
"""
# The superclass of every program.
SUPPORT = _SUPPORT.replace("$", "".join(_ARRAY_SUPPORT.replace("@", it.name) for it in PRIMITIVES[1:]))
COMMON = [
    "static long sum;",
    "static int tick;",
    "static int rare;",
    "static Object sink;",
    "static long digest(RuntimeException e) { return e instanceof Thrown t ? digest(t.payload, 1) : lines(e); }",
]

# The option under which a phase has enough calls for a method to be compiled, or compiled again, before the rare
# inputs at its end.
THRESHOLD = "-XX:CompileThreshold=24"
CALLS_PER_PHASE = 40
DRIVER = f"""public static void main(String[] arguments) {{
for (int phase = 0; phase < $; phase++) {{
for (tick = 0; tick < {CALLS_PER_PHASE}; tick++) {{
if (tick % 4 == 0 || rare != 0) reset();
boolean isRare = tick >= {CALLS_PER_PHASE - 8} || (phase >= $ && tick % 5 == 0);
rare = isRare ? 1 + (phase * 2 + tick / 2 % (phase + 1)) % {RARE_INPUTS} : 0;
for (int entry = 0; entry < $; entry++) {{
try {{
enter(entry, rare, tick + phase);
}} catch (RuntimeException e) {{
sum = sum * 31 + digest(e);
}}
}}
sum = sum * 31 + digest(sink, 2) + bits(rare != 0 && isLocked(sink));
}}
System.out.println(sum);
}}
}}
"""


def generate(seed: int, name: str, *, is_small: bool = False) -> Code:
    """The source of the public class `name`, which prints the same checksums on every correct JVM."""
    return Program(World(seed, is_small)).source(name)


def declare(variables: list[Variable]) -> list[str]:
    return [f"{it.type.name} {it.name}" for it in variables]


class Program:
    def __init__(self, world: World) -> None:
        self.world = world
        self.statements = Statements(world)
        self.expressions = self.statements.expressions
        choose_classes(world)
        world.statics = [world.variable("s") for _ in range(world.some(4, 4))]
        self.members: dict[Type, list[Code]] = {it: [] for it in world.classes}

    def source(self, name: str) -> Code:
        world = self.world
        methods = [self.static_method(world.between(1, 3)) for _ in range(world.some(1, 3))]
        for _ in range(world.some(1, 2)):
            self.virtual_method()
        methods += [self.static_method(world.pick([1, 2, 4, 9])) for _ in range(world.some(1, 4))]
        methods += [self.recursive_method() for _ in range(world.some(0, 1))]
        entries = [self.entry() for _ in range(world.some(3, 5))]
        calls = (optional(f"case {index} -> sum += {it}(r, n) * 31;\n") for index, (it, _) in enumerate(entries))
        enter = code(
            "static void enter(int entry, int r, int n) {\nswitch (entry) {\n$default -> {}\n}\n}\n", join(calls)
        )
        driver = code(DRIVER, Code(["4"], "2"), world.between(2, 4), len(entries))
        members = [*(f"{it}\n" for it in COMMON), *self.state(), *map(self.declaration, world.classes)]
        members += [*self.digests(), self.disturb(), *methods, *(body for _, body in entries), enter]
        return code("public class $ extends Support {\n$$}\n", name, join(map(optional, members)), driver)

    def body(self, method: Method, size: int, known: list[Variable], declarations: int = 0) -> Code:
        """Ends by looking at some of its variables, so that they are live across all that may deoptimize."""
        world, result = self.world, method.result
        statements, scope = self.statements.sequence(Scope(method, (*known, *method.parameters)), size, declarations)
        looks = []
        for variable in scope.variables:
            if world.chance(0.8 if declarations else 0.25):
                looks.append(optional(self.look_at(variable)))
        value = self.statements.value(scope, result.type, result.is_nullable)
        return code("long h = 0;\n$$$return $;\n", statements, join(looks), optional("sum += h;\n"), value)

    def look_at(self, variable: Variable) -> Code:
        name, fields = variable.name, [it for it in variable.type.all_fields if not it.type.is_reference]
        if fields and self.world.chance(0.6):
            return code(
                "if ($ != null) h = h * 31 + $;\n", name, " + ".join(f"bits({name}.{it.name})" for it in fields)
            )
        return code("h = h * 31 + $;\n", digest(name, variable.type))

    def signature(self, prefix: str) -> Method:
        world = self.world
        parameters = [world.variable("v") for _ in range(world.pick([0, 1, 1, 2, 2, 3, 7]))]
        result = world.pick(parameters) if parameters and world.chance(0.5) else world.variable("v")
        return Method(world.fresh(prefix), parameters, result)

    def header(self, method: Method) -> str:
        return f"{method.result.type.name} {method.name}({', '.join(['int r', *declare(method.parameters)])})"

    def static_method(self, size: int) -> Code:
        method = self.signature("m")
        modifiers = "static synchronized" if self.world.chance(0.05) else "static"
        text = code("$ $ {\n$}\n", modifiers, self.header(method), self.body(method, size, []))
        self.world.methods.append(method)
        return text

    def recursive_method(self) -> Code:
        """Recursion outlasts inlining, so values cross real calls in both directions."""
        world, outer = self.world, self.signature("m")
        depth = Variable("depth", INT, is_final=True)
        inner = Method(world.fresh("m"), [depth, *outer.parameters], outer.result)
        scope, below = Scope(inner, tuple(inner.parameters)), replace(outer.result, name=world.fresh("v"))
        arguments = [self.expressions.value_for(it, Want(INT, scope, 2)) for it in outer.parameters]
        call = code("$($)", inner.name, join(["r", "depth - 1", *arguments], ", "))
        base = self.statements.value(scope, below.type, below.is_nullable)
        start = code("if (depth <= 0) return $;\n$ $ = $;\n", base, below.type.name, below.name, call)
        text = code("static $ {\n$$}\n", self.header(inner), start, self.body(inner, 2, [below]))
        outer.cost = inner.cost * 4
        world.methods.append(outer)
        names = ", ".join(["r", "tick % 5", *(it.name for it in outer.parameters)])
        return code("$static $ {\nreturn $($);\n}\n", text, self.header(outer), inner.name, names)

    def virtual_method(self) -> None:
        world, method = self.world, self.signature("f")
        method.owner, costs = world.classes[0], []
        share = world.pick([0, 0.3, 0.3 if world.is_small else 0.9])
        for holder in world.classes:
            if holder is method.owner or holder.is_late or (holder.name != "Sum" and world.chance(share)):
                own = replace(method, cost=0)
                seen_as = holder.superclass if holder.is_late and holder.superclass else holder
                receiver = Variable(f"(({seen_as.name}) this)", seen_as, is_final=True)
                body = self.body(own, world.between(1, 2), [receiver])
                locks = holder.kind == "identity" and world.chance(0.3)
                modifiers = "default" if holder is method.owner else "public synchronized" if locks else "public"
                self.members[holder].append(optional(code("$ $ {\n$}\n", modifiers, self.header(method), body)))
                costs.append(own.cost)
        method.cost = max(costs)
        world.methods.append(method)

    def entry(self) -> tuple[str, Code]:
        world = self.world
        method = Method(world.fresh("entry"), [Variable("n", INT)], Variable("", INT))
        size = world.pick([2, 3, 5, 8] if world.is_small else [3, 6, 10, 16, 24])
        body = self.body(method, size, [], world.between(2, 6))
        return method.name, code("static $ {\n$}\n", self.header(method), body)

    def declaration(self, declared: Type) -> Code:
        name, members = declared.name, join(self.members[declared])
        if name == "Face":
            return code("interface Face {\n$}\n", members)
        if name == "Sum":
            return code("sealed interface Sum extends Face {}\n")
        interfaces = "Sum" if any(it.name == "Sum" for it in declared.supertypes) else "Face"
        if declared.is_record:
            components = ", ".join(declare(declared.fields))
            return code("value record $($) implements $ {\n$}\n", name, components, interfaces, members)
        kind = {"abstract": "abstract value class", "value": "value class", "identity": "class"}[declared.kind]
        parent = f"extends {declared.superclass.name}" if declared.superclass else f"implements {interfaces}"
        fields = "".join(f"{it};\n" for it in declare(declared.fields))
        initializer = optional("static { sum += 77; }\n" * declared.is_late)
        return code(
            "static $ $ $ {\n$$$$}\n", kind, name, parent, fields, initializer, self.constructor(declared), members
        )

    def constructor(self, declared: Type) -> Code:
        """May loop, throw or deoptimize between its stores, and publish the object as soon as it is whole."""
        world = self.world
        scope = Scope(Method("", [], Variable("", INT)), rare="rare")
        steps: list[Code | str] = [f"this.{it.name} = {it.name};\n" for it in declared.fields]
        for _ in range(world.pick([0, 0, 1, 2])):
            counter, rare = world.fresh("i"), self.expressions.rare(scope)
            extras = [code("if $ sum++;\n", rare), code("if ($ && tick % 4 == 0) throw new Thrown(null);\n", rare)]
            for it in declared.fields:
                if it.type is INT:
                    loop = f"for (int {counter} = 0; {counter} < 4; {counter}++) {it.name} += {counter};\n"
                    extras += [code(loop)] * 2
            steps.insert(world.between(0, len(steps)), optional(world.pick(extras)))
        inherited = declared.superclass.all_fields if declared.superclass else []
        is_early = declared.kind != "identity" or world.chance(0.3)
        steps.insert(len(steps) if is_early else 0, f"super({', '.join(it.name for it in inherited)});\n")
        if world.chance(0.3):
            after = world.pick(["sink = this;\n", "sum += digest((Object) this, 1);\n"])
            steps.append(
                optional(code("if $ $", world.pick([self.expressions.rare(scope), code("(tick % 8 == 1)")]), after))
            )
        return code("$($) {\n$}\n", declared.name, ", ".join(declare(declared.all_fields)), join(steps))

    def state(self) -> list[Code | str]:
        """A constant of each class, the static variables, and what keeps the structures in them from growing."""
        world = self.world
        constants: list[Code | str] = []
        for box in BOXES:
            assert box.element
            constants.append(f"static final {box.name} K_{box.name} = ({box.element.name}) 1000;\n")
        resets = [f"{it.name} = {default_of(it.type, it.is_nullable)};\n" for it in world.statics]
        for made in world.of_kind("value", "identity"):
            arguments = ", ".join(default_of(it.type, it.is_nullable) for it in made.all_fields)
            constants.append(f"static final {made.name} K_{made.name} = new {made.name}({arguments});\n")
            resets += [
                f"K_{made.name}.{it.name} = null;\n" for it in made.all_fields if it.is_nullable and not it.is_final
            ]
        for wide in [*world.of_kind("abstract"), OBJECT]:
            example = world.pick([it for it in world.of_kind("value", "identity") if it.is_a(wide)])
            constants.append(f"static final {wide.name} K_{wide.name} = K_{example.name};\n")
        looks = [code("sum = sum * 31 + $;\n", digest(it.name, it.type)) for it in world.statics]
        steps = [*looks, *map(code, resets), code("sink = null;\n")]
        reset = code("static void reset() {\n$}\n", join(map(optional, steps)))
        return [*constants, *(f"static {it};\n" for it in declare(world.statics)), reset]

    def digests(self) -> list[Code]:
        world, cases = self.world, []
        methods: list[Code] = []
        for known in [*reversed(world.of_kind("value", "identity")), *world.arrays]:
            if known.element is None:
                terms = [digest(f"x.{it.name}", it.type, "depth - 1") for it in known.all_fields]
            else:
                picks = ["x[0]", "x[1]", "x[2]", "x[x.length - 1]"]
                terms = [code("x.length"), *(digest(it, known.element, "depth - 1") for it in picks)]
            total = join(optional(code(" + $ * $", it, 2 * index + 3)) for index, it in enumerate(terms))
            stop = "x == null || depth == 0" + " || x.length < 3" * (known.kind == "array")
            template = "static long digest($ x, int depth) {\nreturn $ ? 0 : $$;\n}\n"
            methods.append(code(template, known.name, stop, len(methods) + 1, total))
            cases.append(optional(f"if (x instanceof {known.name} y) return digest(y, depth);\n"))
        cases += [optional(f"if (x instanceof {it.name} y) return bits(y) + {len(it.name)};\n") for it in BOXES]
        return [
            *methods,
            code("static long digest(Object x, int depth) {\n$return x == null ? 0 : -1;\n}\n", join(cases)),
        ]

    def disturb(self) -> Code:
        """Changes an object behind a call that is too deep to inline."""
        changes = []
        for holder in self.world.of_kind("identity"):
            name, of = holder.fields[0].name, holder.fields[0].type
            opposite = f"!y.{name}" if of is BOOLEAN else f"({of.name}) -y.{name}"
            changes.append(f"if (x instanceof {holder.name} y) y.{name} = {opposite};\n")
        changes += ["if (x instanceof int[] y && y.length > 1) y[1]++;\n"]
        changes += ["if (x instanceof Object[] y && y.length > 1) y[1] = y[0];\n"]
        template = (
            "static void disturb(Object x, int depth) {\nif (depth > 0) {\ndisturb(x, depth - 1);\nreturn;\n}\n$}\n"
        )
        return code(template, join(map(optional, changes)))
