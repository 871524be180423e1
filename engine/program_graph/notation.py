"""A diagram as Mermaid or DOT. Nodes get names of our own, and labels are escaped, so text stays text."""

import re
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import NamedTuple

from ..gate_text import visible

LONGEST_LINE = 100

# Even between quotes, Mermaid acts on HTML, Markdown, icons, formulas and some of its keywords.
_MEANINGFUL_IN_MERMAID = re.compile(
    r"""[^A-Za-z0-9 ,./()'=_:…-] | :(?!\d) | (?<![^\W_])_ | _(?![^\W_])
    | ^[- \d] | d(?=irection\s) | s(?=tyle) | c(?=lassDef)""",
    re.VERBOSE,
)


class Look(NamedTuple):
    brackets: tuple[str, str]  # Mermaid's
    shape: str  # DOT's
    fill: str


LOOKS = {
    "rule": Look(("[", "]"), "box", "#fde9b8"),
    "predicate": Look(("([", "])"), "ellipse", "#eeeeee"),
    "effect": Look(("([", "])"), "ellipse", "#cfe8fb"),
    "verdict": Look(("{{", "}}"), "hexagon", "#e3d7f7"),
    "fault": Look(("([", "])"), "ellipse", "#f9c9c9"),
    "note": Look((">", "]"), "note", "#ffffff"),
}


@dataclass
class Diagram:
    nodes: dict[Hashable, tuple[int, str, list[str]]] = field(default_factory=dict)
    arrows: dict[tuple[int, int, str], None] = field(default_factory=dict)  # one with a label is a negation
    links: list[tuple[int, int, str]] = field(default_factory=list)  # solid, and labelled with any text

    def node(self, key: Hashable, look: str, *lines: str) -> int:
        if key not in self.nodes:
            self.nodes[key] = (len(self.nodes), look, [_shown(line) for line in lines if line])
        return self.nodes[key][0]

    def arrow(self, start: int, end: int, negation: str = "") -> None:
        self.arrows[start, end, negation] = None

    def mermaid(self) -> str:
        lines = []
        for number, look, label in self.nodes.values():
            left, right = LOOKS[look].brackets
            lines.append(f'n{number}{left}"{"<br>".join(map(_for_mermaid, label))}"{right}:::{look}')
        lines += [
            f"n{start} {f'-. {word} .->' if word else '-->'} n{end}" for start, end, word in self.arrows
        ]
        lines += [f'n{start} -->|"{_for_mermaid(_shown(text))}"| n{end}' for start, end, text in self.links]
        used = {look for _, look, _ in self.nodes.values()}
        lines += [
            f"classDef {name} fill:{look.fill},color:#000" for name, look in LOOKS.items() if name in used
        ]
        return "\n  ".join(["flowchart LR", *lines])

    def dot(self) -> str:
        lines = ["rankdir=LR", 'node [style=filled, fontname="Helvetica"]']
        for number, look, label in self.nodes.values():
            text, (_, shape, fill) = "\\n".join(map(_for_dot, label)), LOOKS[look]
            lines.append(f'n{number} [label="{text}", shape={shape}, fillcolor="{fill}"]')
        for start, end, word in self.arrows:
            lines.append(f"n{start} -> n{end}" + f' [style=dashed, label="{word}"]' * bool(word))
        lines += [f'n{start} -> n{end} [label="{_for_dot(_shown(text))}"]' for start, end, text in self.links]
        return "\n  ".join(["digraph rules {", *lines]) + "\n}"


def _shown(text: str) -> str:
    line, half = visible(text), LONGEST_LINE // 2
    return line if len(line) <= LONGEST_LINE else f"{line[:half]}…{line[1 - half :]}"


def _for_mermaid(text: str) -> str:
    return _MEANINGFUL_IN_MERMAID.sub(lambda sign: f"#{ord(sign[0])};", text)


def _for_dot(text: str) -> str:
    return text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
