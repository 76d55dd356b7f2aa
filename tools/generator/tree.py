"""Source text as a tree whose nodes know what simpler text may take their place."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field


@dataclass(eq=False)
class Code:
    parts: list[Code | str]
    simplest: str | None = None
    # A descendant of the same sort may replace a node.
    sort: str | None = None
    children: list[Code] = field(init=False)

    def __post_init__(self) -> None:
        self.become(self.parts)

    def become(self, parts: list[Code | str]) -> None:
        self.parts = parts
        self.children = [part for part in parts if isinstance(part, Code)]

    def nearest(self, sort: str) -> Iterator[Code]:
        """The outermost descendants of a sort."""
        for child in self.children:
            yield from [child] if child.sort == sort else child.nearest(sort)

    def __str__(self) -> str:
        return "".join(map(str, self.parts))


Text = Code | str | int


def code(template: str, *holes: Text) -> Code:
    """The template with each `$` filled in."""
    pieces = template.split("$")
    parts: list[Code | str] = [pieces[0]]
    for hole, piece in zip(holes, pieces[1:], strict=True):
        parts += [hole if isinstance(hole, Code) else str(hole), piece]
    return Code(parts)


def join(items: Iterable[Text], separator: str = "") -> Code:
    holes = list(items)
    return code(separator.join("$" * len(holes)), *holes)


def optional(text: Text, sort: str | None = None) -> Code:
    """Text that shrinking may try to leave out."""
    return Code([code("$", text)], "", sort)


def render(tree: Code) -> str:
    """The source, indented by its braces."""
    lines, depth = [], 0
    for line in str(tree).splitlines():
        depth -= line.startswith("}")
        lines.append("    " * depth + line)
        depth += line.endswith("{")
    return "\n".join(lines) + "\n"
