"""Bytes into text, for every kind of file that people write: UTF-8 or UTF-16, as its first bytes say."""

from collections.abc import Iterator
from io import BufferedReader, TextIOWrapper
from json import detect_encoding
from pathlib import Path

from .errors import AgelError

NOT_TEXT = "this is not UTF-8 text; save it as UTF-8"


def decoded(content: bytes, errors: str = "strict") -> str:
    return content.decode(detect_encoding(content), errors)


def lines_of(stream: BufferedReader) -> Iterator[str]:
    """Each as soon as it arrives."""
    return TextIOWrapper(stream, detect_encoding(stream.peek(4)))


def text_of(file: Path, largest: int) -> str:
    """With `\\n` for every kind of line end. A fault's message leaves the file for the caller to name."""
    try:
        if file.exists() and (not file.is_file() or file.stat().st_size > largest):
            raise AgelError(f"this is not a file of at most {largest:,} bytes")
        with file.open("rb") as stream:
            return "".join(lines_of(stream))
    except UnicodeError:
        raise AgelError(NOT_TEXT) from None
    except OSError as error:
        raise AgelError(error.strerror) from None
