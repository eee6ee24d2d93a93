"""A snapshot folder as a source. An index on disk keeps memory flat, whatever the size of the files."""

import codecs
import sqlite3
from collections.abc import Collection, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Annotated, Any, TypeVar

import ijson
import msgspec

from bot.domain.errors import UsageError
from bot.domain.places import Absence, Article, Item, Shape, Unavailable
from bot.domain.stopping import Stop, Stopped
from bot.settings import Settings
from bot.sources.base import Wanted
from bot.sources.entities import parse_item

T = TypeVar("T")

Site = Annotated[str, msgspec.Meta(pattern=r"^[a-z0-9_-]+$")]

ABSENT = Unavailable(Absence.MISSING)


class About(msgspec.Struct):
    """snapshot.json, which is optional."""

    wiki: str = ""
    subjects: str | None = None
    """A file in the folder with the ids in scope, one a line. Without it every item is in scope."""


class Page(msgspec.Struct, omit_defaults=True):
    """A line of pages.jsonl."""

    site: Site
    title: str
    revid: int
    wikibase_item: str | None = None
    wikitext: str | None = None
    text: str | None = None
    redirected_from: str | None = None


class Link(msgspec.Struct):
    """A line of links.jsonl, which is optional: a title that leads to an item's article."""

    site: Site
    title: str
    wikibase_item: str


