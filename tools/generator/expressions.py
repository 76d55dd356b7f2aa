"""Expressions. Each is parenthesized or primary, has exactly the type asked for, and throws only on rare inputs."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from .model import (
    BOOLEAN,
    BOXES,
    DOUBLE,
    FLOAT,
    INT,
    LONG,
    MIN_LENGTH,
    OBJECT,
    PRIMITIVES,
    RARE_INPUTS,
    Method,
    Scope,
    Type,
    Variable,
    World,
)
from .tree import Code, code, join

# The most that one call may add to its caller's cost.
CALL_BUDGET = 1200

SMALL = ["0", "1", "2", "3", "-1", "-2", "4", "5", "7", "8", "10", "16", "31", "32", "33", "63", "64", "-8", "255"]
INT_EDGES = ["0x7fffffff", "0x80000000", "0x7ffffffe", "0x80000001", "65535", "-32768", "128", "0x40000000", "1000003"]
LONG_EDGES = ["0x7fffffffffffffffL", "0x8000000000000000L", "0xffffffffL", "0x100000000L", "0x9e3779b97f4a7c15L"]
FLOAT_EDGES = ["-0.0", "0.5", "-1.5", "2.5", "0.1", "1e10", "-1e19", "0x1p31", "0x1p63", "0x1p-149", "3e38", "1.0 / 0"]
FLOAT_EDGES += ["-1.0 / 0", "Double.NaN"]
COMPARISONS = ["<", "<=", ">", ">=", "==", "!="]


@dataclass(frozen=True)
class Want:
    type: Type
    scope: Scope
    depth: int
    is_nullable: bool = False

    def of(self, other: Type, is_nullable: bool = False) -> Want:
        """What an operand should be."""
        return Want(other, self.scope, self.depth - 1, is_nullable and other.is_reference)

    @property
    def again(self) -> Want:
        return self.of(self.type, self.is_nullable)


Rules = list[tuple[float, Callable[[Want], Code | None]]]


def default_of(wanted: Type, is_nullable: bool) -> str:
    if wanted is BOOLEAN:
        return "true"
    if not wanted.is_reference:
        return "1" if wanted is INT else f"(({wanted.name}) 1)"
    if is_nullable:
        return f"(({wanted.name}) null)"
    if wanted.kind == "array":
        return f"(new {wanted.name.replace('[]', f'[{MIN_LENGTH}]', 1)})"
    return f"K_{wanted.name}"


class Expressions:
    def __init__(self, world: World) -> None:
        self.world = world
        anything: Rules = [(5, self.leaf), (6, self.read), (2, self.conditional), (2.5, self.call)]
        anything += [(0.4, self.switch), (0.3, self.assignment), (0.15, self.through_lambda)]
        self.numbers: Rules = [*anything, (7, self.operator), (2, self.conversion), (1.5, self.library)]
        self.numbers += [(1, self.division), (0.5, self.unboxed), (0.7, self.about_object)]
        self.booleans: Rules = [*anything, (10, self.comparison), (4, self.logic), (5, self.same), (4, self.test)]
        self.references: Rules = [*anything, (9, self.creation), (1, self.erased), (1, self.downcast)]
        self.references += [(1, self.generic), (0.3, self.rarely_null), (1, self.null)]

    def make(self, want: Want) -> Code:
        want.scope.method.cost += 0 if want.scope.is_rare else want.scope.trips
        rules = self.references if want.type.is_reference else self.booleans if want.type is BOOLEAN else self.numbers
        made = self.world.first_of(rules, want) if want.depth > 0 else self.leaf(want)
        return Code([made], default_of(want.type, want.is_nullable), want.type.name)

    def value_for(self, variable: Variable, want: Want) -> Code:
        return self.make(want.of(variable.type, variable.is_nullable))

    def rare(self, scope: Scope) -> Code:
        """A condition that never holds on the usual input."""
        test = f"{scope.rare} == {self.world.between(1, RARE_INPUTS)}"
        if self.world.chance(0.4):
            return code("($ && ($ & 1) == 0)", test, self.leaf(Want(INT, scope, 0)))
        return code("($)", test)

    def noise(self, scope: Scope) -> Code:
        """A condition that follows no pattern."""
        return code("(mix($ + tick * $) < 0)", self.leaf(Want(INT, scope, 0)), self.world.between(1, 99))

    def literal(self, wanted: Type) -> Code:
        world = self.world
        if wanted is BOOLEAN:
            return code(world.pick(["true", "false"]))
        edges = FLOAT_EDGES if wanted in (FLOAT, DOUBLE) else INT_EDGES + LONG_EDGES * (2 * (wanted is LONG))
        text = world.pick(edges if world.chance(0.3) else SMALL)
        return code("($)", text) if wanted is INT else code("(($) ($))", wanted.name, text)

    def leaf(self, want: Want) -> Code:
        world = self.world
        pool = world.statics if world.chance(0.1) else [*want.scope.variables, *want.scope.elements * 3]
        fitting = [it for it in pool if it.type.is_a(want.type)]
        if fitting and world.chance(0.85 if want.type.is_reference else 0.6):
            chosen = world.pick(fitting + fitting[-3:])
            return self.adapt(code(chosen.name), chosen, want)
        if not want.type.is_reference:
            return (
                self.literal(want.type) if world.chance(0.03 if want.type is BOOLEAN else 0.3) else self.varying(want)
            )
        if want.depth > -2 and world.chance(0.7):
            return self.creation(want)
        return code(default_of(want.type, want.is_nullable and world.chance(0.6)))

    def varying(self, want: Want) -> Code:
        """A primitive that the compiler is unlikely to know: a variable, a field of one, or the driver's counter."""
        world, variables = self.world, want.scope.variables
        names = ["tick", *(it.name for it in variables if it.type in PRIMITIVES[1:])]
        for holder in (it for it in variables if not it.is_nullable):
            names += [f"{holder.name}.{it.name}" for it in holder.type.all_fields[:3] if it.type in PRIMITIVES[1:]]
        if want.type is BOOLEAN:
            return code("(((int) $ + tick & $) == 0)", world.pick(names), world.pick([1, 2, 3, 4, 15]))
        return code("(($) $)", want.type.name, world.pick(names))

    def adapt(self, value: Code, source: Variable, want: Want) -> Code:
        name = want.type.name
        if source.is_nullable and not want.is_nullable:
            other, binding = self.make(replace(want, depth=min(want.depth, 0) - 1)), self.world.fresh("p")
            if self.world.chance(0.5):
                return code("orElse(($) $, $)", name, value, other)
            return code("($ instanceof $ $ ? ($) $ : $)", value, source.type.name, binding, name, binding, other)
        return value if source.type is want.type else code("(($) $)", name, value)

    def index(self, want: Want) -> Code:
        world = self.world
        if world.chance(0.06):
            return code("($ ? $ : 0)", self.rare(want.scope), world.pick(["-1", "4", "5", "9", *INT_EDGES[:2]]))
        if world.chance(0.6):
            return code("$", world.between(0, MIN_LENGTH - 1))
        return code("($ & $)", self.make(want.of(INT)), MIN_LENGTH - 1)

    def place(self, want: Want, accepts: Callable[[Variable], bool]) -> tuple[Code, Variable] | None:
        """A field or an element, more likely of an object that a variable holds."""
        world = self.world
        places = [(it, field) for it in world.of_kind("value", "identity", "abstract") for field in it.all_fields]
        places += [(it, Variable("", it.element, it.element.is_reference)) for it in world.arrays if it.element]
        places = [place for place in places if accepts(place[1])]
        at_hand = [(it, field) for it, field in places for local in want.scope.variables if local.type is it]
        if not places:
            return None
        holder, field = world.pick(at_hand if at_hand and world.chance(0.85) else places)
        owner = self.make(replace(want.of(holder), depth=0) if world.chance(0.6) else want.of(holder))
        return (code("$.$", owner, field.name) if field.name else code("$[$]", owner, self.index(want))), field

    def read(self, want: Want) -> Code | None:
        found = self.place(want, lambda field: field.type.is_a(want.type))
        return self.adapt(*found, want) if found else None

    def conditional(self, want: Want) -> Code:
        if self.world.chance(0.3):
            unusual = replace(want.again, scope=replace(want.scope, is_rare=True))
            return code("($ ? $ : $)", self.rare(want.scope), self.make(unusual), self.make(want.again))
        condition = self.noise(want.scope) if self.world.chance(0.3) else self.make(want.of(BOOLEAN))
        return code("($ ? $ : $)", condition, self.make(want.again), self.make(want.again))

    def call(self, want: Want) -> Code | None:
        methods = [it for it in self.affordable(want.scope) if it.result.type.is_a(want.type)]
        if not methods:
            return None
        method = self.world.pick(methods)
        return self.adapt(self.invocation(method, want), method.result, want)

    def affordable(self, scope: Scope) -> list[Method]:
        return [it for it in self.world.methods if it.cost * scope.trips <= CALL_BUDGET]

    def invocation(self, method: Method, want: Want) -> Code:
        want.scope.method.cost += method.cost * want.scope.trips
        arguments = join([want.scope.rare, *(self.value_for(it, want) for it in method.parameters)], ", ")
        if method.owner is None:
            return code("$($)", method.name, arguments)
        owner = self.world.pick([method.owner, *self.world.of_kind("value", "identity", "abstract")])
        return code("$.$($)", self.make(want.of(owner)), method.name, arguments)

    def switch(self, want: Want) -> Code:
        """Its loop runs with the enclosing expression's operands, larval objects among them, on the stack."""
        counter, total = self.world.fresh("i"), Variable(self.world.fresh("t"), want.type, want.is_nullable)
        inner = replace(want.scope, trips=want.scope.trips * 4).having(total, Variable(counter, INT, is_final=False))
        inner = replace(inner, labels=())
        step = self.make(replace(want.again, scope=inner))
        loop = code("for (int $ = 0; $ < 4; $++) $ = $;", counter, counter, counter, total.name, step)
        arm = code("{\n$ $ = $;\n$\nyield $;\n}", want.type.name, total.name, self.make(want.again), loop, total.name)
        key, first = self.make(want.of(INT)), self.make(want.again)
        return code("(($) (switch ($ & 3) {\ncase 1 -> $;\ndefault -> $\n}))", want.type.name, key, first, arm)

    def assignable(self, scope: Scope) -> list[Variable]:
        """Loop counters, whose names start with `i`, are left alone so that the loops end."""
        return [it for it in scope.variables if not it.is_final and not it.name.startswith("i")]

    def assignment(self, want: Want) -> Code | None:
        targets = [it for it in self.assignable(want.scope) if it.type is want.type]
        if not targets:
            return None
        target = self.world.pick(targets)
        return self.adapt(code("($ = $)", target.name, self.value_for(target, want)), target, want)

    def captured(self, scope: Scope) -> Scope:
        """What the body of a lambda may use."""
        return replace(scope, variables=tuple(it for it in scope.variables if it.is_final), elements=())

    def through_lambda(self, want: Want) -> Code:
        body = self.make(replace(want.again, scope=self.captured(want.scope)))
        boxed = {"int": "Integer", "char": "Character"}.get(want.type.name, want.type.name.capitalize())
        name = want.type.name if want.type.is_reference else boxed
        return code("(($) ((Lazy<$>) () -> $).get())", want.type.name, name, body)

    def operator(self, want: Want) -> Code:
        world, name = self.world, want.type.name
        is_float = want.type in (FLOAT, DOUBLE)
        if world.chance(0.1):
            return code("(($) $$)", name, "-" if is_float else world.pick("-~"), self.make(want.again))
        symbol = world.pick("+-*/%+-*" if is_float else [*"++--*&|^", "<<", ">>", ">>>"])
        right = self.literal(want.type) if world.chance(0.4) else self.make(want.again)
        template = "($ $ $)" if want.type in (INT, LONG, FLOAT, DOUBLE) else f"(({name}) ($ $ $))"
        return code(template, self.make(want.again), symbol, right)

    def division(self, want: Want) -> Code | None:
        if want.type not in (INT, LONG):
            return None
        world = self.world
        divisor = code("($ | 1)", self.make(want.again))
        if world.chance(0.6):
            divisor = code("($)", world.pick(SMALL[1:] + INT_EDGES + LONG_EDGES * (want.type is LONG)))
        elif world.chance(0.4):
            divisor = code("($ - $)", want.scope.rare, world.between(1, RARE_INPUTS))
        return code("($ $ $)", self.make(want.again), world.pick("/%"), divisor)

    def conversion(self, want: Want) -> Code:
        return code("(($) $)", want.type.name, self.make(want.of(self.world.pick(PRIMITIVES[1:]))))

    def library(self, want: Want) -> Code:
        world = self.world
        operand = world.pick([INT, LONG, want.type if want.type in (FLOAT, DOUBLE) else INT, DOUBLE])
        box = {INT: "Integer", LONG: "Long", FLOAT: "Float", DOUBLE: "Double"}[operand]
        calls = ["Math.abs($)", "Math.min($, $)", "Math.max($, $)", f"{box}.compare($, $)"]
        if operand in (INT, LONG):
            unary = ["bitCount", "numberOfLeadingZeros", "numberOfTrailingZeros", "reverseBytes", "signum"]
            calls += [f"{box}.{it}($)" for it in unary]
            calls += [f"{box}.compareUnsigned($, $)", f"{box}.rotateLeft($, (int) $)", "Math.multiplyHigh($, $)"]
            calls += ["Math.floorMod($, 7)", "Math.unsignedMultiplyHigh($, $)"]
        else:
            calls += [f"Math.{it}($)" for it in ("sqrt", "floor", "ceil", "rint", "round")]
        chosen = world.pick(calls)
        operands = [self.make(want.of(operand)) for _ in range(chosen.count("$"))]
        return code(f"(({want.type.name}) {chosen})", *operands)

    def unboxed(self, want: Want) -> Code:
        return code("(($) $.$Value())", want.type.name, self.make(want.of(self.world.pick(BOXES))), "long")

    def about_object(self, want: Want) -> Code:
        world, name = self.world, want.type.name
        if world.chance(0.4):
            return code("(($) $.length)", name, self.make(want.of(world.pick(world.arrays))))
        sealed = next(it for it in world.classes if it.name == "Sum")
        arms = []
        for member in (it for it in world.of_kind("value") if it.is_a(sealed)):
            bound, inner = self.pattern(member)
            arms.append(code("case $ -> $;\n", bound, self.make(replace(want.again, scope=want.scope.having(*inner)))))
        return code("(($) (switch ($) {\n$}))", name, self.make(want.of(sealed)), join(arms))

    def pattern(self, matched: Type) -> tuple[str, list[Variable]]:
        if matched.is_record and self.world.chance(0.5):
            parts = [replace(it, name=self.world.fresh("p")) for it in matched.fields]
            return f"{matched.name}({', '.join(f'{it.type.name} {it.name}' for it in parts)})", parts
        whole = Variable(self.world.fresh("p"), matched, is_final=True)
        return f"{matched.name} {whole.name}", [whole]

    def comparison(self, want: Want) -> Code:
        operand = want.of(self.world.pick([INT, INT, INT, LONG, DOUBLE, *PRIMITIVES[1:]]))
        if self.world.chance(0.35):
            return code("(($ & $) == 0)", self.make(want.of(INT)), self.world.pick([1, 2, 3, 4, 31]))
        return code("($ $ $)", self.make(operand), self.world.pick(COMPARISONS), self.make(operand))

    def logic(self, want: Want) -> Code:
        symbol = self.world.pick(["&&", "||", "&& !", "|| !", "^", "&", "|", "=="])
        return code("($ $ $)", self.make(want.again), symbol, self.make(want.again))

    def at_hand(self, scope: Scope) -> Type:
        types = [it.type for it in scope.variables if it.type.is_reference]
        return self.world.pick(types) if types and self.world.chance(0.8) else self.world.reference()

    def same(self, want: Want) -> Code:
        left = self.at_hand(want.scope)
        right = left if self.world.chance(0.8) else OBJECT
        forms = ["($ == $)", "($ != $)", "($ == $)", "hashesAgree($, $)", "java.util.Objects.equals($, $)"]
        return code(self.world.pick(forms), self.make(want.of(left, True)), self.make(want.of(right, True)))

    def test(self, want: Want) -> Code:
        world, tested = self.world, self.at_hand(want.scope)
        if world.chance(0.15):
            return code("($.getClass() == $.class)", self.make(want.of(OBJECT)), world.reference().name)
        forms = ["($ == null)", "($ != null)", f"((Object) $ instanceof {world.reference().name})"]
        forms += [f"({want.scope.rare} != 0 && isLocked($))"]
        return code(world.pick([*forms, *forms, "java.util.Objects.hasIdentity($)"]), self.make(want.of(tested, True)))

    def creation(self, want: Want) -> Code:
        world = self.world
        known = [*world.classes, *BOXES, *(world.arrays if want.type.kind == "array" or world.chance(0.2) else [])]
        known = [it for it in known if it.kind != "abstract" and it.is_a(want.type)]
        made = world.pick([it for it in known if want.scope.is_rare or not it.is_late])
        # A store into a covariant view mostly throws, so those stay uncommon.
        if want.type.kind == "array" and not want.scope.is_rare and world.chance(0.8):
            made = want.type
        if made.element is None:
            value = code("new $($)", made.name, join((self.field_value(it, want) for it in made.all_fields), ", "))
        elif made.kind == "box":
            value = code("$.valueOf($)", made.name, self.field_value(Variable("", made.element), want))
        else:
            value = self.new_array(made, made.element, want)
        return code("($)", value) if made is want.type else code("(($) $)", want.type.name, value)

    def field_value(self, field: Variable, want: Want) -> Code:
        """Java leaves the bits of a computed NaN open, and `==` on values would see them."""
        value = self.value_for(field, want)
        return code("canonical($)", value) if field.type in (FLOAT, DOUBLE) else value

    def new_array(self, array: Type, element: Type, want: Want) -> Code:
        world = self.world
        if world.chance(0.4) and want.depth >= 0:
            items = (self.make(replace(want.of(element, True), depth=0)) for _ in range(MIN_LENGTH))
            return code("new $ { $ }", array.name, join(items, ", "))
        if world.chance(0.25) and want.depth > 0:
            form = world.pick(["$.clone()", f"java.util.Arrays.copyOf($, {world.between(MIN_LENGTH, 7)})"])
            return code(form, self.make(want.of(array)))
        length = code("$", world.pick([4, 4, 5, 6, 9, 17, 70 if want.scope.trips == 1 else 4]))
        if world.chance(0.25):
            length = code("$ + ($ & 3)", MIN_LENGTH, self.make(want.of(INT)))
        elif world.chance(0.1):
            length = code("$ ? $ : $", self.rare(want.scope), world.between(-1, 3), length)
        if element.kind == "array":
            return code("new $[$][$]", element.name.removesuffix("[]"), length, world.pick(["", str(MIN_LENGTH)]))
        return code("new $[$]", element.name, length)

    def erased(self, want: Want) -> Code:
        form = self.world.pick(["new Box<$>($).held()", "new Cell<$>($).held", "new Box<>(new Cell<$>($)).held().held"])
        return code(f"({form})", want.type.name, self.make(want.again))

    def generic(self, want: Want) -> Code:
        """Passes values as `Object` through calls that are not inlined, or not to the end."""
        world, name = self.world, want.type.name
        if world.chance(0.5):
            return code("Support.<$>either($, $, tick & 3)", name, self.make(want.again), self.make(want.again))
        step = Variable(world.fresh("p"), want.type, want.is_nullable, is_final=True)
        inner = replace(self.captured(want.scope), trips=want.scope.trips * 3).having(step)
        body, driver = self.make(replace(want.again, scope=inner)), world.pick(["iterate", "recur"])
        return code("Support.<$>$($, tick & 3, $ -> $)", name, driver, self.make(want.again), step.name, body)

    def downcast(self, want: Want) -> Code:
        world = self.world
        if world.chance(0.5):
            unusual, usual = self.make(want.of(OBJECT, True)), self.make(want.again)
            return code("(($) ($ ? $ : (Object) $))", want.type.name, self.rare(want.scope), unusual, usual)
        wider = world.pick([OBJECT, *want.type.supertypes])
        binding, name = world.fresh("p"), want.type.name
        tested, other = self.make(want.of(wider, True)), self.make(want.again)
        return code("($ instanceof $ $ ? $ : $)", tested, name, binding, binding, other)

    def rarely_null(self, want: Want) -> Code:
        return code("($ ? $ : $)", self.rare(want.scope), default_of(want.type, True), self.make(want.again))

    def null(self, want: Want) -> Code | None:
        return code(default_of(want.type, True)) if want.is_nullable else None
