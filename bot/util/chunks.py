"""Working through many values a few at a time."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")


def chunked(values: Iterable[T], size: int) -> Iterator[list[T]]:
    """Lists of `size` values, of which the last may be shorter. A value is taken only when its list is asked for."""
    waiting = iter(values)
    while chunk := [*islice(waiting, size)]:
        yield chunk
