"""Where one place lies from another on the map. This supports or contradicts a direction; it never proposes one."""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
import shapely
from pyproj import Geod
from shapely.affinity import translate

from bot.domain.compass import Direction, angle_between
from bot.domain.evidence import Bearing, Stance
from bot.domain.places import Outline, Point, Shape

AGREES_WITHIN = 67.5
CONTRADICTS_BEYOND = 90.0
STRETCH_HANDICAP = 45.0
"""Added where a direction fits only one stretch of a long border, and not the neighbour as a whole."""

_EARTH = Geod(ellps="WGS84")
_SAMPLES = 120
_MAX_PARTS = 200
_OCEAN = 20.0  # degrees: wider than an archipelago


class Territory:
    """A place on the map: its parts, largest first, or else just its point."""

    def __init__(self, point: Point | None, shape: Shape | None) -> None:
        polygons = sorted(_polygons(shape), key=_area, reverse=True)[:_MAX_PARTS] if shape else []
        self.has_shape = bool(polygons)
        self.parts: list[Any] = polygons or ([shapely.Point(point)] if point else [])
        self._point = point

    @cached_property
    def size(self) -> float:
        """The width of the main part, roughly, in degrees."""
        return math.sqrt(self.parts[0].area)

    @property
    def point(self) -> Point | None:
        return self._point or (_centre(self.parts[0]) if self.parts else None)

    @cached_property
    def rim(self) -> Any:
        """Points spread evenly over the edge of the main part."""
        return _rim(self.parts[0])

    def around(self, longitude: float) -> list[Any]:
        """The parts, each moved by whole turns to lie closest to a longitude. This undoes the antimeridian."""
        turns = np.round((longitude - shapely.bounds(self.parts)[:, 0::2].mean(axis=1)) / 360)
        return [translate(part, 360 * n) if n else part for part, n in zip(self.parts, turns, strict=True)]

    @cached_property
    def outline(self) -> Outline:
        if not self.has_shape:
            return ()
        main, *others = self.around(self.parts[0].centroid.x)
        shown = [main, *(part for part in others[:7] if part.area > main.area / 200)]
        digits = 2 if self.size > 1 else 4
        rings = (part.simplify(self.size / 60).exterior.coords for part in shown)
        return tuple(tuple((round(x, digits), round(y, digits)) for x, y in ring) for ring in rings)


class Survey(NamedTuple):
    """The bearings from a subject to its neighbour."""

    basis: Literal["shapes", "coordinates"]
    overall: list[float]
    """To the middle of their common border, and to the middle of the neighbour."""
    stretches: list[float]
    """To the points along that border."""
    outlying: list[float]
    """From an exclave or overseas part that lies closer to the neighbour than the main part does."""
    overseas: bool = False
    """The border is that of a part so far away that it is unclear from where a direction is seen."""

    def off(self, direction: Direction) -> float:
        def least(bearings: Iterable[float]) -> float:
            return min((angle_between(direction.degrees, bearing) for bearing in bearings), default=180.0)

        # An article may mean an outlying part, so that cannot be called wrong; but only a person can call it right.
        return min(least(self.overall), least(self.stretches) + STRETCH_HANDICAP, max(least(self.outlying), 80.0))

    def judge(self, directions: Sequence[Direction]) -> Bearing:
        worst = max(map(self.off, directions))
        # Around an enclave every direction fits, and so would a reversed one: the map then has nothing to say.
        telling = sum(self.off(direction.opposite) - self.off(direction) for direction in directions) > 20
        agrees = worst <= AGREES_WITHIN and telling and not self.overseas
        stance = Stance.CONTRADICTS if worst > CONTRADICTS_BEYOND else Stance.AGREES if agrees else Stance.SILENT
        shown = self.overall or self.stretches
        return Bearing(round(shown[0], 1) % 360, self.basis, round(worst, 1), stance=stance)


