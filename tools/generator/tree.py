"""Source text as a tree whose nodes know what simpler text may take their place."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass


@dataclass(eq=False, slots=True)
class Code:
    parts: list[Text]
    simplest: str | None = None
    # A descendant of the same sort may replace a node.
    sort: str | None = None

    @property
    def children(self) -> list[Code]:
        return [part for part in self.parts if isinstance(part, Code)]

    def nearest(self, sort: str) -> Iterator[Code]:
        """The outermost descendants of a sort."""
        for child in self.children:
            yield from [child] if child.sort == sort else child.nearest(sort)

    def __str__(self) -> str:
        return "".join(map(str, self.parts))


Text = Code | str | int


def code(template: str, *holes: Text) -> Code:
    """The template with each `$` filled in."""
    parts = _spaced(template).copy()
    parts[1::2] = holes
    return Code(parts)


@functools.lru_cache(4096)
def _spaced(template: str) -> list[Text]:
    return list(re.split(r"(\$)", template))


def join(items: Iterable[Text], separator: str = "") -> Code:
    return Code([part for item in items for part in (separator, item)][1:])


def optional(text: Text, sort: str | None = None) -> Code:
    """Text that shrinking may try to leave out."""
    return Code([text], "", sort)


def render(tree: Code) -> str:
    """The source, indented by its braces."""
    lines, depth = [], 0
    for line in str(tree).splitlines():
        depth -= line.startswith("}")
        lines.append("    " * depth + line)
        depth += line.endswith("{")
    return "\n".join(lines) + "\n"
