"""What the map knows of one border, as plain numbers: any direction can be judged by it without a geometry library."""

import cmath
import math
from typing import Literal, NamedTuple

from msgspec import Struct

from bot.domain.compass import Direction, angle_between
from bot.domain.places import Point

AGREES_WITHIN = 67.5
CONTRADICTS_BEYOND = 90.0
STRETCH_HANDICAP = 45.0
"""Added where a direction fits only one stretch of a long border, and not the neighbour as a whole."""
OUTLYING_AT_BEST = 80.0
"""The least misfit of a direction that fits only as seen from an exclave.

The article may mean the exclave, so the map neither contradicts nor supports such a direction.
"""

SAME_SPOT = 0.0005
"""Degrees, about 50 metres. Between points that are closer there is no bearing."""

Towards = Literal["neighbour", "border", "stretch", "outlying"]
"""What a bearing runs to: the neighbour, the middle of the common border, one stretch of that border, or the
neighbour as seen from an outlying part of the subject."""


class Sight(NamedTuple):
    """The bearing that fits a direction best."""

    misfit: float
    """The angle between the two, plus the handicap of a bearing that counts for less."""
    degrees: float
    towards: Towards


class Survey(Struct, frozen=True, omit_defaults=True):
    """The bearings from a subject to its neighbour, in degrees."""

    basis: Literal["shapes", "coordinates"]
    neighbour: tuple[float, ...] = ()
    border: tuple[float, ...] = ()
    """To the middle of the common border. One that runs all round the subject has no middle."""
    stretches: tuple[float, ...] = ()
    """To points along that border."""
    outlying: tuple[float, ...] = ()
    """From an exclave or overseas part that lies closer to the neighbour than the main part does."""
    overseas: bool = False
    """Whether that outlying part is so far away that it is unclear from where an article sees the neighbour."""
    origin: Point | None = None
    """Where the bearings start. None where they run between the two places' points."""
    outlying_origin: Point | None = None
    """Where those in `outlying` start."""
    along: tuple[Point, ...] = ()
    """A few points on the common border, where both places have a shape."""

    @property
    def degrees(self) -> float:
        """The one bearing to show where there is no direction to judge."""
        return (self.border + self.neighbour + self.stretches)[0]

    def sight(self, direction: Direction) -> Sight:
        groups: list[tuple[Towards, tuple[float, ...], float, float]] = [
            ("neighbour", self.neighbour, 0, 0),
            ("border", self.border, 0, 0),
            ("stretch", self.stretches, STRETCH_HANDICAP, 0),
            ("outlying", self.outlying, 0, OUTLYING_AT_BEST),
        ]
        heading = direction.degrees
        sights = [
            (max(angle_between(heading, bearing) + handicap, at_best), bearing, towards)
            for towards, bearings, handicap, at_best in groups
            for bearing in bearings
        ]
        # A lesser bearing can excuse a direction. What refutes one is the neighbour as a whole.
        decisive = [each for each in sights if each[0] <= CONTRADICTS_BEYOND or each[2] in ("neighbour", "border")]
        return Sight(*min(decisive or sights))


def course(start: Point, end: Point) -> tuple[float, float]:
    """The bearing and the distance from one point to another, both in degrees.

    The bearing is the mean of the great circle's at its two ends: close to what a map with north up shows.
    """
    east, here, there = map(math.radians, (end[0] - start[0], start[1], end[1]))
    sin_here, cos_here, sin_there, cos_there = math.sin(here), math.cos(here), math.sin(there), math.cos(there)
    leaving = complex(cos_here * sin_there - sin_here * cos_there * math.cos(east), cos_there * math.sin(east))
    arriving = complex(cos_here * sin_there * math.cos(east) - sin_here * cos_there, cos_here * math.sin(east))
    distance = math.atan2(abs(leaving), sin_here * sin_there + cos_here * cos_there * math.cos(east))
    return round(math.degrees(cmath.phase(leaving + arriving)) % 360, 1) % 360, math.degrees(distance)
