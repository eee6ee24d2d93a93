"""What the readers find."""

from collections.abc import Iterator, Mapping
from enum import StrEnum
from typing import NamedTuple

from msgspec import Struct

from bot.borders import doubts
from bot.borders.readers.patterns import Name, Point
from bot.domain.compass import Direction
from bot.domain.evidence import Span
from bot.domain.proposals import Reason
from bot.text.page import Link, Text


class Wording(StrEnum):
    """How a text gives a direction. For prose this chooses the hypothesis, by its name in the language's file."""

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
    UNREAD = "read by the model alone"
    ROW = "list row"
    TABLE = "table"
    BOX = "box"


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


class Claim(Struct, frozen=True):
    """One text's word on where a neighbour lies, as seen from the article's own place."""

    neighbour: str
    directions: tuple[Direction, ...]
    wording: Wording
    sentence: str
    section: str
    spans: tuple[Span, ...]
    questions: tuple[tuple[str, str], ...] = ()
    """Premises and hypotheses for the model. A box, a table and a list row have none."""
    doubt: Reason | None = None
    link: str = ""
    """Where the name links to, if that is not known to be the neighbour."""
    candidates: tuple[Direction, ...] = ()
    """Where no reader gives the neighbour a direction: the one that each question asks about."""
    appeal: tuple[tuple[str, str], ...] = ()
    """More questions, for when the model does not confirm the first."""
    excerpt: Excerpt | None = None
    """None where there is nothing for the model to read, as in a box's field that holds only names."""


class Placing(NamedTuple):
    """Names that a reader puts on one side. Not all are those of neighbours."""

    names: tuple[Name, ...]
    points: tuple[Point, ...]
    wording: Wording
    doubt: Reason | None = None
    questions: tuple[tuple[str, str], ...] = ()
    candidates: tuple[Direction, ...] = ()
    appeal: tuple[tuple[str, str], ...] = ()

    @property
    def said(self) -> tuple[Direction, ...]:
        """The compass words, whichever place they are seen from."""
        return tuple(dict.fromkeys(point.direction for point in self.points))

    @property
    def directions(self) -> tuple[Direction, ...]:
        stated = () if self.candidates else self.said
        return tuple(each.opposite if self.wording is Wording.SEEN_FROM else each for each in stated)

    @property
    def is_a_border(self) -> bool:
        return not self.doubt and self.wording not in (Wording.LIES, Wording.SEEN_FROM)


class Passage(NamedTuple):
    """A sentence, row or cell with a compass word, and what its reader made of it."""

    text: Text
    placings: list[Placing]
    named: tuple[Name, ...] = ()
    """The neighbours' names in it."""

    def claims(self, section: str) -> Iterator[Claim]:
        for placing in self.placings:
            sides = [Span(point.start, point.end, "direction") for point in placing.points]
            for name in placing.names:
                spans = tuple(sorted([Span(name.start, name.end, "place"), *sides], key=lambda span: span.start))
                doubt = first_doubt({doubts.NAMESAKES: len(name.items) > 1, doubts.SIMILAR_NAME: name.loose})
                said = placing.directions, placing.wording, self.text.text, section, spans, placing.questions
                yield from (
                    Claim(item, *said, doubt or placing.doubt, name.link, placing.candidates, placing.appeal)
                    for item in name.items
                )

    def links(self) -> Iterator[tuple[Link, Placing]]:
        """The links on the names that were given a side."""
        for placing in self.placings:
            for link in self.text.links:
                if any(link.start <= name.start < link.end for name in placing.names):
                    yield link, placing


def first_doubt(doubted: Mapping[Reason, object]) -> Reason | None:
    """The first reason that holds."""
    return next((reason for reason, holds in doubted.items() if holds), None)
