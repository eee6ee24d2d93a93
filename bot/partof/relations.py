"""What a reader is asked, and what it answers."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple


class Level(StrEnum):
    """The two relations. Every other pair of places, such as a suburb and its county, is none."""

    SUBURB_OF = "suburb-of"
    MUNICIPALITY_IN = "municipality-in"


class Opening(NamedTuple):
    """The first sentence or sentences about a place, and the other places that they name."""

    subject: str
    text: str
    mentions: Sequence[str]


class Relation(NamedTuple):
    level: Level
    mention: str
    start: int
    end: int
    """Where the text names the parent."""
