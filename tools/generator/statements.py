"""Statements. Every one can complete normally as far as javac can tell, and every loop ends."""

from collections.abc import Callable
from dataclasses import replace

from .expressions import Expressions, Want
from .model import BOOLEAN, INT, LONG, OBJECT, Scope, Type, Variable, World
from .sweeps import Sweep
from .tree import Code, code, join, optional

# Loops stop nesting where a point would run more often than this in one call.
MAX_TRIPS = 60
CAUGHT = ["RuntimeException", "RuntimeException", "Thrown", "NullPointerException", "IndexOutOfBoundsException"]
CAUGHT += ["Traced", "ArithmeticException | ClassCastException | ArrayStoreException"]

Rules = list[tuple[float, Callable[[Scope, int], Code | None]]]


def digest(value: Code | str, of: Type, depth: str = "2") -> Code:
    """A `long` that depends on the value."""
    return code("digest($, $)", value, depth) if of.is_reference else code("bits($)", value)


class Statements:
    def __init__(self, world: World) -> None:
        self.world = world
        self.expressions = Expressions(world)
        self.simple: Rules = [(6, self.assign), (6, self.store), (4, self.observe), (2, self.escape), (2, self.jump)]
        self.simple += [(2, self.invoke), (0.6, self.copy), (0.8, self.swap), (0.7, self.throw), (1, self.update)]
        self.simple += [(2, self.meddle), (3, self.touch)]
        self.any: Rules = [*self.simple, (5, self.branch), (3, self.rare_branch), (4, self.counted_loop)]
        self.any += [(2.5, self.array_loop), (1, self.other_loop), (2.5, self.attempt), (1.5, self.lock)]
        self.any += [(1, self.switch), (1, self.match), (2, self.sweep), (1.5, self.coin_toss)]

    def want(self, scope: Scope, of: Type = INT, is_nullable: bool = False) -> Want:
        return Want(of, scope, self.world.pick([0, 1, 1, 1, 2, 2, 3]), is_nullable)

    def value(self, scope: Scope, of: Type, is_nullable: bool = False) -> Code:
        return self.expressions.make(self.want(scope, of, is_nullable))

    def block(self, scope: Scope, size: int) -> Code:
        return self.sequence(scope, size)[0]

    def sequence(self, scope: Scope, size: int, declarations: int = 0) -> tuple[Code, Scope]:
        """About `size` statements, nested ones included, and the scope after them."""
        world = self.world
        made: list[Code] = []
        size = max(size, 1)
        while size > 0:
            if len(made) < declarations or world.chance(0.2):
                local = replace(world.variable("v"), is_final=world.chance(0.15))
                first = self.value(scope, local.type, local.is_nullable)
                made.append(optional(code("$ $ = $;\n", local.type.name, local.name, first)))
                scope = scope.having(local)
                continue
            share = world.between(1, size)
            statement = world.first_of(self.any if share > 1 else self.simple, scope, share - 1)
            made.append(optional(statement, "statement"))
            size -= share if next(statement.nearest("block"), None) else 1
        return Code([join(made)], "", "block"), scope

    def assign(self, scope: Scope, _size: int) -> Code | None:
        targets = self.expressions.assignable(scope)
        if not targets:
            return None
        target = self.world.pick(targets + [it for it in targets if it.type.is_reference])
        return code("$ = $;\n", target.name, self.value(scope, target.type, target.is_nullable))

    def update(self, scope: Scope, _size: int) -> Code | None:
        """Replaces a value by one that differs in some fields."""
        targets = [it for it in self.expressions.assignable(scope) if it.type.kind in ("value", "identity")]
        if not targets:
            return None
        target, want = self.world.pick(targets), self.want(scope)
        fields = [
            code(f"{target.name}.{it.name}")
            if self.world.chance(0.6) and it.is_final
            else self.expressions.field_value(it, want)
            for it in target.type.all_fields
        ]
        guard = f"if ({target.name} != null) " if target.is_nullable else ""
        return code("$$ = new $($);\n", guard, target.name, target.type.name, join(fields, ", "))

    def swap(self, scope: Scope, _size: int) -> Code | None:
        targets = self.expressions.assignable(scope)
        pairs = [(a, b) for a in targets for b in targets if a != b and replace(a, name=b.name) == b]
        if not pairs:
            return None
        (a, b), spare = self.world.pick(pairs), self.world.fresh("t")
        return code(f"{a.type.name} {spare} = {a.name}; {a.name} = {b.name}; {b.name} = {spare};\n")

    def store(self, scope: Scope, _size: int) -> Code | None:
        world = self.world
        found = self.expressions.place(self.want(scope), lambda field: not field.is_final)
        if scope.elements and world.chance(0.5):
            element = world.pick(scope.elements)
            found = code(element.name), element
        if found is None:
            return None
        place, field = found
        is_number = not field.type.is_reference and field.type is not BOOLEAN
        symbol = world.pick(["=", "+=", "-="]) if is_number else "="
        store = code("$ $ $;\n", place, symbol, self.value(scope, field.type, field.is_nullable))
        if field.type.kind == "abstract" and not field.name.isidentifier() and world.chance(0.7):
            return code("try {\n$} catch (ArrayStoreException $) {\nh++;\n}\n", store, world.fresh("e"))
        return store

    def observe(self, scope: Scope, _size: int) -> Code:
        world = self.world
        of = world.primitive() if world.chance(0.7) else self.expressions.at_hand(scope)
        total = "h" if world.chance(0.8) else "sum"
        return code("$ = $ * 31 + $;\n", total, total, digest(self.value(scope, of, of.is_reference), of))

    def escape(self, scope: Scope, _size: int) -> Code:
        world = self.world
        target = world.pick(world.statics)
        objects = [it for it in scope.variables if it.type.is_reference]
        store = code("$ = $;\n", target.name, self.value(scope, target.type, target.is_nullable))
        if objects and world.chance(0.6):
            store = code(world.pick(["sink = $;\n", "sink = $;\n", "disturb($, 3);\n"]), world.pick(objects).name)
        if world.chance(0.25):
            return store
        return code("if $ $", self.condition(scope), store)

    def meddle(self, scope: Scope, _size: int) -> Code:
        """Reaches whatever has escaped last, by a way that the compiler cannot follow."""
        world, alias = self.world, self.world.fresh("p")
        objects = [it for it in scope.variables if it.type.kind in ("identity", "array")]
        if not objects or world.chance(0.3):
            return code("disturb(sink, 3);\n")
        known = world.pick(objects)
        if world.chance(0.3):
            return code("h += bits(sink == $);\n", known.name)
        change = self.touch(replace(scope, variables=(Variable(alias, known.type, is_final=True),)), 0) or ""
        return code("if (sink instanceof $ $) {\n$}\n", known.type.name, alias, change)

    def touch(self, scope: Scope, _size: int) -> Code | None:
        """Reads or writes an object that a variable holds, and may first let it escape on a path that does run."""
        world = self.world
        objects = [it for it in scope.variables if it.type.kind in ("identity", "array")]
        if not objects:
            return None
        holder = world.pick(objects)
        if element := holder.type.element:
            slot = Variable(f"{holder.name}[{world.between(0, 2)}]", element, element.is_reference)
        else:
            field = world.pick(holder.type.all_fields)
            slot = replace(field, name=f"{holder.name}.{field.name}")
        access = code("h = h * 31 + $;\n", digest(slot.name, slot.type, "1"))
        if not slot.is_final and world.chance(0.6):
            # A store that the next one overwrites still shows if that one's value throws or deoptimizes.
            values = [self.value(scope, slot.type, slot.is_nullable) for _ in range(world.pick([1, 1, 2]))]
            access = code("{\n$}\n", join(code("$ = $;\n", slot.name, it) for it in values))
        leak = optional(f"if (tick % {world.pick([5, 23, 61])} == 3) sink = {holder.name};\n" * world.chance(0.3))
        return code("$$$", leak, f"if ({holder.name} != null) " * holder.is_nullable, access)

    def condition(self, scope: Scope) -> Code:
        if self.world.chance(0.5):
            return self.expressions.rare(scope)
        return code("(($ + tick & $) == 0)", self.value(scope, INT), self.world.pick([1, 3, 7, 63]))

    def jump(self, scope: Scope, _size: int) -> Code | None:
        world, result = self.world, scope.method.result
        if scope.labels and world.chance(0.8):
            return code(
                "if $ $ $;\n", self.condition(scope), world.pick(["break", "continue"]), world.pick(scope.labels)
            )
        if not scope.can_return:
            return None
        value = self.value(scope, result.type, result.is_nullable)
        return code("if $ {\nsum += h;\nreturn $;\n}\n", self.condition(scope), value)

    def throw(self, scope: Scope, _size: int) -> Code:
        condition = self.condition(scope) if self.world.chance(0.3) else self.expressions.rare(scope)
        thrown = self.world.pick(["Thrown", "Thrown", "Traced"])
        return code("if $ throw new $($);\n", condition, thrown, self.value(scope, OBJECT, True))

    def invoke(self, scope: Scope, _size: int) -> Code | None:
        methods = self.expressions.affordable(scope)
        if not methods:
            return None
        method = self.world.pick(methods)
        call = self.expressions.invocation(method, self.want(scope))
        return code("$;\n", call) if self.world.chance(0.4) else code("h += $;\n", digest(call, method.result.type))

    def copy(self, scope: Scope, _size: int) -> Code:
        world = self.world
        array = world.pick([it.type for it in scope.variables if it.type.kind == "array"] or world.arrays)
        start = self.expressions.index(self.want(scope))
        source, target = self.value(scope, array), self.value(scope, array)
        return code("System.arraycopy($, $ % 3, $, $, 2);\n", source, start, target, world.between(0, 2))

    def branch(self, scope: Scope, size: int) -> Code:
        condition = self.value(scope, BOOLEAN) if self.world.chance(0.6) else self.condition(scope)
        if self.world.chance(0.4):
            return code("if ($) {\n$}\n", condition, self.block(scope, size))
        return code("if ($) {\n$} else {\n$}\n", condition, self.block(scope, size // 2), self.block(scope, size // 2))

    def coin_toss(self, scope: Scope, _size: int) -> Code:
        """A branch that cannot be predicted, with arms that conditional moves could replace."""
        arms = [join(self.assign(scope, 0) or "" for _ in range(self.world.between(low, 2))) for low in (1, 0)]
        return code("if $ {\n$} else {\n$}\n", self.expressions.noise(scope), *arms)

    def rare_branch(self, scope: Scope, size: int) -> Code:
        body = self.block(replace(scope, is_rare=True), min(size, 3))
        return code("if $ {\n$}\n", self.expressions.rare(scope), body)

    def loop(self, header: Code, scope: Scope, trips: int, size: int, footer: str = "") -> Code | None:
        if scope.trips * trips > MAX_TRIPS:
            return None
        label = self.world.fresh("loop")
        body = self.block(replace(scope, trips=scope.trips * trips, labels=(*scope.labels, label)), size)
        return code("$: $ {\n$}$\n", label, header, body, footer)

    def counted_loop(self, scope: Scope, size: int) -> Code | None:
        world, trips = self.world, self.world.pick([1, 2, 3, 3, 4, 5, 9])
        of = LONG if world.chance(0.1) else INT
        forms = [f"@ = 0; @ < {trips}; @++"] * 3 + [f"@ = {trips}; @ > 0; @--", f"@ = -1; @ <= {trips}; @ += 2"]
        forms += [f"@ = 0x7fffffff - {trips}; @ < 0x7fffffff; @++", f"@ = 0x80000000 + {trips}; @ > 0x80000000; @--"]
        forms += [f"@ = 0, @n = $ & {trips}; @ < @n; @++"] * 3 + [f"@ = $ & {trips}; @ != 0; @ >>= 1"]
        forms += [f"@ = $ & {trips}; @ >= 0; @--", f"@ = 0x7fffffff - {trips}; @ > 0 && @ <= 0x7fffffff; @ += 2"]
        counter, form = world.fresh("i"), world.pick(forms)
        holes = [self.value(scope, INT) for _ in range(form.count("$"))]
        header = code(f"for ({of.name} {form.replace('@', counter)})", *holes)
        return self.loop(header, scope.having(Variable(counter, of)), trips, size)

    def array_loop(self, scope: Scope, size: int) -> Code | None:
        """Walks an array at an offset. Rare inputs push an end of the walk just outside it."""
        world = self.world
        of = world.pick([it.type for it in scope.variables if it.type.kind == "array"] or world.arrays)
        assert of.element
        array, counter = Variable(world.fresh("a"), of, is_final=True), world.fresh("i")
        offset = world.pick(["0", "0", "1", "-1", "2", "0x7ffffff0", "(tick & 3)", "-tick"])
        slips = [code("($ ? 1 : 0)", self.expressions.rare(scope)) if world.chance(0.3) else "0" for _ in range(2)]
        length = f"{array.name}.length" if world.chance(0.5) else f"Math.min({array.name}.length, 6)"
        low, high = code("-($) - $", offset, slips[0]), code("$ - ($) + $", length, offset, slips[1])
        forms = ["@ = $, @n = $; @ < @n; @++"] * 4 + ["@ = $, @n = $ - 1; @ <= @n; @++"]
        forms += ["@n = $, @ = $ - 1; @ >= @n; @--", "@ = $, @n = $; @ < @n; @ += 2", "@n = $, @ = $; --@ >= @n;"]
        header = code(f"for (int {world.pick(forms).replace('@', counter)})", low, high)
        element = Variable(f"{array.name}[{counter} + {offset}]", of.element, of.element.is_reference)
        inner = replace(scope.having(array, Variable(counter, INT)), elements=(*scope.elements, element))
        loop = self.loop(header, inner, 7, size)
        return loop and code("$ $ = $;\n$", of.name, array.name, self.value(scope, of), loop)

    def sweep(self, scope: Scope, _size: int) -> Code | None:
        if scope.trips > 1:
            return None
        scope.method.cost += 0 if scope.is_rare else 400
        return Sweep(self.expressions, scope).statement()

    def other_loop(self, scope: Scope, size: int) -> Code | None:
        world, counter = self.world, self.world.fresh("i")
        if world.chance(0.3):
            of = world.pick(world.arrays)
            assert of.element
            item = Variable(world.fresh("v"), of.element, of.element.is_reference)
            header = code("for ($ $ : $)", of.element.name, item.name, self.value(scope, of))
            return self.loop(header, scope.having(item), 8, size)
        inner = scope.having(Variable(counter, INT))
        if world.chance(0.5):
            loop = self.loop(code("do"), inner, 3, size, f" while (++{counter} < 3);")
        else:
            loop = self.loop(
                code("while ($++ < 4 && ($ || $ < 2))", counter, self.value(inner, BOOLEAN), counter), inner, 4, size
            )
        return loop and code("int $ = 0;\n$", counter, loop)

    def attempt(self, scope: Scope, size: int) -> Code:
        world, name = self.world, self.world.fresh("e")
        body, handler = self.block(scope, size - 1), self.block(scope, 1)
        caught = world.pick(CAUGHT)
        # An exception that is only partly looked at, or not at all, need not be made.
        looks = [f"digest({name})", f"digest({name})", "1"] + [f"digest({name}.payload, 1)"] * 3 * (caught == "Traced")
        if caught == "Traced":
            body = code("$$", body, optional(self.throw(scope, 0)))
        catch = code(" catch ($ $) {\nh += $;\n$}", caught, name, world.pick(looks), handler)
        if world.chance(0.6):
            return code("try {\n$}$\n", body, catch)
        return code("try {\n$}$ finally {\n$}\n", body, catch if world.chance(0.5) else "", self.block(scope, 1))

    def lock(self, scope: Scope, size: int) -> Code:
        world = self.world
        objects = [it for it in scope.variables if it.type.kind in ("identity", "array")]
        held = [it.type for it in objects]
        monitor = self.value(scope, world.pick(held or world.of_kind("identity")))
        if world.chance(0.15):
            monitor = code("$ ? $ : $", self.expressions.rare(scope), self.value(scope, OBJECT, True), monitor)
        body = self.block(scope, size)
        if objects and world.chance(0.5):
            look = f"if (r != 0) h += bits(isLocked({world.pick(objects).name}));\n"
            return code("synchronized ($) {\n$$}\n$", monitor, body, optional(look), optional(look))
        return code("synchronized ($) {\n$}\n", monitor, body)

    def switch(self, scope: Scope, size: int) -> Code:
        world, scale = self.world, self.world.pick([1, 1, 1000])
        labels = [f"case {key * scale}" for key in world.random.sample(range(-2, 6), 3)] + ["default"]
        arms = [
            optional(code("$: {\n$}\n$", label, self.block(scope, size // 4), "break;\n" * world.chance(0.7)))
            for label in labels
        ]
        return code("switch (($ + tick) % 6 * $) {\n$}\n", self.value(scope, INT), scale, join(arms))

    def match(self, scope: Scope, size: int) -> Code:
        matched = self.world.pick(self.world.of_kind("value", "identity"))
        pattern, bound = self.expressions.pattern(matched)
        tested = self.value(scope, self.world.pick([OBJECT, *matched.supertypes]), True)
        return code("if ($ instanceof $) {\n$}\n", tested, pattern, self.block(scope.having(*bound), size))
