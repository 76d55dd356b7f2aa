"""The types and methods of a program, and what is in scope at a point of it."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import TypeVar

T = TypeVar("T")

# Every array is at least this long, so that most indices are known to be good.
MIN_LENGTH = 4
# The rare inputs are numbered from 1 to this. The usual input is 0.
RARE_INPUTS = 6


@dataclass(eq=False)
class Type:
    name: str
    # One of primitive, box, value, identity, abstract and array.
    kind: str
    supertypes: list[Type] = field(default_factory=list)
    fields: list[Variable] = field(default_factory=list)
    # What an array or a box holds.
    element: Type | None = None
    superclass: Type | None = None
    is_record: bool = False
    # Whether only rare paths make one, so that it is loaded after code has been compiled.
    is_late: bool = False

    def is_a(self, other: Type) -> bool:
        if self.kind == other.kind == "array" and self.element and other.element:
            return self.element.is_a(other.element)
        return self is other or (other is OBJECT and self.is_reference) or other in self.supertypes

    @property
    def is_reference(self) -> bool:
        return self.kind != "primitive"

    @property
    def all_fields(self) -> list[Variable]:
        return (self.superclass.all_fields if self.superclass else []) + self.fields


@dataclass(frozen=True)
class Variable:
    name: str
    type: Type
    # One that is not nullable is still null on some rare inputs.
    is_nullable: bool = False
    is_final: bool = False


@dataclass
class Method:
    name: str
    parameters: list[Variable]
    result: Variable
    # About how many expressions a call evaluates.
    cost: int = 0
    owner: Type | None = None


BOOLEAN, BYTE, SHORT, CHAR, INT, LONG, FLOAT, DOUBLE = PRIMITIVES = [
    Type(name, "primitive") for name in ("boolean", "byte", "short", "char", "int", "long", "float", "double")
]
OBJECT = Type("Object", "abstract")
BOXES = [Type(name, "box", element=held) for name, held in (("Integer", INT), ("Long", LONG), ("Double", DOUBLE))]


@dataclass(frozen=True)
class Scope:
    method: Method
    variables: tuple[Variable, ...] = ()
    # The expression that holds the number of the rare input.
    rare: str = "r"
    # How often this point runs in one call.
    trips: int = 1
    labels: tuple[str, ...] = ()
    # Array elements that the enclosing loops walk over.
    elements: tuple[Variable, ...] = ()
    is_rare: bool = False
    can_return: bool = True

    def having(self, *variables: Variable) -> Scope:
        return replace(self, variables=self.variables + variables)


class World:
    """What a program has declared so far, and its source of chance."""

    def __init__(self, seed: int, is_small: bool) -> None:
        self.random = Random(seed)
        self.is_small = is_small
        self.classes: list[Type] = []
        self.arrays: list[Type] = []
        self.statics: list[Variable] = []
        self.methods: list[Method] = []
        self._favourites: list[Type] = []
        self._numbers = itertools.count()
        self._emphasis: dict[str, float] = {}

    def fresh(self, prefix: str) -> str:
        return f"{prefix}{next(self._numbers)}"

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, items: Sequence[T]) -> T:
        return self.random.choice(items)

    def between(self, low: int, high: int) -> int:
        return self.random.randint(low, high)

    def some(self, low: int, high: int) -> int:
        """How many of a part a program has. A small one has about a third as many."""
        count = self.between(low, high)
        if not self.is_small:
            return count
        return count // 3 or self.chance(count / 4)

    def emphasis(self, feature: str) -> float:
        """Each program leaves some features out and overdoes others, which reaches further than an even mix."""
        if feature not in self._emphasis:
            self._emphasis[feature] = self.pick([0.02, 0.5, 1, 1, 1, 4])
        return self._emphasis[feature]

    def first_of(self, rules: Sequence[tuple[float, Callable[..., T | None]]], *arguments: object) -> T:
        """Draws rules by weight until one applies."""
        weights = [weight * self.emphasis(rule.__name__) for weight, rule in rules]
        while True:
            made = self.random.choices(rules, weights)[0][1](*arguments)
            if made is not None:
                return made

    def of_kind(self, *kinds: str) -> list[Type]:
        return [it for it in self.classes if it.kind in kinds and not it.is_late]

    def primitive(self) -> Type:
        return self.pick([INT, INT, INT, INT, LONG, LONG, DOUBLE, *PRIMITIVES])

    def reference(self) -> Type:
        groups = {kind: self.of_kind(kind) for kind in ("value", "identity", "abstract")}
        groups |= {"array": self.arrays, "box": BOXES, "object": [OBJECT]}
        weights = [weight * self.emphasis(name) for weight, name in zip((6, 6, 3, 3, 1, 1), groups, strict=True)]
        return self.pick(self.random.choices(list(groups.values()), weights)[0])

    def favourite(self) -> Type:
        """One of a few types, so that variables meet and alias."""
        if len(self._favourites) < 3:
            self._favourites.append(self.reference())
        return self.pick(self._favourites)

    def variable(self, prefix: str) -> Variable:
        chosen = self.primitive() if self.chance(0.25) else self.favourite() if self.chance(0.6) else self.reference()
        return Variable(self.fresh(prefix), chosen, chosen.is_reference and self.chance(0.3))
