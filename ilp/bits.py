"""Sets of small numbers, kept as the bits of an int."""

from collections.abc import Iterable, Iterator
from functools import reduce
from operator import or_


def union(sets: Iterable[int]) -> int:
    return reduce(or_, sets, 0)


def pack(numbers: Iterable[int]) -> int:
    return union([1 << number for number in numbers])


def members(bits: int) -> list[int]:
    return [number for number, digit in enumerate(bin(bits)[:1:-1]) if digit == "1"]


def few_members(bits: int) -> Iterator[int]:
    """As `members`, but quicker for a sparse set."""
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest
