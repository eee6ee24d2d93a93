"""A source whose shapes come from boundary files, matched to items by a QID or a code."""

import math
import re
from collections import ChainMap
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from bot.domain.places import Item, Shape, Unavailable, as_item_id, readable
from bot.sources.base import Source, Wanted
from bot.sources.key_value_file import OnDemand
from bot.sources.shapes import DATA_SET, ShapeIndex, simplified
from bot.util.errors import UsageError

LOST_ZEROS = 5
"""How many leading zeros a code may have lost in a column of numbers."""


@dataclass(frozen=True)
class BoundaryFiles:
    """What `--boundaries`, `--key` and `--source` say."""

    paths: tuple[Path, ...]
    field: str
    property: str = ""
    """The property whose value the field holds. Empty if it holds QIDs."""
    data_set: str = ""
    """The item to cite."""

    def __str__(self) -> str:
        names = ", ".join(path.resolve().name for path in self.paths[:2]) + (", …" if self.paths[2:] else "")
        return f"the boundaries in {names}{f' ({self.data_set})' if self.data_set else ''}"

    @classmethod
    def parse(cls, paths: Collection[Path], key: str | None, source: str | None) -> "BoundaryFiles | None":
        if not paths:
            if key or source:
                raise UsageError("--key and --source go with --boundaries")
            return None
        field, has_property, prop = (part.strip() for part in (key or "").partition("="))
        if has_property and not re.fullmatch("P[1-9][0-9]*", prop.upper()):
            raise UsageError(f"--key {key}: expected a field, or a field and a property, such as AGS=P439")
        if source is not None and not as_item_id(source.strip()):
            raise UsageError(f"--source {source}: expected the QID of the data set, such as Q123")
        return cls(tuple(paths), field, prop.upper(), as_item_id((source or "").strip()) or "")


class Mismatch(StrEnum):
    NO_KEY = "in the file, with an empty key"
    NO_ITEM = "in the file, but no item has the key"
    SEVERAL_ITEMS = "in the file, but several items have the key"
    NO_SHAPE = "read, but not in the file"
    FAR = "not used, because the shape lies far from the item's coordinates"


class Unmatched(NamedTuple):
    why: Mismatch
    name: str
    """A key of the file, or an item."""


class WithBoundaries:
    """A source that takes its shapes from boundary files where it can. All else is passed on."""

    def __init__(self, source: Source, files: BoundaryFiles, limit: int) -> None:
        from bot.sources.boundary_files import read_shapes

        self._source, self._files = source, files
        self.unmatched: dict[Unmatched, None] = {}
        """What the files hold in vain, and the places that have been asked for in vain."""
        self.used: set[str] = set()
        """The items whose shapes have been asked for and given."""
        by_key = read_shapes(files.paths, files.field, limit)
        self.in_files = len(by_key)
        self._geometries: dict[str, Any] = {}
        for key, item in self._match(by_key):
            earlier = self._geometries.get(item)
            self._geometries[item] = earlier.union(by_key[key]) if earlier else by_key[key]
        if not self._geometries:
            examples = ", ".join(repr(key[:40]) for key in [*by_key][:3])
            meant = f"the {files.property} of" if files.property else "the QID of"
            advice = "" if files.property else f". For a code, name its property: --key {files.field}=P439"
            raise UsageError(f"--key: no value of {files.field} is {meant} an item; it holds {examples}{advice}")

    def __getattr__(self, name: str) -> Any:
        return getattr(self._source, name)

    @property
    def matched(self) -> Collection[str]:
        """The items that the files have a shape for."""
        return self._geometries.keys()

    def shapes(self, items: Collection[Item]) -> Mapping[str, Shape | Unavailable]:
        own = {item.id for item in items if self._fits(item)}
        self.used |= own
        others = self._source.shapes([item for item in items if item.id not in own])
        return ChainMap(OnDemand(own, self.shape), others)  # type: ignore[arg-type]

    def shape(self, item: str) -> Shape | Unavailable:
        import shapely

        shape = simplified(msgspec.json.decode(shapely.to_geojson(self._geometries[item])), item)
        return shape if isinstance(shape, Unavailable) else shape | {DATA_SET: self._files.data_set}

    def subjects(self, wanted: Wanted, *, resume: bool = False) -> Iterator[str]:
        """Without a scope the files' places are looked at: after a snapshot's own, and instead of the countries."""
        own = self._source.subjects(wanted, resume=resume)
        if wanted is not Wanted.PLACES or self._source.has_scope:
            return own
        return iter(dict.fromkeys([*(() if self._source.metered else own), *self.matched]))

    def touching(self, items: Collection[Item]) -> Mapping[str, Collection[str]]:
        others = self._source.touching([item for item in items if item.id not in self._geometries])
        return {**others, **{item.id: self._index.touching(item.id) for item in items if item.id in self._geometries}}

    @cached_property
    def _index(self) -> ShapeIndex:
        return ShapeIndex(self._geometries)

    def _match(self, keys: Collection[str]) -> Iterator[tuple[str, str]]:
        """Each key with its item. A former place often keeps the code that its successor has too."""
        holders = self._by_code(keys) if self._files.property else self._by_id(keys)
        shared = readable(self._source.items({id_ for ids in holders.values() if len(ids) > 1 for id_ in ids}))
        for key in keys:
            ids = holders.get(key, ())
            present = [id_ for id_ in ids if len(ids) == 1 or (id_ in shared and not shared[id_].dissolved)]
            if len(present) == 1:
                yield key, present[0]
            else:
                why = Mismatch.SEVERAL_ITEMS if present else Mismatch.NO_ITEM if key else Mismatch.NO_KEY
                self.unmatched[Unmatched(why, key)] = None

    def _by_id(self, keys: Collection[str]) -> Mapping[str, Collection[str]]:
        """The wiki is not asked whether the items exist: that would cost a request for every fifty."""
        ids = {key: id_ for key in keys if (id_ := as_item_id(key.rpartition("/")[2]))}
        known = ids.values() if self._source.metered else readable(self._source.items([*ids.values()]))
        existing = set(known)
        return {key: [id_] for key, id_ in ids.items() if id_ in existing}

    def _by_code(self, keys: Collection[str]) -> Mapping[str, Collection[str]]:
        """A number that no item has is tried with leading zeros, unless the file has it in that form too."""
        exact = self._source.holders(self._files.property, [key for key in keys if key])
        padded = {
            code: key
            for key in keys
            if key.isdecimal() and key not in exact
            for zeros in range(1, LOST_ZEROS + 1)
            if (code := "0" * zeros + key) not in keys
        }
        found = {key: set(ids) for key, ids in exact.items()}
        for code, ids in self._source.holders(self._files.property, padded).items() if padded else ():
            found.setdefault(padded[code], set()).update(ids)
        return found

    def _fits(self, item: Item) -> bool:
        if item.id in self.used:
            return True
        geometry = self._geometries.get(item.id)
        if geometry and not (item.point and _is_far(geometry, item)):
            return True
        self.unmatched[
            Unmatched(Mismatch.FAR if geometry else Mismatch.NO_SHAPE, f"{item.label('en')} ({item.id})")
        ] = None
        return False


def _is_far(geometry: Any, item: Item) -> bool:
    """Whether the item's point lies more than half the shape's width outside it. That of an archipelago is at sea."""
    import shapely

    assert item.point
    points = shapely.points([(item.point[0] + turn, item.point[1]) for turn in (0, -360, 360)])
    return bool(shapely.distance(geometry.convex_hull, points).min() > math.sqrt(geometry.area) / 2 + item.blur)
