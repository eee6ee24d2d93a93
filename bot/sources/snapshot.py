"""A snapshot folder as a source. An index on disk keeps memory flat, whatever the size of the files."""

import codecs
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import cached_property, partial
from pathlib import Path
from typing import Annotated, Any, TypeVar

import ijson
import msgspec

from bot.domain.entity_json import current_texts, decode_entity, parse_item
from bot.domain.places import Absence, Article, Item, Shape, Unavailable
from bot.settings import Settings
from bot.sources.base import Wanted
from bot.sources.candidate_conditions import PART_OF_SITE
from bot.sources.key_value_file import KeyValueFile, OnDemand
from bot.sources.shapes import ShapeIndex, simplified
from bot.util.errors import UsageError
from bot.util.input_files import read_text
from bot.util.stopping import Stop, Stopped

T = TypeVar("T")

SiteName = Annotated[str, msgspec.Meta(pattern=r"^[a-z0-9_-]+$")]
Timestamp = Annotated[datetime, msgspec.Meta(tz=True)]

ABSENT = Unavailable(Absence.MISSING)

SUBJECTS = "subjects.txt"
DATA_FILES = (
    SUBJECTS,
    "links.jsonl",
    "expansions.jsonl",
    "shapes.geojson",
    "settled.jsonl",
    "pages.jsonl",
    "entities.jsonl",
)
"""In the order in which they are saved."""
FILES = (*DATA_FILES, "snapshot.json", "gold.jsonl")


class SnapshotInfo(msgspec.Struct):
    """snapshot.json, which is optional."""

    wiki: str = ""
    subjects: str | None = None
    """A file in the folder with the ids in scope, one a line. Without it every item is in scope."""
    saved: Timestamp | None = None
    """When the wikis were read. A revision gains no age in a snapshot, where nobody could have reverted it."""


class PageLine(msgspec.Struct, omit_defaults=True):
    """A line of pages.jsonl, or of settled.jsonl, which is optional: the older revisions of young pages."""

    site: SiteName
    title: str
    revid: int
    wikibase_item: str | None = None
    wikitext: str | None = None
    text: str | None = None
    redirected_from: str | None = None
    timestamp: Timestamp | None = None


class LinkLine(msgspec.Struct):
    """A line of links.jsonl, which is optional: a title that leads to an item's article."""

    site: SiteName
    title: str
    wikibase_item: str


class ExpansionLine(msgspec.Struct):
    """A line of expansions.jsonl, which is optional: what the wiki gave for a template."""

    site: SiteName
    template: str
    wikitext: str


