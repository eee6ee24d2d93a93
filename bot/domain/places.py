"""Places as the wikis describe them."""

import re
from collections.abc import Collection, Mapping
from datetime import datetime
from enum import StrEnum
from typing import Any, NamedTuple

from msgspec import Struct

Point = tuple[float, float]
"""Longitude and latitude, in degrees."""

Shape = dict[str, Any]
"""A GeoJSON geometry."""

Outline = tuple[tuple[Point, ...], ...]
"""A few simplified rings, good enough for a small map. Longitudes may pass 180 so that a ring stays whole.

In a border proposal the first ring is the part that makes the border.
"""

KM_PER_DEGREE = 111.2

VARIANTS = {"en": ("en-gb", "en-ca", "en-us"), "de": ("de-at", "de-ch"), "pt": ("pt-br",)}
"""The regional forms of a language, in which some items have their only label."""


def site_language(site: str) -> str:
    """The language code of a Wikipedia, such as "fr" for "frwiki"."""
    return site.removesuffix("wiki")


class Statement(Struct, frozen=True):
    """A statement whose value is an item."""

    id: str
    target: str | None
    """None for "no value" and "unknown value"."""
    rank: str = "normal"
    ended: bool = False
    directions: tuple[str | None, ...] = ()
    """The values of its direction qualifiers, as item ids."""
    imported: bool = False
    """Whether a reference says that it was imported from a revision of a Wikipedia article."""
    future: bool = False
    """Its start time has not come yet."""
    partial: bool = False
    """It applies to a part of the item only."""
    plain_direction: bool = False
    """It has the qualifier "direction" (P560), which some editors use in place of P654."""
    referenced: bool = False
    from_wikipedia: bool = False
    """A reference names a Wikipedia, with or without a revision."""
    inferred: bool = False
    """A reference says that it was inferred, from the map or from another statement."""
    qualifiers: tuple[str, ...] = ()
    """Those of a border statement, but for its directions. Each is a snak in JSON."""

    @property
    def current(self) -> bool:
        return self.rank != "deprecated" and not self.ended and not self.future

    @property
    def has_direction(self) -> bool:
        return bool(self.directions) or self.plain_direction


class Item(Struct, frozen=True):
    """The part of an entity that the tasks read."""

    id: str
    labels: dict[str, str] = {}
    aliases: dict[str, tuple[str, ...]] = {}
    sitelinks: dict[str, str] = {}
    borders: tuple[Statement, ...] = ()
    located_in: tuple[Statement, ...] = ()
    classes: tuple[Statement, ...] = ()
    country: str | None = None
    point: Point | None = None
    shape_page: str | None = None
    geonames: str | None = None
    dissolved: bool = False
    descriptions: dict[str, str] = {}
    blur: float = 0.0
    """How far off the point may be, in degrees: by its precision, and by other coordinates that differ from it."""
    area: float | None = None
    """In square kilometres."""
    official_languages: tuple[str, ...] = ()
    language_code: str | None = None
    """Set only if the item is a language."""
    subclass_of: tuple[str, ...] = ()
    """Set only if the item is a class."""

    @property
    def has_a_border_without_value(self) -> bool:
        """An editor says that it has no neighbour, or an unknown one."""
        return any(each.current and not each.target for each in self.borders)

    def is_a(self, classes: Collection[str]) -> bool:
        """Whether a current statement makes it a direct instance of one of these classes."""
        return any(each.current and each.target in classes for each in self.classes)

    def label(self, language: str) -> str:
        """Its name in this language; failing that in English, or in any other."""
        return next(
            iter((*self.names(language), *self.names("en"), *self.labels.values(), *self.sitelinks.values(), self.id))
        )

    def description(self, language: str) -> str:
        """In this language if there is one, else in English, else in any."""
        known = self.descriptions
        return known.get(language) or known.get("en") or next(iter(known.values()), "")

    def names(self, language: str) -> tuple[str, ...]:
        """Its labels and the title of its article; aliases are less sure and come from `other_names`."""
        names = *map(self.labels.get, _codes(language)), self.sitelinks.get(f"{language}wiki")
        return tuple(dict.fromkeys(name for name in names if name))

    def other_names(self, language: str) -> tuple[str, ...]:
        return tuple(alias for code in _codes(language) for alias in self.aliases.get(code, ()))


def _codes(language: str) -> tuple[str, ...]:
    return language, "mul", *VARIANTS.get(language, ())


class Article(Struct, frozen=True):
    """One revision of a Wikipedia article, or of its lead."""

    site: str
    title: str
    item: str | None
    """The item that the page itself belongs to; after a redirect, that of the target."""
    revision: int
    text: str
    is_wikitext: bool = True
    expansions: dict[str, str] = {}
    """What the wiki expands some of its templates to, by their wikitext."""
    timestamp: datetime | None = None
    """When the revision was saved, if that is known."""
    parent: int = 0
    """The revision before it; 0 for the first, and where it is not known."""


class Absence(StrEnum):
    MISSING = "missing"
    MERGED = "merged"
    REFUSED = "refused"
    """Past a size limit, or malformed."""


class Unavailable(NamedTuple):
    """Stands for an item, article or shape that cannot be read."""

    why: Absence
    detail: str = ""
    """For a merged item, the id of the one that it is now."""

    @classmethod
    def too_large(cls, what: str, size: int, limit: int) -> "Unavailable | None":
        """A refusal if `size` bytes are over the limit."""
        return cls(Absence.REFUSED, f"{what}: {size:,} bytes, over the limit of {limit:,}") if size > limit else None

    @property
    def merged_into(self) -> str | None:
        return self.detail if self.why is Absence.MERGED else None


def readable(items: Mapping[str, Item | Unavailable]) -> dict[str, Item]:
    """The items that could be read, by id."""
    return {id_: item for id_, item in items.items() if isinstance(item, Item)}


class Place(Struct, frozen=True, omit_defaults=True):
    """An item as a proposal shows it."""

    id: str
    label: str
    point: Point | None = None
    outline: Outline = ()
    geonames: str | None = None
    kind: str = ""
    """Its level in a hierarchy, such as "municipality"."""
    description: str = ""
    """Tells it from its namesakes, such as "province of Belgium"."""


LARGEST_ITEM_NUMBER = 2**31 - 1
QID = re.compile(r"(?:(?:wd:|d:|item:)?Q|\{\{Q\|Q?)(?P<number>[0-9]+)(?:\}\})?", re.IGNORECASE)


def as_item_id(text: str) -> str | None:
    """`Q42` for `q42`, `wd:Q42` or `{{Q|42}}`; None for anything that Wikibase would not take as an item's id."""
    number = match["number"] if (match := QID.fullmatch(text)) else "0"
    return f"Q{number}" if number[0] != "0" and len(number) <= 10 and int(number) <= LARGEST_ITEM_NUMBER else None
