"""Values by key in a file, so that memory stays flat however much is read. Nothing in it is worth a backup."""

import sqlite3
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from bot.domain.places import Absence, Unavailable
from bot.util.errors import Failure
from bot.util.fingerprints import READING, code_fingerprint, fingerprint

T = TypeVar("T")


class KeyValueFile:
    """Values by key, in an SQLite file. Without a path the file is temporary, and gone when the process ends."""

    def __init__(self, path: Path | None = None) -> None:
        self._name = path or "the temp folder"
        self._advice = "It is only a cache, and may be deleted" if path else "Make room there, or set TMPDIR to another"
        self._path = path
        self._open()

    def _open(self) -> None:
        self._file = sqlite3.connect(self._path or "", timeout=0, isolation_level=None, check_same_thread=False)
        # With one process to a file, this journal works on a network drive too.
        self._file.executescript(f"""
            PRAGMA locking_mode = EXCLUSIVE;
            PRAGMA journal_mode = {"WAL" if self._path else "MEMORY"};
            PRAGMA synchronous = NORMAL;
            CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, refusal TEXT, value BLOB);
        """)

    def put(self, key: str, value: object, *, replace: bool = True) -> None:
        refusal, content = value if isinstance(value, Unavailable) else (None, value)
        packed = None if content is None else zlib.compress(msgspec.msgpack.encode(content), 1)
        self._run(f"INSERT OR {'REPLACE' if replace else 'IGNORE'} INTO entries VALUES (?, ?, ?)", key, refusal, packed)

    def get(self, key: str, kind: type[T]) -> T | Unavailable | None:
        for refusal, packed in self._run("SELECT refusal, value FROM entries WHERE key = ?", key):
            value: T | None = packed and _unpack(packed, str if refusal else kind)
            return Unavailable(Absence(refusal), str(value)) if refusal else value
        return None

    def __contains__(self, key: str) -> bool:
        return bool(self._run("SELECT 1 FROM entries WHERE key = ? AND value IS NOT NULL", key))

    def under(self, prefix: str, kind: type[T]) -> Iterator[T]:
        """The values whose keys start with the prefix, in the order in which they were put."""
        last = f"{prefix}\U0010ffff"
        for (row,) in self._run("SELECT rowid FROM entries WHERE key BETWEEN ? AND ? ORDER BY rowid", prefix, last):
            yield _unpack(self._run("SELECT value FROM entries WHERE rowid = ?", row)[0][0], kind)

    def remembered(self, name: str, inputs: object, kind: type[T], work: Callable[[], T]) -> T:
        """See `Source.remembered`."""
        key, version = f"result {name}", fingerprint(code_fingerprint(*READING), inputs)
        match self.get(key, tuple[str, msgspec.Raw]):
            case (stored, msgspec.Raw() as result) if stored == version:
                self._reused(key)
                return msgspec.msgpack.decode(result, type=kind)
        self.put(key, (version, fresh := work()))
        return fresh

    def _reused(self, key: str) -> None:
        """Called when a result is reused. The cache overrides it, to keep the entry from expiring."""

    def _run(self, statement: str, *values: object) -> list[Any]:
        try:
            return self._execute(statement, values)
        except sqlite3.Error as error:
            raise Failure(f"{self._name}: {error}. {self._advice}") from None

    def _execute(self, statement: str, values: tuple[object, ...]) -> list[Any]:
        return self._file.execute(statement, values).fetchall()


class OnDemand(Mapping[str, T]):
    """Loads a value each time that it is looked at, so that a batch of large ones is never in memory at once."""

    def __init__(self, keys: Iterable[str], load: Callable[[str], T]) -> None:
        self._keys, self._load = dict.fromkeys(keys), load

    def __getitem__(self, key: str) -> T:
        if key not in self._keys:
            raise KeyError(key)
        return self._load(key)

    def __contains__(self, key: object) -> bool:
        return key in self._keys

    def __iter__(self) -> Iterator[str]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)


def _unpack(packed: bytes, kind: Any) -> Any:
    return msgspec.msgpack.decode(zlib.decompress(packed), type=kind)