def survey(subject: Territory, neighbour: Territory) -> Survey | None:
    """None where a place has no location, or both have the same."""
    if not subject.parts or not neighbour.parts:
        return None
    main = subject.parts[0]
    centre = _centre(main)
    theirs = neighbour.around(centre[0])
    slack = subject.size / 25  # shapes are simplified one by one, so the edges of neighbours do not coincide
    gaps = shapely.distance(main, theirs)
    facing = [part for part, gap in zip(theirs, gaps, strict=True) if gap <= gaps.min() * 1.25 + slack]
    overall = _bearings(centre, [_centre(facing[0])])
    if not (subject.has_shape and neighbour.has_shape):
        nearest = shapely.shortest_line(shapely.Point(centre), facing[0]).coords[1]
        overall += _bearings(centre, [nearest]) if neighbour.has_shape else []
        return Survey("coordinates", overall, [], []) if overall else None

    near = shapely.multipolygons(facing[:8])
    distances = shapely.distance(subject.rim, near)
    stretches = _bearings(centre, shapely.get_coordinates(subject.rim[distances <= distances.min() + slack]))
    mean = np.exp(1j * np.radians(stretches)).mean() if stretches else 0j
    # The middle of a border that runs all around the subject lies nowhere.
    overall = [float(np.degrees(np.angle(mean)) % 360), *overall] if abs(mean) > 0.15 else []
    outlying, overseas = [], False
    if gaps.min() > slack and len(subject.parts) > 1:
        own = subject.around(_centre(facing[0])[0])
        closest = own[int(np.argmin(shapely.distance(own, near)))]
        overseas = bool(gaps.min() > max(3 * subject.size, _OCEAN) and shapely.distance(closest, near) < gaps.min() / 3)
        outlying = _bearings(
            _centre(closest), [_centre(facing[0]), shapely.shortest_line(closest.centroid, near).coords[1]]
        )
    return Survey("shapes", overall, stretches, outlying, overseas) if overall or stretches else None


def _bearings(origin: Point, targets: Any) -> list[float]:
    """Each is the mean of the great circle's bearings at its two ends: close to what a map with north up shows."""
    longitudes, latitudes = np.asarray(targets, dtype=float).T
    start = [origin[0]] * len(longitudes), [origin[1]] * len(longitudes)
    out, back, metres = map(np.array, _EARTH.inv(*start, longitudes.tolist(), latitudes.tolist()))
    mean = np.degrees(np.angle(np.exp(1j * np.radians(out)) - np.exp(1j * np.radians(back)))) % 360
    return [float(bearing) for bearing in mean[metres > 50]]


def _centre(part: Any) -> Point:
    centroid = part.centroid
    return float(centroid.x), float(centroid.y)


def _area(polygon: Any) -> float:
    return float(polygon.area * np.cos(np.radians(polygon.centroid.y)))


def _rim(polygon: Any) -> Any:
    """Holes get points of their own, however small they are: an enclave is a neighbour."""
    rings = [(polygon.exterior, _SAMPLES), *((hole, 12) for hole in polygon.interiors[:20])]
    return np.concatenate(
        [shapely.line_interpolate_point(ring, np.arange(n) / n, normalized=True) for ring, n in rings]
    )


def _polygons(shape: Shape) -> list[Any]:
    """The polygons of a GeoJSON geometry, simplified. Anything else, and anything malformed, gives none."""
    try:
        if shape["type"] == "GeometryCollection":
            return [polygon for geometry in shape["geometries"] for polygon in _polygons(geometry)]
        coordinates = {"Polygon": [shape["coordinates"]], "MultiPolygon": shape["coordinates"]}[shape["type"]]
        polygons = [shapely.Polygon(_ring(shell), [*map(_ring, holes)]) for shell, *holes in coordinates]
    except (IndexError, KeyError, TypeError, ValueError):
        return []
    return [
        polygon.simplify(polygon.area**0.5 / 200) if shapely.get_num_coordinates(polygon) > 500 else polygon
        for polygon in polygons
        if polygon.area > 0
    ]


def _ring(positions: Any) -> Any:
    ring = np.array(positions, dtype=float)[:, :2]
    if not (np.abs(ring) <= (540, 90)).all():
        raise ValueError("not longitudes and latitudes")
    if np.abs(np.diff(ring[:, 0])).max() > 180:
        unwrapped = np.unwrap(ring[:, 0], period=360)
        ring[:, 0] = unwrapped if abs(unwrapped[0] - unwrapped[-1]) < 180 else ring[:, 0]  # not around a pole
    return ring
