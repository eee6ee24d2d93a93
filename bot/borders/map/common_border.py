"""How two shapes lie against each other: the line between their middles, and the stretch of border that they share.

The answer for the other side of a pair is the same answer reversed, so the two can never disagree.
"""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import shapely
from shapely.affinity import translate

from bot.borders import doubts
from bot.borders.shape_geometry import Territory
from bot.domain.bearings import SAME_SPOT, Survey, course
from bot.domain.compass import angle_between
from bot.domain.places import KM_PER_DEGREE, Point
from bot.domain.proposals import Reason
from bot.sources.shapes import TOUCHING

SAMPLES = 400
"""Points along the edge of a part. Those that lie on the other place's edge are the common border."""
SLACK = 1 / 200
"""How far from that edge they may be, as a share of the part's width. Shapes are often simplified one by one."""
FEWEST_SAMPLES = 4
"""With fewer on the border, which is under a hundredth of the smaller place's edge, the two meet at a corner."""
ASKEW_BEYOND = 45.0
"""The most degrees between the line and the middle of the common border, as seen from either place."""
WRAPPED_BEYOND = 200.0
"""The most degrees of the horizon that the common border may take up."""
OVERLAP_BEYOND = 0.1
"""The largest share of the smaller place that may lie in the other."""
SCATTERED_BEYOND = 22.5
"""The most degrees by which the line may turn if outlying parts are counted in."""


class Land:
    """A territory that has a shape, with what is worked out once for all its neighbours."""

    def __init__(self, territory: Territory, label: str) -> None:
        self.territory, self.label = territory, label
        self.main, self.centre = territory.parts[0], territory.centre
        self.edge = self.main.boundary
        shapely.prepare([self.main, self.edge])
        self.contacts: WeakKeyDictionary[Land, Contact] = WeakKeyDictionary()
        """With larger places. A pair is asked about from both its ends, and this keeps neither shape alive."""

    @cached_property
    def samples(self) -> Any:
        """Points spread evenly over the outer edge of the main part, as an array of longitudes and latitudes."""
        ring = shapely.get_coordinates(self.main.exterior)
        way = np.concatenate([[0], np.hypot(*np.diff(ring, axis=0).T).cumsum()])
        stops = np.arange(SAMPLES) * way[-1] / SAMPLES
        return np.column_stack([np.interp(stops, way, ring[:, 0]), np.interp(stops, way, ring[:, 1])])

    @cached_property
    def middle_of_all(self) -> Point:
        """The centroid of all parts together."""
        if len(self.territory.parts) == 1:
            return self.centre
        parts = self.territory.around(self.centre[0])
        x, y = np.average(shapely.get_coordinates(shapely.centroid(parts)), axis=0, weights=shapely.area(parts))
        return float(x), float(y)

    def near(self, other: "Land") -> "Land":
        """Itself, moved by a whole turn if the antimeridian lies between the two."""
        if not (turns := round((other.centre[0] - self.centre[0]) / 360)):
            return self
        return Land(Territory([translate(part, 360 * turns) for part in self.territory.parts]), self.label)


class Contact(NamedTuple):
    """Two places, as seen from the first."""

    degrees: float | None
    """The bearing between the centroids of their main parts. None where those coincide."""
    centres: tuple[Point, Point]
    along: tuple[Point, ...]
    """A few points on the border between the main parts; none if they share no stretch."""
    km: float
    """Its length, roughly."""
    doubts: tuple[Reason, ...]
    """Why the bearing may not be what people would say. With none, the pair is clear."""

    def reversed(self) -> "Contact":
        degrees = None if self.degrees is None else round((self.degrees + 180) % 360, 1)
        return self._replace(degrees=degrees, centres=self.centres[::-1])

    def survey(self) -> Survey | None:
        """What any other direction, such as a reviewer's, is judged by."""
        if self.degrees is None:
            return None
        origin = round(self.centres[0][0], 4), round(self.centres[0][1], 4)
        stretches = tuple(sorted({round(course(origin, point)[0] / 5) * 5.0 % 360 for point in self.along}))
        return Survey("shapes", (self.degrees,), stretches=stretches, origin=origin, along=self.along)


def contact(one: Land, other: Land) -> Contact:
    """It is measured on the smaller place's edge, whichever of the two is asked about."""
    if (other.territory.size, other.centre) < (one.territory.size, one.centre):
        return contact(other, one).reversed()
    if other not in one.contacts:
        one.contacts[other] = _measured(one, other)
    return one.contacts[other]