class Snapshot:
    def __init__(self, folder: Path, settings: Settings, stop: Stop | None = None) -> None:
        if not folder.is_dir():
            raise UsageError(f"{folder}: no such snapshot folder")
        self._folder, self._limits, self._ids = folder, settings.limits, settings.ids
        self._stop = stop
        # An empty name gives a private database that spills to disk and is gone when closed.
        self._index = sqlite3.connect("", check_same_thread=False)
        self._index.executescript("""
            PRAGMA journal_mode = OFF;
            CREATE TABLE entries (key TEXT PRIMARY KEY, refusal TEXT, value BLOB);
            CREATE TABLE subjects (wanted TEXT, id TEXT, UNIQUE (wanted, id));
        """)
        path = folder / "snapshot.json"
        self._about = _decode(path.read_bytes(), About, str(path)) if path.exists() else About()
        self.wiki = self._about.wiki
        self._index_entities()
        self._index_pages()
        self._index_shapes()

    def subjects(self, wanted: Wanted) -> Iterator[str]:
        if self._about.subjects:
            with (self._folder / Path(self._about.subjects).name).open(encoding="utf-8-sig") as lines:
                yield from filter(None, map(str.strip, lines))
            return
        rows = self._index.execute("SELECT id FROM subjects WHERE wanted IN (?, '') ORDER BY rowid", (wanted,))
        yield from (row[0] for row in rows)

    def items(self, ids: Collection[str]) -> Mapping[str, Item | Unavailable]:
        return {id_: self._get(f"item {id_}", Item) or ABSENT for id_ in ids}

    def articles(self, site: str, titles: Collection[str]) -> Mapping[str, Article | Unavailable]:
        return {title: self._get(f"page {site} {title}", Article) or ABSENT for title in titles}

    leads = articles

    def linked_items(self, site: str, titles: Collection[str]) -> Mapping[str, str]:
        return {title: id_ for title in titles if isinstance(id_ := self._get(f"link {site} {title}", str), str)}

    def shapes(self, items: Collection[Item]) -> Mapping[str, Shape | Unavailable]:
        return {item.id: shape for item in items if (shape := self._get(f"shape {item.id}", dict))}

    def _index_entities(self) -> None:
        for where, line in self._lines("entities.jsonl"):
            line = line.removesuffix(b",")  # a dump is one array, an entity a line
            if line in (b"[", b"]"):
                continue
            entity = _decode(line, dict, where)
            id_, redirect = entity.get("id"), entity.pop("redirects", None)
            if not isinstance(id_, str):
                raise UsageError(f"{where}: an entity without an `id`")
            if isinstance(redirect, dict):  # asked for under an id that was merged into this one
                self._put(f"item {redirect.get('from')}", Unavailable(Absence.MERGED, f"into {id_}"))
            item = _too_large(len(line), self._limits.entity, where) or parse_item(entity, self._ids)
            if isinstance(item, Unavailable) and item.why is Absence.REFUSED and where not in item.detail:
                item = item._replace(detail=f"{where}: {item.detail}")
            self._put(f"item {id_}", item)
            self._index.executemany("INSERT OR IGNORE INTO subjects VALUES (?, ?)", [(w, id_) for w in _wanted(item)])
            for site, title in item.sitelinks.items() if isinstance(item, Item) else ():
                self._put(f"link {site} {title}", id_)

    def _index_pages(self) -> None:
        for where, line in self._lines("pages.jsonl"):
            page = _decode(line, Page, where)
            text = page.text if page.wikitext is None else page.wikitext
            if text is None:
                raise UsageError(f"{where}: a page needs `wikitext` or `text`")
            article = Article(page.site, page.title, page.wikibase_item, page.revid, text, page.wikitext is not None)
            refusal = _too_large(len(text.encode()), self._limits.page, where)
            self._put(f"page {page.site} {page.redirected_from or page.title}", refusal or article)
        for where, line in self._lines("links.jsonl") if (self._folder / "links.jsonl").exists() else ():
            link = _decode(line, Link, where)
            self._put(f"link {link.site} {link.title}", link.wikibase_item)

    def _index_shapes(self) -> None:
        path = self._folder / "shapes.geojson"
        if not path.exists() or not path.stat().st_size:
            return
        with path.open("rb") as file:
            file.seek(3 if file.read(3) == codecs.BOM_UTF8 else 0)
            try:
                for feature in ijson.items(file, "features.item", use_float=True):
                    if shape := feature["geometry"]:
                        size = len(msgspec.json.encode(shape))
                        refusal = _too_large(size, self._limits.shape, str(path))
                        self._put(f"shape {feature['id']}", refusal or dict(shape))
            except (KeyError, TypeError, ValueError):
                raise UsageError(f"{path}: every feature needs an `id` and a `geometry`") from None
            except ijson.JSONError as error:
                raise UsageError(f"{path}: not valid JSON ({str(error).splitlines()[0]})") from None

    def _lines(self, name: str) -> Iterator[tuple[str, bytes]]:
        path, limit = self._folder / name, self._limits.line
        if not path.is_file():
            raise UsageError(f"{path}: no such file; a snapshot has entities.jsonl and pages.jsonl")
        with path.open("rb") as file:
            pieces = iter(partial(file.readline, limit + 1), b"")
            for number, line in enumerate(pieces, 1):
                where = f"{path}, line {number}"
                if len(line) > limit:
                    while line and not line.endswith(b"\n"):
                        line = next(pieces, b"")
                    refusal = Unavailable(Absence.REFUSED, f"longer than the limit of {limit:,} bytes")
                    self._put(f"item {where}", refusal)
                    self._index.execute("INSERT INTO subjects VALUES ('', ?)", (where,))
                elif line := line.removeprefix(codecs.BOM_UTF8).strip():
                    yield where, line

    def _put(self, key: str, value: object) -> None:
        if self._stop:
            raise Stopped
        row = (value.why, value.detail) if isinstance(value, Unavailable) else (None, msgspec.msgpack.encode(value))
        self._index.execute("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", (key, *row))

    def _get(self, key: str, kind: type[T]) -> T | Unavailable | None:
        for why, value in self._index.execute("SELECT refusal, value FROM entries WHERE key = ?", (key,)):
            return Unavailable(Absence(why), value) if why else msgspec.msgpack.decode(value, type=kind)
        return None


def _wanted(item: Item | Unavailable) -> list[str]:
    """The commands that an item is a candidate for. The empty string stands for all."""
    if isinstance(item, Unavailable):
        return [""] if item.why is Absence.REFUSED else []
    fits: dict[str, Any] = {
        Wanted.BORDERS_WITHOUT_DIRECTION: item.borders,  # those that have one are logged as skipped
        Wanted.BORDERS_WITH_DIRECTION: any(statement.directions for statement in item.borders),
        Wanted.PLACES_WITHOUT_PARENT: "dewiki" in item.sitelinks,
    }
    return [wanted for wanted, fit in fits.items() if fit]


def _too_large(size: int, limit: int, where: str) -> Unavailable | None:
    return (
        Unavailable(Absence.REFUSED, f"{where}: {size:,} bytes, over the limit of {limit:,}") if size > limit else None
    )


def _decode(data: bytes, kind: type[T], where: str) -> T:
    try:
        return msgspec.json.decode(data.removeprefix(codecs.BOM_UTF8), type=kind, strict=False)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise UsageError(f"{where}: {error}") from None
