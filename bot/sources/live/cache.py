"""A bounded cache before a batched read."""

from collections.abc import Callable, Collection, Hashable, Mapping
from contextlib import suppress
from typing import Any, TypeVar

import msgspec
from cachetools import LRUCache

V = TypeVar("V")

ENTRY_OVERHEAD = 200


class BatchCache:
    """Keeps the values used last. Sizes are those of the encoded values; in memory they take a few times as much."""

    def __init__(self, size: int) -> None:
        self._values: LRUCache[tuple[Hashable, str], Any] = LRUCache(size, _size)

    def get(self, group: Hashable, keys: Collection[str], read: Callable[[list[str]], Mapping[str, V]]) -> dict[str, V]:
        """The value of every key. `read` gets the keys that are not cached, and must answer for each."""
        found = {key: self._values[group, key] for key in keys if (group, key) in self._values}
        if lacking := [key for key in dict.fromkeys(keys) if key not in found]:
            found |= (fresh := read(lacking))
            self.put(group, fresh)
        return {key: found[key] for key in keys}

    def put(self, group: Hashable, values: Mapping[str, object]) -> None:
        for key, value in values.items():
            with suppress(ValueError):  # larger than the whole cache
                self._values[group, key] = value


def _size(value: object) -> int:
    return len(msgspec.msgpack.encode(value)) + ENTRY_OVERHEAD
