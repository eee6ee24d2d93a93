"""Saving a live scope as a snapshot: exactly what a run asks for, so that a run on it gives the same result."""

import sqlite3
import tempfile
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

import msgspec

from bot.domain.errors import UsageError
from bot.domain.places import Article, Item, Shape, Unavailable
from bot.domain.stopping import Stop
from bot.settings import Settings
from bot.sources.entities import Json
from bot.sources.live.source import LiveSource
from bot.sources.scope import Scope
from bot.sources.snapshot import About, Link, Page

SUBJECTS = "subjects.txt"
FILES = (SUBJECTS, "links.jsonl", "shapes.geojson", "pages.jsonl", "entities.jsonl")


def check_free(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UsageError(f"{folder} exists and is no empty folder; a snapshot never replaces anything")


class Recording(LiveSource):
    """A live source that keeps, on disk, all that it reads."""

    def __init__(self, settings: Settings, scope: Scope, stop: Stop) -> None:
        super().__init__(settings, scope, stop)
        self.refused: set[str] = set()
        """What was past a limit, and is therefore not saved."""
        self._spool = sqlite3.connect("")
        self._spool.execute("CREATE TABLE lines (file TEXT, key TEXT, line BLOB, UNIQUE (file, key))")

    def add_subjects(self, ids: Collection[str]) -> None:
        self._spool.executemany("INSERT INTO lines VALUES (?, ?, ?)", [(SUBJECTS, id_, id_.encode()) for id_ in ids])

    def linked_items(self, site: str, titles: Collection[str]) -> Mapping[str, str]:
        for title, item in (links := super().linked_items(site, titles)).items():
            self._keep("links.jsonl", f"{site} {title}", Link(site, title, item))
        return links

    def shapes(self, items: Collection[Item]) -> Mapping[str, Shape | Unavailable]:
        for id_, shape in (shapes := super().shapes(items)).items():
            feature = {"type": "Feature", "id": id_, "properties": {}, "geometry": shape}
            self._keep("shapes.geojson", id_, shape if isinstance(shape, Unavailable) else feature)
        return shapes

    def _entities(self, ids: list[str], *, whole: bool = True) -> Iterator[tuple[str, Json | Unavailable]]:
        for id_, entity in super()._entities(ids, whole=whole):
            self._keep("entities.jsonl", id_, entity)
            yield id_, entity

    def _articles(self, site: str, titles: Collection[str], *, lead_only: bool) -> dict[str, Article | Unavailable]:
        for title, article in (articles := super()._articles(site, titles, lead_only=lead_only)).items():
            page = _page(title, article) if isinstance(article, Article) else article
            self._keep("pages.jsonl", f"{site} {title}", page, replace=not lead_only)
        return articles

    def _keep(self, file: str, key: str, value: object, *, replace: bool = False) -> None:
        if not isinstance(value, Unavailable):
            statement = f"INSERT OR {'REPLACE' if replace else 'IGNORE'} INTO lines VALUES (?, ?, ?)"
            self._spool.execute(statement, (file, key, msgspec.json.encode(value)))
        elif value.detail:
            self.refused.add(value.detail)

    def save(self, folder: Path) -> dict[str, int]:
        """Write the snapshot whole or not at all. Returns the number of entries in each file."""
        check_free(folder)
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as name:
            draft = Path(name)
            (draft / "snapshot.json").write_bytes(msgspec.json.encode(About(self.wiki, SUBJECTS)) + b"\n")
            counts = {file: self._write(draft / file) for file in FILES}
            for file in ["snapshot.json", *FILES]:  # without the last, the folder is no snapshot
                (draft / file).rename(folder / file)
        return counts

    def _write(self, path: Path) -> int:
        is_geojson, count = path.suffix == ".geojson", 0
        lines = self._spool.execute("SELECT line FROM lines WHERE file = ? ORDER BY rowid", (path.name,))
        with path.open("wb") as file:
            file.write(b'{"type": "FeatureCollection", "features": [\n' if is_geojson else b"")
            for count, (line,) in enumerate(lines, 1):
                file.write((b"," if is_geojson and count > 1 else b"") + line + b"\n")
            file.write(b"]}\n" if is_geojson else b"")
        return count


def _page(asked: str, article: Article) -> Page:
    redirected_from = None if asked == article.title else asked
    return Page(
        article.site, article.title, article.revision, article.item, article.text, redirected_from=redirected_from
    )