class Snapshot:
    metered = False

    def __init__(self, folder: Path, settings: Settings, stop: Stop | None = None) -> None:
        if not folder.is_dir():
            raise UsageError(f"{folder}: no such snapshot folder")
        self._folder, self._limits, self._ids = folder, settings.limits, settings.ids
        self._stop = stop
        self._index = KeyValueFile()
        path = folder / "snapshot.json"
        self._about = _decode(read_text(path).encode(), SnapshotInfo, str(path)) if path.exists() else SnapshotInfo()
        self.chosen: list[str] = []
        """The only subjects, if the user has named some."""
        self.wiki, self.read_at = self._about.wiki, self._about.saved or datetime.now(UTC)
        self._index_links()
        self._index_entities()  # after the links, since a title that an item has as its own names that item
        self.sites: Collection[str] = tuple(self._index_pages("page", "pages.jsonl"))
        self._index_pages("settled", "settled.jsonl", optional=True)
        self._index_shapes()

    @property
    def has_scope(self) -> bool:
        return bool(self.chosen or self._about.subjects)

    def subjects(self, wanted: Wanted, *, resume: bool = False) -> Iterator[str]:
        if self.chosen:
            yield from self.chosen
            return
        if self._about.subjects:
            yield from read_text(self._folder / Path(self._about.subjects).name).split()
            return
        yield from self._index.under(f"subject {wanted} ", str)

    def items(self, ids: Collection[str]) -> Mapping[str, Item | Unavailable]:
        return {id_: self._index.get(f"item {id_}", Item) or ABSENT for id_ in ids}

    def holders(self, property_id: str, codes: Collection[str]) -> Mapping[str, Collection[str]]:
        found: dict[str, set[str]] = {}
        wanted, mark = set(codes), f'"{property_id}"'.encode()
        for _, line in self._lines("entities.jsonl"):
            if mark in line:
                with suppress(AttributeError, KeyError, TypeError, ValueError):  # the run reports such an entity
                    entity = msgspec.json.decode(line.removesuffix(b","))
                    for code in wanted.intersection(current_texts(entity, property_id, self._ids)):
                        found.setdefault(code, set()).add(entity["id"])
        return found

    def bordering(self, ids: Collection[str]) -> Mapping[str, Collection[str]]:
        return {id_: self._named_by.get(id_, ()) for id_ in ids}

    def touching(self, items: Collection[Item]) -> Mapping[str, Collection[str]]:
        return {item.id: self._shape_index.touching(item.id) for item in items if f"shape {item.id}" in self._index}

    @cached_property
    def _named_by(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for id_ in self._index.under(f"subject {Wanted.BORDERS_WITHOUT_DIRECTION} ", str):
            for border in item.borders if isinstance(item := self._index.get(f"item {id_}", Item), Item) else ():
                found.setdefault(border.target or "", []).append(id_)
        return found

    @cached_property
    def _shape_index(self) -> ShapeIndex:
        return ShapeIndex.of(self.shapes([Item(id_) for id_ in self._index.under("mapped ", str)]))

    def articles(self, site: str, titles: Collection[str]) -> Mapping[str, Article | Unavailable]:
        return OnDemand(titles, lambda title: self._index.get(f"page {site} {title}", Article) or ABSENT)

    leads = articles

    def settled(self, site: str, titles: Collection[str]) -> Mapping[str, Article | Unavailable]:
        return OnDemand(titles, lambda title: self._index.get(f"settled {site} {title}", Article) or ABSENT)

    def linked_items(self, site: str, titles: Collection[str]) -> Mapping[str, str]:
        return self._texts(f"link {site}", titles)

    def expansions(self, site: str, templates: Collection[str]) -> Mapping[str, str]:
        return self._texts(f"template {site}", templates)

    def shapes(self, items: Collection[Item]) -> Mapping[str, Shape | Unavailable]:
        mapped = (item.id for item in items if f"shape {item.id}" in self._index)
        return OnDemand(mapped, lambda id_: self._index.get(f"shape {id_}", dict) or ABSENT)

    def remembered(self, name: str, inputs: object, kind: type[T], work: Callable[[], T]) -> T:
        return self._index.remembered(name, inputs, kind, work)

    def _texts(self, group: str, names: Collection[str]) -> dict[str, str]:
        return {name: text for name in names if isinstance(text := self._index.get(f"{group} {name}", str), str)}

    def _index_links(self) -> None:
        for where, line in self._lines("links.jsonl", optional=True):
            link = _decode(line, LinkLine, where)
            self._put(f"link {link.site} {link.title}", link.wikibase_item)
        for where, line in self._lines("expansions.jsonl", optional=True):
            expansion = _decode(line, ExpansionLine, where)
            self._put(f"template {expansion.site} {expansion.template}", expansion.wikitext)

    def _index_entities(self) -> None:
        for where, line in self._lines("entities.jsonl"):
            line = line.removesuffix(b",")  # a dump is one array, an entity a line
            if line in (b"[", b"]"):
                continue
            with _blaming(where):
                entity = decode_entity(line, self._ids)
            id_, redirect = entity.get("id"), entity.pop("redirects", None)
            if not isinstance(id_, str):
                raise UsageError(f"{where}: an entity without an `id`")
            if isinstance(redirect, dict):  # asked for under an id that was merged into this one
                self._put(f"item {redirect.get('from')}", Unavailable(Absence.MERGED, id_))
            item = Unavailable.too_large(where, len(line), self._limits.entity) or parse_item(entity, self._ids)
            if isinstance(item, Unavailable) and item.why is Absence.REFUSED and where not in item.detail:
                item = item._replace(detail=f"{where}: {item.detail}")
            self._put(f"item {id_}", item)
            self._add_subject(id_, item)
            for site, title in item.sitelinks.items() if isinstance(item, Item) else ():
                self._put(f"link {site} {title}", id_)

    def _index_pages(self, group: str, file: str, *, optional: bool = False) -> Collection[str]:
        """Returns their sites."""
        sites: dict[str, None] = {}
        for where, line in self._lines(file, optional=optional):
            page = _decode(line, PageLine, where)
            text = page.text if page.wikitext is None else page.wikitext
            if text is None:
                raise UsageError(f"{where}: a page needs `wikitext` or `text`")
            is_wikitext, item = page.wikitext is not None, page.wikibase_item
            article = Article(page.site, page.title, item, page.revid, text, is_wikitext, timestamp=page.timestamp)
            refusal = Unavailable.too_large(where, len(text.encode()), self._limits.page)
            self._put(f"{group} {page.site} {page.redirected_from or page.title}", refusal or article)
            sites[page.site] = None
            self._add_place(item)
        return sites

    def _index_shapes(self) -> None:
        path = self._folder / "shapes.geojson"
        if not path.exists() or not path.stat().st_size:
            return
        with path.open("rb") as file:
            file.seek(3 if file.read(3) == codecs.BOM_UTF8 else 0)
            try:
                for feature in ijson.items(file, "features.item", use_float=True):
                    if shape := feature["geometry"]:
                        self._put(f"shape {feature['id']}", _usable(dict(shape), self._limits.shape, str(path)))
                        self._put(f"mapped {feature['id']}", str(feature["id"]))
                        self._add_place(feature["id"])
            except (KeyError, TypeError, ValueError):
                raise UsageError(f"{path}: every feature needs an `id` and a `geometry`") from None
            except ijson.JSONError as error:
                raise UsageError(f"{path}: not valid JSON ({str(error).splitlines()[0]})") from None

    def _lines(self, name: str, *, optional: bool = False) -> Iterator[tuple[str, bytes]]:
        path, limit = self._folder / name, self._limits.line
        if optional and not path.exists():
            return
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
                    self._add_subject(where, refusal)
                elif line := line.removeprefix(codecs.BOM_UTF8).strip():
                    yield where, line

    def _put(self, key: str, value: object) -> None:
        if self._stop:
            raise Stopped
        self._index.put(key, value)

    def _add_place(self, id_: str | None) -> None:
        """An item that has an article or a shape here may lack all its border statements."""
        if f"item {id_}" in self._index:
            self._index.put(f"subject {Wanted.PLACES} {id_}", id_, replace=False)

    def _add_subject(self, id_: str, item: Item | Unavailable) -> None:
        for wanted in _wanted(item):
            self._index.put(f"subject {wanted} {id_}", id_, replace=False)


def _wanted(item: Item | Unavailable) -> Sequence[str]:
    """The commands that an item is a candidate for. Every command reports one that is refused."""
    if isinstance(item, Unavailable):
        return [*Wanted] if item.why is Absence.REFUSED else []
    fits: dict[str, Any] = {
        Wanted.BORDERS_WITHOUT_DIRECTION: item.borders,  # those that have one are logged as skipped
        Wanted.PLACES: item.borders,
        Wanted.BORDERS_WITH_DIRECTION: any(statement.directions for statement in item.borders),
        Wanted.PLACES_WITHOUT_PARENT: PART_OF_SITE in item.sitelinks,
    }
    return [wanted for wanted, fit in fits.items() if fit]


def _usable(shape: Shape, limit: int, where: str) -> Shape | Unavailable:
    try:
        return Unavailable.too_large(where, len(msgspec.json.encode(shape)), limit) or simplified(shape, where)
    except RecursionError:
        return Unavailable(Absence.REFUSED, f"{where}: nested too deeply")


def _decode(data: bytes, kind: type[T], where: str) -> T:
    with _blaming(where):
        return msgspec.json.decode(data.removeprefix(codecs.BOM_UTF8), type=kind, strict=False)


@contextmanager
def _blaming(where: str) -> Iterator[None]:
    try:
        yield
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise UsageError(f"{where}: {error}") from None
