"""A small round map with the subject at its centre and the common border in view, as coordinates for an SVG.

Points are complex numbers here: east is 1 and south is 1j, as in an SVG.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from bot.domain.bearings import course
from bot.domain.places import KM_PER_DEGREE, Place, Point
from bot.review.maps.geometry import Landmass, beside, parts_of, shortened

RADIUS = 120
LONGEST_LABEL = 22
SMALL = 22
"""A place that reaches less far from its centre has its label beside it, not on it."""
BEYOND_THE_BORDER = 1.45
"""The map reaches at least this many times as far as the neighbour begins."""
WIDEST = 2.2
"""And at most this many times, however far away the middle of a large neighbour is."""
FARTHEST = 30
"""Degrees beyond the subject's edge. A flat map that reached a place farther away would be no map of the globe."""
LETTER = 7.2
"""The width of one."""
LINE = 8
"""The distance between the lines on which a large neighbour's name may stand."""


class Shape(NamedTuple):
    corners: str
    transform: str
    """From degrees to the map. The browser does that for each corner."""


class Figure(msgspec.Struct, frozen=True):
    """A place on the map. The origin is the centre and y grows southwards."""

    shapes: list[Shape]
    x: float
    y: float
    label: str
    label_x: float
    label_y: float
    has_dot: bool
    """Whether x and y are its middle, and not just where its name goes."""


class Map(msgspec.Struct, frozen=True):
    subject: Figure
    target: Figure | None
    across: str
    """Its width in words; empty where a lone point gives no scale."""
    away: str = ""
    """The distance to a neighbour that is too far away to be drawn."""


class View(msgspec.Struct, frozen=True):
    """The globe laid flat around a centre. Its unit is a degree of latitude."""

    longitude: float
    latitude: float
    squeeze: float

    def meridian(self, near: Point) -> float:
        """The centre's longitude, as seen from a point."""
        return beside(self.longitude, near[0])

    def at(self, point: Point) -> complex:
        return complex((point[0] - self.meridian(point)) * self.squeeze, self.latitude - point[1])

    def squared_distances(self, part: Landmass, origin: complex = 0) -> list[float]:
        """Of each corner."""
        squeeze = self.squeeze
        x0, y0 = self.meridian(part.centroid) + origin.real / squeeze, self.latitude - origin.imag
        return [(dx := (x - x0) * squeeze) * dx + (y - y0) * (y - y0) for x, y in part.ring]

    def corners(self, part: Landmass, scale: float) -> list[complex]:
        meridian = self.meridian(part.centroid)
        return [complex((x - meridian) * self.squeeze, self.latitude - y) * scale for x, y in part.ring]

    def shape(self, part: Landmass, scale: float) -> Shape:
        across, west = scale * self.squeeze, -self.meridian(part.centroid)
        return Shape(part.corners, f"scale({across:.5g},{-scale:.5g})translate({west:.5f},{-self.latitude:.5f})")


