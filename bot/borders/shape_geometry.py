"""Bearings between places of which at least one has a shape."""

import cmath
import math
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import shapely
from shapely.affinity import translate

from bot.domain.bearings import SAME_SPOT, Survey, course
from bot.domain.places import Outline, Point, Shape
from bot.sources.shapes import MOST_PARTS, area, polygons

_SAMPLES = 120
_NEARLY_ALL = 0.8
_OCEAN = 20.0  # degrees: wider than an archipelago
_HARMLESS_TANGLE = 0.02
"""Simplifying a coast often makes it cross itself. That is no fault while untangling changes so little of the area."""


class Territory:
    """A place on the map: its polygons, largest first, or else just its point."""

    def __init__(self, parts: list[Any]) -> None:
        self.parts = np.array(parts)
        self.has_shape = parts[0].area > 0
        self.size = math.sqrt(parts[0].area)
        """The width of the main part, roughly, in degrees."""
        self.centre = _centre(parts[0])
        self._longitudes: list[float] = shapely.bounds(self.parts)[:, 0::2].mean(axis=1).tolist()
        self._rings: dict[int, tuple[Point, ...]] = {}

    @classmethod
    def at(cls, point: Point) -> "Territory":
        return cls([shapely.Point(point)])

    @classmethod
    def of(cls, shape: Shape, point: Point | None = None, blur: float = 0) -> "Territory | None":
        """None for a shape that is malformed, crosses itself, or lies far from the item's own point."""
        try:
            parts = sorted(polygons(shape), key=area, reverse=True)[:MOST_PARTS]
        except (IndexError, KeyError, TypeError, ValueError):
            return None
        tangles = sum(abs(shapely.make_valid(each).area - each.area) for each in parts if not each.is_valid)
        if tangles >= _HARMLESS_TANGLE * sum(each.area for each in parts):
            return None
        territory = cls(parts)
        return territory if point is None or territory._surrounds(point, blur) else None

    @cached_property
    def span(self) -> float:
        """The width of all parts together, in degrees. An archipelago reaches much further than its main island."""
        west, south, east, north = shapely.total_bounds(self.around(self.centre[0]))
        return float(max(east - west, north - south))

    @cached_property
    def rim(self) -> Any:
        """Points spread evenly over the edge of the main part."""
        return _rim(self.parts[0])

    def around(self, longitude: float) -> Any:
        """The parts, each moved by a multiple of 360° to lie closest to a longitude, so that the antimeridian splits
        nothing.
        """
        moved = self.parts.copy()
        for index, middle in enumerate(self._longitudes):
            if turns := round((longitude - middle) / 360):
                moved[index] = translate(moved[index], 360 * turns)
        return moved

    def covers(self, other: "Territory") -> bool:
        """Whether the other's main part lies on this one's land, and not merely across a roughly drawn border."""
        return _lies_in(other.around(self.centre[0])[0], self.parts[0])

    def encloses(self, other: "Territory") -> bool:
        """Whether the other's main part lies in a hole of this one's."""
        holes = self.parts[0].interiors if self.has_shape else ()
        return any(_lies_in(other.around(self.centre[0])[0], shapely.Polygon(hole)) for hole in holes)

    def outline(self, first: int = 0, beside: Any = None) -> Outline:
        """One part, drawn finely where it is near a much smaller one of the other place; then the other large parts."""
        if not self.has_shape:
            return ()
        return (self._ring_beside(first, beside), *(self._ring(index) for index in self._large if index != first))

    @cached_property
    def _large(self) -> list[int]:
        return [*np.flatnonzero(shapely.area(self.parts[:8]) > self.size**2 / 200).tolist()]

    def _ring(self, index: int) -> tuple[Point, ...]:
        if index not in self._rings:
            self._rings[index] = _rounded(_coarse(self.parts[index]), self.parts[index].area)
        return self._rings[index]

    def _ring_beside(self, index: int, other: Any) -> tuple[Point, ...]:
        part = self.parts[index]
        if other is None or not 0 < other.area < part.area / 16:
            return self._ring(index)
        fine = shapely.get_coordinates(part.exterior)
        near = (np.abs((fine - _centre(other) + 180) % 360 - 180) < 3 * math.sqrt(other.area)).all(axis=1)
        corners = np.isin(fine @ (1, 1j), _coarse(part) @ (1, 1j))
        return _rounded(fine[corners | near | np.roll(near, 1) | np.roll(near, -1)], other.area)

    def _surrounds(self, point: Point, blur: float) -> bool:
        """Whether the point is in or near the bounding box.

        That of a crescent or an archipelago may lie outside every part.
        """
        west, south, east, north = shapely.total_bounds(self.around(point[0]))
        outside = max(west - point[0], point[0] - east, south - point[1], point[1] - north)
        return bool(outside <= self.size / 2 + blur)


class Meeting(NamedTuple):
    """How two territories lie to each other."""

    survey: Survey | None
    """None where they have the same middle."""
    gap: float
    """The degrees between their nearest parts."""
    outlines: tuple[Outline, Outline]


