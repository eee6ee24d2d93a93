"""Saving a live scope as a snapshot: exactly what a run asks for, so that a run on it gives the same result."""

import tempfile
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path

import msgspec

from bot.domain.places import Article, Item, Shape, Unavailable
from bot.scope.options import Scope
from bot.settings import Settings
from bot.sources.key_value_file import KeyValueFile
from bot.sources.live.cache import Cache, Download
from bot.sources.live.source import LiveSource
from bot.sources.snapshot import DATA_FILES, SUBJECTS, ExpansionLine, LinkLine, PageLine, SnapshotInfo
from bot.util.errors import UsageError
from bot.util.stopping import Stop


def check_free(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UsageError(f"{folder} exists and is not an empty folder; a snapshot never replaces anything")


class RecordingSource(LiveSource):
    """A live source that keeps, on disk, all that it reads."""

    _filters = {}

    def __init__(self, settings: Settings, scope: Scope, stop: Stop) -> None:
        super().__init__(settings, scope, stop, Cache())  # an empty one, since a cache holds no whole entity or shape
        self.refused: set[str] = set()
        """What was past a limit, and is therefore not saved."""
        self._spool = KeyValueFile()

    def add_subjects(self, ids: Collection[str]) -> None:
        for id_ in ids:
            self._spool.put(f"{SUBJECTS} {id_}", id_.encode())

    def add_shapes(self, shapes: Iterable[tuple[str, Shape | Unavailable]]) -> None:
        """Shapes by item that do not come from the wikis."""
        for id_, shape in shapes:
            self._keep_shape(id_, shape)

    def settled(self, site: str, titles: Collection[str]) -> Mapping[str, Article | Unavailable]:
        for title, article in (articles := super().settled(site, titles)).items():
            self._keep("settled.jsonl", f"{site} {title}", _page(title, article))
        return articles

    def linked_items(self, site: str, titles: Collection[str]) -> Mapping[str, str]:
        for title, item in (links := super().linked_items(site, titles)).items():
            self._keep("links.jsonl", f"{site} {title}", LinkLine(site, title, item))
        return links

    def expansions(self, site: str, templates: Collection[str]) -> Mapping[str, str]:
        for template, text in (expansions := super().expansions(site, templates)).items():
            self._keep("expansions.jsonl", f"{site} {template}", ExpansionLine(site, template, text))
        return expansions

    def shapes(self, items: Collection[Item]) -> Mapping[str, Shape | Unavailable]:
        shapes = super().shapes(items)
        for item in items:
            if item.id in shapes and f"shapes.geojson {item.id}" not in self._spool:
                self._keep_shape(item.id, self._spool.get(f"whole {item.shape_page}", dict))
        return shapes

    def _keep_shape(self, item: str, shape: Shape | Unavailable | None) -> None:
        feature = {"type": "Feature", "id": item, "properties": {}, "geometry": shape}
        self._keep("shapes.geojson", item, shape if isinstance(shape, Unavailable) else feature)

    def _download_shapes(self, titles: list[str]) -> Iterator[Download]:
        for download in super()._download_shapes(titles):
            self._spool.put(f"whole {download.name}", download.value)
            yield download

    def _download_entities(self, ids: list[str]) -> Iterator[tuple[str, msgspec.Raw | Unavailable]]:
        for id_, entity in super()._download_entities(ids):
            line = entity if isinstance(entity, Unavailable) else msgspec.json.decode(entity)
            self._keep("entities.jsonl", id_, line)
            yield id_, entity

    def _articles(self, site: str, titles: Collection[str], *, lead_only: bool) -> Mapping[str, Article | Unavailable]:
        for title, article in (articles := super()._articles(site, titles, lead_only=lead_only)).items():
            self._keep("pages.jsonl", f"{site} {title}", _page(title, article), replace=not lead_only)
        return articles

    def _keep(self, file: str, key: str, value: object, *, replace: bool = False) -> None:
        if not isinstance(value, Unavailable):
            self._spool.put(f"{file} {key}", msgspec.json.encode(value), replace=replace)
        elif value.detail:
            self.refused.add(value.detail)

    def save(self, folder: Path) -> dict[str, int]:
        """Write the snapshot whole or not at all. Returns the number of entries in each file."""
        check_free(folder)
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as name:
            draft = Path(name)
            about = SnapshotInfo(self.wiki, SUBJECTS, self.read_at)
            (draft / "snapshot.json").write_bytes(msgspec.json.encode(about) + b"\n")
            counts = {file: self._write(draft / file) for file in DATA_FILES}
            for file in ["snapshot.json", *DATA_FILES]:  # without the last, the folder is no snapshot
                (draft / file).rename(folder / file)
        return counts

    def _write(self, path: Path) -> int:
        is_geojson, count = path.suffix == ".geojson", 0
        with path.open("wb") as file:
            file.write(b'{"type": "FeatureCollection", "features": [\n' if is_geojson else b"")
            for count, line in enumerate(self._spool.under(f"{path.name} ", bytes), 1):
                file.write((b"," if is_geojson and count > 1 else b"") + line + b"\n")
            file.write(b"]}\n" if is_geojson else b"")
        return count


def _page(asked: str, page: Article | Unavailable) -> PageLine | Unavailable:
    if isinstance(page, Unavailable):
        return page
    redirected_from = None if asked == page.title else asked
    return PageLine(page.site, page.title, page.revision, page.item, page.text, None, redirected_from, page.timestamp)
