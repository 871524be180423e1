"""Sets of small numbers, kept as the bits of an int."""

from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import compress, count
from operator import or_

_DIGIT_VALUES = bytes.maketrans(b"01", b"\0\1")


def union(sets: Iterable[int]) -> int:
    return reduce(or_, sets, 0)


def pack(numbers: Iterable[int]) -> int:
    return union([1 << number for number in numbers])


def pack_many(numbers: Iterable[int], limit: int) -> int:
    """As `pack`, but quicker for many numbers, all below `limit`."""
    digits = bytearray(b"0" * (limit + 1))
    for number in numbers:
        digits[number] = 49  # the digit 1
    return int(digits[::-1], 2)


def members(bits: int) -> list[int]:
    return list(compress(count(), bin(bits)[:1:-1].encode().translate(_DIGIT_VALUES)))


def few_members(bits: int) -> Iterator[int]:
    """As `members`, but quicker for a sparse set."""
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest
