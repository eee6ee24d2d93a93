"""What the readers find."""

from enum import StrEnum
from typing import NamedTuple

from msgspec import Struct

from bot.borders import doubts
from bot.borders.readers.patterns import Name, Point
from bot.domain.compass import Direction
from bot.domain.evidence import Span
from bot.domain.proposals import Reason


class Wording(StrEnum):
    """How a text gives a direction."""

    BORDERS = "borders"
    """The subject borders the neighbour to the north."""
    NEIGHBOURS = "neighbours"
    """Its neighbours are Dray to the north; its northern border is with Dray."""
    LIES = "lies"
    """The neighbour lies to the north."""
    SEPARATED = "separated"
    """A river separates it from Dray to the north."""
    SEEN_FROM = "seen from the neighbour"
    """The subject lies south of the neighbour."""
    CLOCKWISE = "first of a clockwise list"
    SIDELESS = "named without a side"
    UNREAD = "not understood"
    ROW = "list row"
    TABLE = "table"
    BOX = "box"

    @property
    def is_vague(self) -> bool:
        """Whether it tells where a place lies, but not that the two share a border."""
        return self in (Wording.LIES, Wording.SEEN_FROM)

    def may_give_a_border(self, doubt: Reason | None) -> bool:
        """Also if only its side is unsure, or what stands around its row or cell. A person can then tell."""
        of_a_layout = doubts.ABOUT_A_PART, doubts.UNKNOWN_SURROUNDINGS, doubts.UNKNOWN_REMARK, doubts.MAY_BE_NEAR
        slight = doubts.UNCLEAR_LIST, *(of_a_layout if self in (Wording.ROW, Wording.TABLE, Wording.BOX) else ())
        return not self.is_vague and (not doubt or any(doubt.kind == each.kind for each in slight))


class Placing(NamedTuple):
    """A name that a reader puts on a side. It need not be that of a neighbour."""

    name: Name
    points: tuple[Point, ...]
    wording: Wording
    doubt: Reason | None = None

    @property
    def directions(self) -> tuple[Direction, ...]:
        said = () if self.wording is Wording.UNREAD else dict.fromkeys(point.direction for point in self.points)
        return tuple(each.opposite if self.wording is Wording.SEEN_FROM else each for each in said)

    @property
    def is_a_border(self) -> bool:
        return not self.doubt and not self.wording.is_vague


class Excerpt(Struct, frozen=True):
    """A passage for the model: its text, and where names and compass words stand. It holds no reader's judgement."""

    text: str
    """The surroundings, one to a line, and then the passage as the last line."""
    subject: tuple[tuple[int, int], ...]
    """Where the subject's own name stands."""
    names: tuple[Name, ...]
    """The neighbours' names, those in the surroundings too."""
    points: tuple[Point, ...]
    """The compass words of the passage itself."""
    kind: str = ""
    """What the title and the opening sentence call the subject, such as "county"."""


class Claim(Struct, frozen=True):
    """One passage's word on where a neighbour lies, as seen from the article's own place."""

    neighbour: str
    directions: tuple[Direction, ...]
    """None where no reader understood the passage."""
    wording: Wording
    sentence: str
    section: str
    spans: tuple[Span, ...]
    doubt: Reason | None = None
    link: str = ""
    """Where the name links to, if that is not known to be the neighbour."""
    excerpt: Excerpt | None = None
    """None where there is nothing for the model to read, as in a box's field that holds only names."""
    is_only_near: bool = False
    """Whether the passage may mean no more than that the place is nearby, whatever its wording."""

    @property
    def is_read(self) -> bool:
        """Whether a reader understood it, and did not leave it to the model."""
        return self.wording is not Wording.UNREAD