def meet(subject: Territory, neighbour: Territory) -> Meeting:
    main, origin = subject.parts[0], subject.centre
    theirs = neighbour.around(origin[0])
    slack = subject.size / 25  # shapes are simplified one by one, so the edges of neighbours do not coincide
    facing, gap = _nearest(theirs, main, slack)
    target, near = theirs[facing[0]], shapely.geometrycollections(theirs[facing[:8]])

    own = subject.around(_centre(target)[0])
    [closest, *_], closest_gap = _nearest(own, near, slack) if gap > slack else ([0], gap)
    part = own[closest]
    outlines = subject.outline(closest, target), neighbour.outline(facing[0], part)
    starts = _short(origin), _short(_centre(part)) if closest else None
    outlying = _bearings(_centre(part), [_centre(target), _foot(part, near)]) if closest else ()
    overseas = gap > max(3 * subject.size, _OCEAN) and closest_gap < gap / 3
    bearings = _bearings(origin, [_centre(target)])

    if not (subject.has_shape and neighbour.has_shape):
        border = _bearings(origin, [_foot(main, target)]) if neighbour.has_shape else ()
        survey = Survey("coordinates", bearings, border, (), outlying, overseas, *starts)
        return Meeting(survey if bearings or border else None, closest_gap, outlines)

    along = _touching(subject.rim, near, slack)
    stretches = _bearings(origin, along)
    mean = sum(cmath.rect(1, math.radians(bearing)) for bearing in stretches) / max(len(stretches), 1)
    # The middle of a border that runs all around the subject lies nowhere.
    border = (round(math.degrees(cmath.phase(mean)) % 360, 1) % 360,) if abs(mean) > 0.15 else ()
    along = _touching(_rim(part), near, math.sqrt(part.area) / 25) if closest else along
    survey = Survey(
        "shapes",
        bearings if border else (),
        border,
        tuple(sorted({round(bearing / 5) * 5.0 % 360 for bearing in stretches})),
        outlying,
        overseas,
        *starts,
        tuple(map(_short, along[:: math.ceil(len(along) / 12)])),
    )
    return Meeting(survey if stretches else None, closest_gap, outlines)


def _lies_in(part: Any, polygon: Any) -> bool:
    spot = part.representative_point()
    if not polygon.area or not polygon.contains(spot):
        return False
    if not part.area:
        return bool(polygon.boundary.distance(spot) > math.sqrt(polygon.area) / 25)
    return bool(shapely.make_valid(part).intersection(shapely.make_valid(polygon)).area > _NEARLY_ALL * part.area)


def _nearest(parts: Any, other: Any, slack: float) -> tuple[list[int], float]:
    """The indexes of the parts that are about as near to `other` as any, and how near that is."""
    # A part is no nearer than its bounding box, so most of an archipelago need not be measured.
    at_least = shapely.distance(shapely.envelope(parts), shapely.envelope(other))
    gaps: dict[int, float] = {}
    least = math.inf
    for index in np.argsort(at_least).tolist():
        if at_least[index] > least * 1.25 + slack:
            break
        gaps[index] = 0.0 if parts[index].intersects(other) else parts[index].distance(other)
        least = min(least, gaps[index])
    return sorted(index for index, gap in gaps.items() if gap <= least * 1.25 + slack), least


def _touching(rim: Any, other: Any, slack: float) -> list[Point]:
    distances = shapely.distance(rim, other)
    return [(x, y) for x, y in shapely.get_coordinates(rim[distances <= distances.min() + slack]).tolist()]


def _foot(part: Any, other: Any) -> Point:
    """The point of `other` that is nearest to the middle of a part."""
    x, y = shapely.shortest_line(part.centroid, other).coords[1]
    return x, y


def _bearings(origin: Point, targets: list[Point]) -> tuple[float, ...]:
    courses = (course(origin, target) for target in targets)
    return tuple(bearing for bearing, distance in courses if distance > SAME_SPOT)


def _centre(part: Any) -> Point:
    x, y = shapely.get_coordinates(part.centroid)[0].tolist()
    return x, y


def _short(point: Point) -> Point:
    return round(point[0], 4), round(point[1], 4)


def _coarse(polygon: Any) -> Any:
    return shapely.get_coordinates(polygon.exterior.simplify(math.sqrt(polygon.area) / 60))


def _rounded(ring: Any, extent: float) -> tuple[Point, ...]:
    """The ring, rounded to as many digits as a part of `extent` square degrees needs."""
    return tuple(map(tuple, ring.round(2 if extent > 1 else 4).tolist()))


def _rim(polygon: Any) -> Any:
    """Points along the edge. Each hole gets its own, however small it is, since an enclave is a neighbour."""
    rings = [(polygon.exterior, _SAMPLES), *((hole, 12) for hole in polygon.interiors)]
    return np.concatenate(
        [shapely.line_interpolate_point(ring, np.arange(n) / n, normalized=True) for ring, n in rings]
    )
