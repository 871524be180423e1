"""Changing a list or a scalar in YAML text, leaving every other character as it was.

Even round-tripping YAML libraries re-indent what they write, so this only asks the parser where things
are, and splices the text there. Layouts that defeat it (a list shared through an alias) give a text that
means something else: the caller has to parse the result and compare.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

INDENT = 2


class Splice(NamedTuple):
    start: int
    end: int
    text: str

    def apply(self, text: str) -> str:
        return text[: self.start] + self.text + text[self.end :]

    def inverse(self, text: str) -> Splice:
        """The splice that gives `text` back."""
        return Splice(self.start, self.start + len(self.text), text[self.start : self.end])


class Scalar(str):
    """A value that stands by itself, where an item would be put in a list."""


class Place(NamedTuple):
    """The deepest node that exists along a path of keys."""

    node: Node
    key: Node | None  # None at the root
    in_flow: bool
    missing: Sequence[str]


def addition(text: str, path: Sequence[str], item: str) -> Splice:
    """Put `item` last in the list at `path`, making whatever is missing on the way."""
    place = _locate(text, path)
    if place is None:
        return _new_lines(text, len(text), _block(path, item, 0))
    node = place.node
    if isinstance(node, ScalarNode) or not node.value:
        return _fill(text, place, item)
    if isinstance(node, MappingNode):
        return _add_key(text, place, item)
    last = node.value[-1]
    if node.flow_style:  # type: ignore[attr-defined]
        return Splice(_end(last), _end(last), f", {item}")
    dash = text[_line_start(text, _start(last)) : _start(last)]
    return _new_lines(text, _next_line(text, _end(last)), [dash + item])


def assignment(text: str, path: Sequence[str], value: str) -> Splice:
    """Make `value` the value at `path`."""
    place = _locate(text, path)
    if place is None or place.missing:
        return addition(text, path, Scalar(value))
    start, end = _start(place.node), _end(_last_written(place.node))
    return Splice(start, end, value if start < end else f" {value}")


def deletion(text: str, path: Sequence[str]) -> Splice:
    """Take out the key at `path`, with its value."""
    place = _locate(text, path)
    if place is None or place.key is None or place.missing:
        raise LookupError(path)
    entry = Node("", None, place.key.start_mark, _last_written(place.node).end_mark)
    return _cut_with_comma(text, entry) if place.in_flow else _cut_line(text, entry)


def _last_written(node: Node) -> Node:
    """The parser has a block end where the next key starts, past any comments."""
    if isinstance(node, ScalarNode) or node.flow_style:  # type: ignore[attr-defined]
        return node
    return _last_written(node.value[-1][1] if isinstance(node, MappingNode) else node.value[-1])


def removal(text: str, path: Sequence[str], item: str) -> list[Splice]:
    """Take the first `item` out of the list at `path`. The splices apply in order."""
    place = _locate(text, path)
    if place is None or place.key is None or not isinstance(place.node, SequenceNode):
        return []
    entry = next((entry for entry in place.node.value if entry.value == item), None)
    if entry is None:
        return []
    if place.node.flow_style:
        return [_cut_with_comma(text, entry)]
    if len(place.node.value) > 1:
        return [_cut_line(text, entry)]
    after_colon = text.index(":", _end(place.key)) + 1
    return [_cut_line(text, entry), Splice(after_colon, after_colon, " []")]


def _locate(text: str, path: Sequence[str]) -> Place | None:
    root = yaml.compose(text, yaml.SafeLoader)
    if root is None:
        return None
    place = Place(root, None, False, path)
    while place.missing and isinstance(place.node, MappingNode):
        matches = [(key, value) for key, value in place.node.value if key.value == place.missing[0]]
        if not matches:
            break
        key, value = matches[-1]  # of repeated keys, the last counts
        place = Place(value, key, bool(place.node.flow_style), place.missing[1:])
    return place


def _fill(text: str, place: Place, item: str) -> Splice:
    """Replace an empty value: nothing at all, `null`, `[]` or `{}`."""
    start, end = _start(place.node), _end(place.node)
    if place.key is None:
        return _new_lines(text, start, _block(place.missing, item, 0))._replace(end=end)
    if start < end:
        return Splice(start, end, _flow(place.missing, item))
    if place.in_flow:
        return Splice(start, end, " " + _flow(place.missing, item))
    lines = _block(place.missing, item, _column(place.key) + INDENT)
    return _new_lines(text, _next_line(text, end), lines)


def _add_key(text: str, place: Place, item: str) -> Splice:
    first_key = place.node.value[0][0]
    if place.node.flow_style:  # type: ignore[attr-defined]
        name, *rest = place.missing
        return Splice(_start(first_key), _start(first_key), f"{name}: {_flow(rest, item)}, ")
    if place.key is not None:
        position = _next_line(text, _end(place.key))
    elif _ends_in_open_block_scalar(text):
        position = _line_start(text, _start(first_key))
    else:
        position = _end(place.node)
    return _new_lines(text, position, _block(place.missing, item, _column(first_key)))


def _ends_in_open_block_scalar(text: str) -> bool:
    """If so, a newline at the end of the text would become part of the last value."""
    return not text.endswith("\n") and yaml.safe_load(text) != yaml.safe_load(text + "\n")


def _block(keys: Sequence[str], item: str, column: int) -> list[str]:
    lines = [f"{key}:" for key in keys]
    lines[-1:] = [f"{lines[-1]} {item}"] if isinstance(item, Scalar) else [*lines[-1:], f"- {item}"]
    return [" " * (column + depth * INDENT) + line for depth, line in enumerate(lines)]


def _flow(keys: Sequence[str], item: str) -> str:
    return (
        f"{{{keys[0]}: {_flow(keys[1:], item)}}}"
        if keys
        else item
        if isinstance(item, Scalar)
        else f"[{item}]"
    )


def _new_lines(text: str, position: int, lines: list[str]) -> Splice:
    newline = "\r\n" if "\r\n" in text else "\n"
    opening = "" if position == _line_start(text, position) else newline
    return Splice(position, position, opening + newline.join(lines) + newline)


def _cut_with_comma(text: str, entry: Node) -> Splice:
    start, end = _start(entry), _end(entry)
    if following := re.match(r"\s*,( +(?=[^\s#]))?", text[end:]):
        return Splice(start, end + following.end(), "")
    preceding = re.search(r", *\Z", text[:start])
    return Splice(preceding.start() if preceding else start, end, "")


def _cut_line(text: str, entry: Node) -> Splice:
    """A comment that shares the line stays."""
    start, end = _line_start(text, _start(entry)), _next_line(text, _end(entry))
    comment = text.find("#", _end(entry), end)
    return Splice(start, end, "") if comment < 0 else Splice(text.find("-", start), comment, "")


def _line_start(text: str, position: int) -> int:
    return text.rfind("\n", 0, position) + 1 or int(text.startswith("\ufeff"))


def _next_line(text: str, position: int) -> int:
    return text.find("\n", position) + 1 or len(text)


def _start(node: Node) -> int:
    return int(node.start_mark.index)


def _end(node: Node) -> int:
    return int(node.end_mark.index)


def _column(node: Node) -> int:
    return int(node.start_mark.column)