def _measured(one: Land, other: Land) -> Contact:
    centres = one.centre, other.centre
    small, large = one, other.near(one)
    bearing, distance = course(small.centre, large.centre)
    touching = bool(shapely.dwithin(large.main, small.main, TOUCHING))
    border = small.samples[_on_the_border(small, large)] if touching else small.samples[:0]
    found = [*_doubts(small, large, border, touching=touching)]
    if distance <= SAME_SPOT and not found:
        found = [doubts.SAME_MIDDLE]
    along = border[:: math.ceil(len(border) / 8)] if len(border) >= FEWEST_SAMPLES else border[:0]
    return Contact(
        bearing if distance > SAME_SPOT else None,
        centres,
        tuple(map(tuple, along.round(4).tolist())),
        _km(small) * len(border) / SAMPLES if len(along) else 0.0,
        tuple(found),
    )


def _on_the_border(small: Land, large: Land) -> Any:
    """Which of the smaller place's samples lie on or in the larger."""
    slack, samples = SLACK * small.territory.size, small.samples
    west, south, east, north = large.main.bounds
    found = ((samples >= (west - slack, south - slack)) & (samples <= (east + slack, north + slack))).all(axis=1)
    found[found] = shapely.dwithin(large.main, shapely.points(samples[found]), slack)
    return found


def _doubts(small: Land, large: Land, border: Any, *, touching: bool) -> Iterator[Reason]:
    """The gravest first. One that explains the rest stands alone."""
    outlying = [*_outlying_contacts(small, large), *_outlying_contacts(large, small)]
    if touching and _overlaps(small, large, border):
        yield doubts.OVERLAP
    elif len(border) >= 0.98 * SAMPLES:
        yield doubts.ENCLAVE._replace(detail=f"{small.label} is an enclave in {large.label}")
    elif len(border) < FEWEST_SAMPLES:
        yield outlying[0][1] if outlying else doubts.CORNER if touching else doubts.APART
    else:
        yield from [doubt for part, doubt in outlying if _off_the_line(part, small, large)[0] > ASKEW_BEYOND][:1]
        yield from _lopsided(small, large, border)
        whole, main = course(small.middle_of_all, large.middle_of_all), course(small.centre, large.centre)
        if angle_between(whole[0], main[0]) > SCATTERED_BEYOND:
            yield doubts.SCATTERED


def _overlaps(small: Land, large: Land, border: Any) -> bool:
    """Intersecting is slow, so it is done only if a part of the smaller's edge lies well inside the larger."""
    inside = shapely.points(border[shapely.contains_xy(large.main, border)][::4])
    on_the_edge = shapely.dwithin(large.edge, inside, 4 * SLACK * small.territory.size).all()
    if on_the_edge and not shapely.contains_xy(large.main, *small.centre):
        return False
    shared = shapely.intersection(*shapely.make_valid([small.main, large.main]))
    return bool(shared.area > OVERLAP_BEYOND * small.main.area)


def _outlying_contacts(land: Land, other: Land) -> Iterator[tuple[Point, Reason]]:
    """The middle of each part beside the main one that touches the other place, and the doubt that it may raise."""
    if len(land.territory.parts) > 1:
        parts, theirs = land.territory.around(other.centre[0])[1:], other.territory.around(other.centre[0])
        doubt = doubts.EXCLAVE._replace(detail=f"a separate part of {land.label} touches {other.label}")
        for number in np.unique(shapely.STRtree(parts).query(theirs, "dwithin", TOUCHING)[1]):
            yield _middle(shapely.get_coordinates(parts[number].centroid)), doubt


def _lopsided(small: Land, large: Land, border: Any) -> Iterator[Reason]:
    for land, other in (small, large), (large, small):
        if _horizon(land.centre, border) > WRAPPED_BEYOND:
            yield doubts.WRAPPED._replace(detail=f"{other.label} runs round {land.label}")
            return
    off, label = _off_the_line(_middle(border), small, large)
    if off > ASKEW_BEYOND:
        yield doubts.ASKEW._replace(detail=f"by {math.ceil(off)}°, as seen from {label}")


def _off_the_line(point: Point, *lands: Land) -> tuple[float, str]:
    """The wider of the angles between a point and the line, as the two places see them, and that place's name."""
    return max(
        (angle_between(course(land.centre, point)[0], course(land.centre, other.centre)[0]), land.label)
        for land, other in (lands, lands[::-1])
    )


def _horizon(centre: Point, points: Any) -> float:
    """How many degrees of the horizon the points take up."""
    east, north = (points - centre).T
    bearings = np.sort(np.degrees(np.arctan2(east * math.cos(math.radians(centre[1])), north)))
    return 360 - float(np.diff(bearings, append=bearings[0] + 360).max())


def _middle(points: Any) -> Point:
    x, y = points.mean(axis=0).tolist()
    return x, y


def _km(land: Land) -> float:
    """The length of its outer edge."""
    east, north = np.diff(land.samples, axis=0).T
    return float(np.hypot(east * math.cos(math.radians(land.centre[1])), north).sum()) * KM_PER_DEGREE
