"""Parsing, with the grammar's blind spots covered."""

import re

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

_parser = Parser(Language(tree_sitter_bash.language()))

# The grammar ends a word at a line continuation, and misses the end of a line before a backslash.
_JOINED_WORD = re.compile(rb"(?<=[^\s\\])\\\n(?=\S)")
_LEADING_ESCAPE = re.compile(rb"(?<!\\)\n\\(?=\w)")
_TEXT = ("heredoc_body", "heredoc_content", "raw_string", "comment")
_WORD = re.compile(r"[^\s;|&()<>`'\"\\]+")


def parse(text: str) -> Node:
    data = text.encode()
    root = _parser.parse(data).root_node
    if "\\\n" not in text and "\n\\" not in text:
        return root

    def is_text(found: re.Match[bytes]) -> bool:
        node = root.descendant_for_byte_range(found.start(), found.end())
        return node is not None and node.type in _TEXT

    # Replacements keep their length, so that offsets into the first tree still hold.
    mended = _LEADING_ESCAPE.sub(lambda found: found[0] if is_text(found) else b"\n ", data)
    mended = _JOINED_WORD.sub(lambda found: found[0] if is_text(found) else b"", mended)
    return root if mended == data else _parser.parse(mended).root_node


def unparsed_words(root: Node) -> list[str]:
    """The distinct words from the first statement that the grammar could not follow, onwards."""
    first = next((child for child in root.children if child.has_error), root)
    text = (root.text or b"")[first.start_byte - root.start_byte :].decode(errors="replace")
    return list(dict.fromkeys(_WORD.findall(text)))
