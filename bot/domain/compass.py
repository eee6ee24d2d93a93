"""The sixteen points of the compass."""

import re
from collections.abc import Iterable
from enum import StrEnum
from functools import cached_property
from itertools import pairwise


class Direction(StrEnum):
    """Where a neighbour lies as seen from the subject. Clockwise from north."""

    N = "north"
    NNE = "north-northeast"
    NE = "northeast"
    ENE = "east-northeast"
    E = "east"
    ESE = "east-southeast"
    SE = "southeast"
    SSE = "south-southeast"
    S = "south"
    SSW = "south-southwest"
    SW = "southwest"
    WSW = "west-southwest"
    W = "west"
    WNW = "west-northwest"
    NW = "northwest"
    NNW = "north-northwest"

    @classmethod
    def nearest(cls, degrees: float, points: int = 16) -> "Direction":
        return POINTS[round(degrees * points / 360) % points * (16 // points)]

    @cached_property
    def degrees(self) -> float:
        return POINTS.index(self) * 22.5

    @cached_property
    def opposite(self) -> "Direction":
        return Direction.nearest(self.degrees + 180)


POINTS = tuple(Direction)
PRINCIPAL_POINTS = POINTS[::2]


def angle_between(a: float, b: float) -> float:
    """The smaller angle between two bearings, in degrees."""
    return abs((a - b + 180) % 360 - 180)


def opposites(directions: Iterable[Direction]) -> tuple[Direction, ...]:
    """The same directions as the neighbour sees them."""
    return tuple(direction.opposite for direction in directions)


def on_opposite_sides(directions: Iterable[Direction]) -> bool:
    """Whether they span half the compass or more, as only a neighbour does that runs round the place."""
    bearings = sorted({direction.degrees for direction in directions})
    return bool(bearings) and max(b - a for a, b in pairwise([*bearings, bearings[0] + 360])) <= 180


def in_words(directions: Iterable[str]) -> str:
    """For example "north, northeast and east"."""
    *first, last = [*directions] or ["no direction"]
    return f"{', '.join(first)} and {last}" if first else str(last)


_SPELLINGS = {spelling: point for point in Direction for spelling in (point.name.lower(), point.replace("-", ""))}


def parse_directions(text: str) -> tuple[Direction, ...]:
    """Read "NE E", "north-east, east" or "North and East"; "north east" could be one direction or two."""
    points = []
    for part in re.split(r"[,;/&+]|\band\b", text.casefold()):
        words = re.sub(r"[-‐‑–.]", "", part).split()
        if len(words) > 1 and (joined := _SPELLINGS.get("".join(words))):
            raise ValueError(f"“{part.strip()}” is ambiguous: write {joined}, or put a comma between two directions")
        for word in words:
            if word not in _SPELLINGS:
                raise ValueError(f"“{word[:40]}” is not a direction: write north, northeast, or N, NE and so on")
            points.append(_SPELLINGS[word])
    return tuple(dict.fromkeys(points))
