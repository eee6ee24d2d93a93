"""Dividing a scope: into shards for several jobs, and into chunks that are fetched ahead of the work on them."""

import zlib
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import NamedTuple, TypeVar

from bot.util.chunks import chunked
from bot.util.errors import UsageError

T = TypeVar("T")

CHUNK = 200
"""Subjects that are stored together, and the number that a run gathers first."""
FEWEST, MOST = 10, 1000
"""Limits on the subjects gathered at once.

More are better, since each round ends with a half-empty request to each wiki.
"""
MOST_BYTES = 32 * 2**20
"""Limit on the encoded size of the dossiers gathered at once. In memory they take several times as much."""


class Shard(NamedTuple):
    """One of several even parts of a scope, numbered from 1."""

    number: int = 1
    of: int = 1

    @classmethod
    def parse(cls, text: str) -> "Shard":
        number, _, of = text.partition("/")
        if not (number.isdecimal() and of.isdecimal() and 1 <= int(number) <= int(of)):
            raise UsageError(f"--shard {text}: expected K/N with K from 1 to N, such as 2/4")
        return cls(int(number), int(of))

    def holds(self, subject: str) -> bool:
        return zlib.crc32(subject.encode()) % self.of == self.number - 1


WHOLE = Shard()


def in_scope(subjects: Iterable[str], shard: Shard = WHOLE, limit: int | None = None) -> Iterator[str]:
    """The limit applies to the whole scope, so that the shards together do what one job would."""
    return filter(shard.holds, islice(subjects, limit))


def in_chunks(subjects: Iterable[str], limit: int | None = None) -> Iterator[list[str]]:
    return chunked(islice(subjects, limit), CHUNK)


def next_size(subjects: int, size: int) -> int:
    """How many subjects to gather next, now that the dossiers of so many took `size` bytes."""
    return max(FEWEST, min(MOST, MOST_BYTES * subjects // size)) if size else CHUNK


def prefetched(values: Iterator[T]) -> Iterator[T]:
    """Make each next value in another thread while the caller works on the last."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, values, None)
        while (value := coming.result()) is not None:
            coming = pool.submit(next, values, None)
            yield value
