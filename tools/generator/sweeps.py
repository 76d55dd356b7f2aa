"""Straight loops over long primitive arrays, which a compiler can unroll or run in vectors."""

from .expressions import COMPARISONS, Expressions
from .model import BYTE, CHAR, DOUBLE, FLOAT, INT, LONG, SHORT, Scope, Type
from .tree import Code, code, join, optional

ELEMENTS = [BYTE, SHORT, CHAR, INT, INT, INT, LONG, FLOAT, DOUBLE]
# How far an access may be from the counter. The arrays have this much room at each end.
REACH = 2


class Sweep:
    def __init__(self, expressions: Expressions, scope: Scope) -> None:
        world = self.world = expressions.world
        self.expressions, self.scope = expressions, scope
        self.counter, self.invariant = world.fresh("i"), world.fresh("k")
        # A stride stands for a walk down a matrix's column.
        self.stride = world.pick([1, 1, 1, 1, 2, 3])
        usual = world.pick(ELEMENTS)
        types = [usual if world.chance(0.7) else world.pick(ELEMENTS) for _ in range(world.between(1, 3))]
        self.arrays = {world.fresh("a"): it for it in types}

    def statement(self) -> Code:
        world, length = self.world, self.world.pick([23, 37, 40, 55, 70])
        before: list[Code] = [code("int $ = mix(tick);\n", self.invariant)]
        after = [code("h = h * 31 + bits($);\n", name) for name in self.arrays]
        for index, (name, element) in enumerate(self.arrays.items()):
            made = code("fill(new $[$], tick + $)", element.name, length * self.stride, index)
            earlier = [other for other, of in list(self.arrays.items())[:index] if of is element]
            if earlier and world.chance(0.5):
                aliases = world.pick([self.expressions.rare(self.scope), code("(tick % 3 == 0)")])
                made = code("$ ? $ : $", aliases, world.pick(earlier), made)
            before.append(code("$[] $ = $;\n", element.name, name, made))
        steps = []
        for _ in range(world.pick([1, 1, 1, 2, 3])):
            name, element = world.pick(list(self.arrays.items()))
            wide = element if element in (LONG, FLOAT, DOUBLE) else INT
            if world.chance(0.6):
                steps.append(code("$ = ($) $;\n", self.access(name), element.name, self.lanes(wide, 2)))
                continue
            total = world.fresh("t")
            folds = ["@ += $", "@ -= $", "@ = Math.min(@, $)", "@ = Math.max(@, $)", "@ = @ * 31 + $", "@ *= $"]
            folds += ["@ ^= $", "@ |= $", "@ &= $"] * (wide in (INT, LONG))
            before.append(code("$ $ = $;\n", wide.name, total, self.expressions.literal(wide)))
            steps.append(code(world.pick(folds).replace("@", total) + ";\n", self.lanes(wide, 2)))
            after.append(code("h = h * 31 + bits($);\n", total))
        # A rare input makes the loop short, or runs it past the end.
        slip = code("($ ? $ : 0)", self.expressions.rare(self.scope), world.pick([1, REACH + 1, -9, -60]))
        limit = code("$ - (tick & 1) + $", length - REACH, slip if world.chance(0.5) else 0)
        form = world.pick(["@ < @n; @++"] * 6 + ["@ <= @n - 1; @++", "@ != @n && @ < 99; @++", "@ < @n; @ += 2"])
        header = code(f"for (int @ = {REACH}, @n = $; {form})".replace("@", self.counter), limit)
        loop = code("$ {\n$}\n", header, join(map(optional, steps)))
        if world.chance(0.5):
            loop = code("try {\n$} catch (ArrayIndexOutOfBoundsException $) {\nh++;\n}\n", loop, world.fresh("e"))
        return join([*before, loop, *map(optional, after)])

    def access(self, array: str) -> str:
        offset = self.world.pick(["", "", "", "", " + 1", " - 1", f" + {REACH}", f" + ({self.invariant} & 1)"])
        return f"{array}[{self.counter}{f' * {self.stride}' * (self.stride > 1)}{offset}]"

    def lanes(self, of: Type, depth: int) -> Code:
        """An expression of a type that arithmetic keeps, made of elements, the counter and invariants."""
        world, is_floating = self.world, of in (FLOAT, DOUBLE)
        if depth == 0 or world.chance(0.2):
            elements: list[Code | str] = [self.access(name) for name in self.arrays]
            leaf = world.pick([*elements, *elements, self.counter, self.invariant, self.expressions.literal(of)])
            return code("(($) $)", of.name, leaf)
        forms = ["($ + $)", "($ - $)", "($ * $)", "(-$)", "Math.abs($)", "Math.min($, $)", "Math.max($, $)"]
        forms += [f"($ {world.pick(COMPARISONS)} $ ? $ : $)"]
        if is_floating:
            forms += ["($ / $)", f"(({of.name}) Math.sqrt($))"]
        else:
            count, narrow = world.pick([1, 7, 31, 33, self.invariant]), world.pick([BYTE, SHORT, CHAR, INT])
            forms += ["($ & $)", "($ | $)", "($ ^ $)", f"(({of.name}) ({narrow.name}) $)"]
            forms += [f"($ {shift} {count})" for shift in ("<<", ">>", ">>>")]
        form = world.pick(forms)
        made = code(form, *(self.lanes(of, depth - 1) for _ in range(form.count("$"))))
        return Code([made], None, f"lanes of {of.name}")