def draw(subject: Place, target: Place, origin: Point | None = None, border: Sequence[Point] = ()) -> Map | None:
    """None if the subject has no position. `origin` is where the bearing was taken from; `border` has points of it."""
    ours, theirs = parts_of(subject.outline), parts_of(target.outline)
    if not (centre := origin or (ours[0].centroid if ours else subject.point)):
        return None
    towards = border[len(border) // 2] if border else theirs[0].centroid if theirs else target.point or centre
    view = View(*centre, max(math.cos(math.radians((centre[1] + towards[1]) / 2)), 0.05))

    home = min(ours, key=lambda part: abs(view.at(part.centroid)), default=None)
    meeting = view.at(towards) if border else 0j
    facing, spot = None, view.at(target.point) if target.point and not theirs else None
    edge = meeting if spot is None else spot
    if theirs:
        facing, edge = _nearest(view, theirs, meeting)  # across the sea, if the two do not touch
        spot = view.at(facing.centroid)

    begins = max(map(abs, [edge, *map(view.at, border)]))
    extent = math.sqrt(max(view.squared_distances(home))) if home else 0
    if spot is not None and abs(edge) > extent + FARTHEST:
        alone = draw(subject, Place(target.id, target.label), origin)
        distance = course(centre, facing.centroid if facing else towards)[1]
        return alone and msgspec.structs.replace(alone, away=_in_km(distance))
    needed = max(1.05 * extent, BEYOND_THE_BORDER * begins, 1.6 * abs(edge if spot is None else spot))
    reach = round(min(needed, WIDEST * max(begins, extent)), 6)
    scale = RADIUS / reach if reach else 1.0
    if is_large := spot is not None and abs(spot) > 0.8 * reach:  # a large neighbour is named just across the border
        spot = edge * 1.2
    is_north = spot is None or spot.imag <= 0

    def figure(
        place: Place, parts: Sequence[Landmass], main: Landmass | None, at: complex, above: bool, dot: bool
    ) -> Figure:
        latitude = view.latitude - at.imag
        height = max(main.north - latitude, latitude - main.south) * scale if main else 0
        label, x, y = _label(place.label, at * scale, height, above=above)
        return Figure([view.shape(part, scale) for part in parts], at.real * scale, at.imag * scale, label, x, y, dot)

    ours_drawn = figure(subject, ours, home, 0j, not is_north, True)
    theirs_drawn = None if spot is None else figure(target, theirs, facing, spot, is_north, not is_large)
    if is_large and facing and theirs_drawn:
        theirs_drawn = _named_on_land(theirs_drawn, view.corners(facing, scale), ours_drawn)
    return Map(ours_drawn, theirs_drawn, _in_km(2 * reach) if reach else "")


def _in_km(degrees: float) -> str:
    return f"{float(f'{degrees * KM_PER_DEGREE:.2g}'):,g} km"


def _named_on_land(figure: Figure, ring: Sequence[complex], other: Figure) -> Figure:
    """Moves the label to the nearest stretch of the ring's land that is in view and has room for most of it."""
    crossings = defaultdict(list)
    for start, end in zip(ring, [*ring[1:], *ring[:1]], strict=True):
        top, bottom = (start.imag, end.imag) if start.imag < end.imag else (end.imag, start.imag)
        for y in range(math.ceil(max(top, 24 - RADIUS) / LINE) * LINE, math.ceil(min(bottom, RADIUS - 20)), LINE):
            crossings[y].append(start.real + (end.real - start.real) * (y - start.imag) / (end.imag - start.imag))
    half, places = LETTER / 2 * len(figure.label), []
    for y, xs in crossings.items():
        rim = math.sqrt(RADIUS**2 - (abs(y) + LINE) ** 2)
        for west, east in zip(*[iter(sorted(xs))] * 2, strict=False):
            west, east = max(west, -rim), min(east, rim)
            room = min((east - west) / 2, half)
            x = _within(_within(figure.x, west + room, east - room), half - rim, rim - half)
            is_clear = abs(y + 4 - other.label_y) > 14 or abs(x - other.label_x) > half + LETTER / 2 * len(other.label)
            if west < x < east and is_clear:
                places.append((4 * (half - room) + math.hypot(x - figure.x, y - figure.y), x, y))
    return msgspec.structs.replace(figure, label_x=min(places)[1], label_y=min(places)[2] + 4) if places else figure


def _label(name: str, spot: complex, height: float, *, above: bool) -> tuple[str, float, float]:
    """The text, and where it stands so that it stays inside the circle."""
    label = shortened(name, LONGEST_LABEL)
    gap = height if 5 < height < SMALL else 5
    y = _within(spot.imag - gap - 5 if above else spot.imag + gap + 13, 28 - RADIUS, RADIUS - 20)
    room = max(math.sqrt(RADIUS**2 - (abs(y) + 8) ** 2) - LETTER / 2 * len(label), 0)
    return label, _within(spot.real, -room, room), y


def _within(value: float, least: float, most: float) -> float:
    return least if value < least else most if value > most else value


def _nearest(view: View, parts: Sequence[Landmass], point: complex) -> tuple[Landmass, complex]:
    """The part with the nearest corner, and the nearest point on that corner's two sides."""
    measured = [view.squared_distances(part, point) for part in parts]
    least, number = min([(min(distances), number) for number, distances in enumerate(measured)])
    part, at = parts[number], measured[number].index(least)
    meridian = view.meridian(part.centroid)
    before, corner, after = [
        complex((x - meridian) * view.squeeze, view.latitude - y) - point
        for x, y in (part.ring[at - 1], part.ring[at], part.ring[(at + 1) % len(part.ring)])
    ]
    feet = [corner + side * _within((-corner / side).real, 0, 1) for side in (before - corner, after - corner) if side]
    return part, point + min(feet or [corner], key=abs)
