"""What live runs have downloaded, kept so that a later run asks only which revisions changed."""

import logging
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec

from bot.domain.places import Unavailable
from bot.sources.key_value_file import KeyValueFile

log = logging.getLogger(__name__)

T = TypeVar("T")

NOT_DAMAGE = {
    getattr(sqlite3, f"SQLITE_{name}") for name in ("BUSY", "LOCKED", "CANTOPEN", "READONLY", "FULL", "IOERR")
}
KEPT_FOR = 30 * 24 * 3600
"""Seconds after which an entry that no run has used is deleted."""


class Download(NamedTuple):
    name: str
    value: object
    version: str = ""
    """Its revision. A value without one is downloaded again by every run."""


class Cache(KeyValueFile):
    def __init__(self, path: Path | None = None, edition: str = "") -> None:
        """`edition` stands for the code and settings that made the values. Those of another are downloaded again."""
        self._edition, self._started = edition, time.time()
        super().__init__(path)

    @classmethod
    def at(cls, path: Path, edition: str) -> "Cache":
        """Open the cache. If another run is using it, a temporary one serves instead."""
        try:
            return cls(path, edition)
        except sqlite3.OperationalError as error:
            log.info("%s: %s; this run downloads all that it needs", path, error)
            return cls()

    def get(self, key: str, kind: type[T]) -> T | Unavailable | None:
        """A damaged entry is dropped."""
        try:
            return super().get(key, kind)
        except (zlib.error, msgspec.DecodeError, ValueError, TypeError) as error:
            log.warning("%s: the entry “%s” is damaged (%s), and is fetched again", self._name, key, error)
            self._run("DELETE FROM entries WHERE key = ?", key)
            return None

    def current(self, key: str, kind: type[T], refresh: Callable[[], None]) -> T | Unavailable | None:
        """An entry that `refresh` has made current. If it has been lost since, that is called again."""
        if (value := self.get(key, kind)) is None and not self._version(key):
            refresh()
            return self.get(key, kind)
        return value

    def put(self, key: str, value: object, *, replace: bool = True, version: str = "") -> None:
        self._run("BEGIN")  # a value and its version are stored together or not at all
        try:
            super().put(key, value, replace=replace)
            self._mark(key, version and f"{self._edition} {version}")
        except BaseException:
            self._file.rollback()
            raise
        self._file.commit()

    def refresh(
        self,
        group: str,
        names: Iterable[str],
        download: Callable[[list[str]], Iterable[Download]],
        versions: Callable[[list[str]], Iterable[tuple[str, str]]] = lambda _: (),
    ) -> None:
        """Make the entry `group name` current for each name, asking about it once a run at most.

        `versions` tells the wiki's present versions, and `download` must answer for every name that it is given.
        """
        stale: dict[str, str] = {}
        for name in names:
            version, used = self._version(f"{group} {name}") or ("", None)
            if used != self._started:
                stale[name] = str(version)
        comparable = [name for name, version in stale.items() if version.startswith(f"{self._edition} ")]
        for name, version in versions(comparable):
            if stale[name] == f"{self._edition} {version}":
                self._mark(f"{group} {name}", stale.pop(name))
        for name, value, version in download([*stale]):
            self.put(f"{group} {name}", value, version=version)

    def _open(self) -> None:
        try:
            self._prepare()
        except (sqlite3.Error, UnicodeDecodeError) as error:
            self._start_anew(error)

    def _prepare(self) -> None:
        super()._open()
        self._file.executescript(f"""
            CREATE TABLE IF NOT EXISTS versions (key TEXT PRIMARY KEY, version TEXT, used REAL) WITHOUT ROWID;
            BEGIN;
            DELETE FROM entries WHERE key IN (SELECT key FROM versions WHERE used < {self._started - KEPT_FOR});
            DELETE FROM versions WHERE used < {self._started - KEPT_FOR};
            COMMIT;
        """)

    def _execute(self, statement: str, values: tuple[object, ...]) -> list[Any]:
        try:
            return super()._execute(statement, values)
        except (sqlite3.Error, UnicodeDecodeError) as error:
            self._start_anew(error)
            return super()._execute(statement, values)

    def _start_anew(self, error: Exception) -> None:
        """Replace a damaged file with an empty one. An error that is not the file's is raised again."""
        if not self._path or getattr(error, "sqlite_errorcode", 0) & 0xFF in NOT_DAMAGE:
            raise error
        log.warning("%s is damaged (%s); all that this run needs is fetched again", self._path, error)
        self._file.close()
        for suffix in ("", "-wal"):
            Path(f"{self._path}{suffix}").unlink(missing_ok=True)
        self._prepare()

    def _version(self, key: str) -> tuple[str, float] | None:
        """With the time of its last use. None if there is no such entry."""
        return next(
            iter(self._run("SELECT version, used FROM versions JOIN entries USING (key) WHERE key = ?", key)), None
        )

    def _reused(self, key: str) -> None:
        self._run("UPDATE versions SET used = ?1 WHERE key = ?2 AND used != ?1", self._started, key)

    def _mark(self, key: str, version: str) -> None:
        self._run("INSERT OR REPLACE INTO versions VALUES (?, ?, ?)", key, version, self._started)
