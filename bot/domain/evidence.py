"""What speaks for or against a proposal. Directions are always as seen from the subject."""

from enum import StrEnum
from typing import Literal
from urllib.parse import urlencode, urljoin

from msgspec import Struct

from bot.domain.compass import Direction, in_words
from bot.domain.places import Place


class Stance(StrEnum):
    SOURCE = "source"
    """The proposal was read from this."""
    AGREES = "agrees"
    SILENT = "silent"
    CONTRADICTS = "contradicts"


class Span(Struct, frozen=True):
    """Characters of a sentence to highlight."""

    start: int
    end: int
    kind: Literal["place", "direction"]


class Check(Struct, frozen=True):
    """One question put to the inference model, and its answer."""

    premise: str
    hypothesis: str
    entailment: float


class Piece(Struct, frozen=True, kw_only=True, tag_field="kind"):
    stance: Stance

    def describe(self) -> str:
        raise NotImplementedError


class Quote(Piece, frozen=True, tag="sentence"):
    """A sentence of an article, as plain text."""

    site: str
    title: str
    revision: int
    sentence: str
    spans: tuple[Span, ...] = ()
    side: Literal["subject", "neighbour"] = "subject"
    """Whose article it is."""
    section: str = ""
    """The heading that it stands under; empty for the lead."""
    wording: str = ""
    directions: tuple[Direction, ...] = ()
    checks: tuple[Check, ...] = ()

    def url(self, api: str) -> str:
        """The address of its revision, on the Wikipedia with this API."""
        revision = {"oldid": self.revision} if self.revision > 0 else {}
        return urljoin(api, "index.php?" + urlencode({"title": self.title.replace(" ", "_")} | revision))

    def describe(self) -> str:
        says = f"puts the neighbour to the {in_words(self.directions)}" if self.directions else "says so"
        return f"The article “{self.title}” {says}."


class Bearing(Piece, frozen=True, tag="geometry"):
    """Where the neighbour lies on the map."""

    degrees: float
    basis: Literal["shapes", "coordinates"]
    off: float
    """Degrees between the map and the proposed direction that fits it worst."""

    def describe(self) -> str:
        point = Direction.nearest(self.degrees, points=8)
        return f"By their {self.basis} the neighbour lies to the {point} ({self.degrees:.0f}°), {self.off:.0f}° off."


class StatementBack(Piece, frozen=True, tag="statement"):
    """The direction on the neighbour's own statement, reversed."""

    statement: str
    directions: tuple[Direction, ...]

    def describe(self) -> str:
        return f"The neighbour's statement back, reversed, gives {in_words(self.directions)}."


class Hierarchy(Piece, frozen=True, tag="hierarchy"):
    """The administrative units around a proposed parent."""

    chain: tuple[Place, ...]
    """The proposed parent, then the units above it."""
    existing: tuple[str, ...] = ()
    """The items that the subject's current statements name."""
    supersedes: tuple[Place, ...] = ()
    """Those of them that are coarser than the proposed parent."""

    def describe(self) -> str:
        chain = " › ".join(place.label for place in reversed(self.chain))
        coarser = ", ".join(place.label for place in self.supersedes)
        return f"Wikidata has {chain}." + (f" The coarser statement ({coarser}) stays as it is." if coarser else "")


Evidence = Quote | Bearing | StatementBack | Hierarchy
