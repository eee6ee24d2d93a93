"""A small round map with the subject at its centre, as coordinates for an SVG."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from bot.domain.places import Place, Point

RADIUS = 120
KM_PER_DEGREE = 111.2
LONGEST_LABEL = 22
SMALL = 22
"""A place that reaches less far from its centre has its label beside it, not on it."""


@dataclass(frozen=True)
class Figure:
    """A place on the map. The origin is the centre and y grows southwards."""

    path: str
    x: float
    y: float
    label: str
    label_x: float
    label_y: float


@dataclass(frozen=True)
class Map:
    subject: Figure | None
    target: Figure | None
    across: str
    """Its width in words; empty where a lone point gives no scale."""


def draw(subject: Place, target: Place | None) -> Map | None:
    """None if neither place has a position."""
    places = subject, target
    anchors = [_anchor(place) if place else None for place in places]
    located = [(place, anchor) for place, anchor in zip(places, anchors, strict=True) if place and anchor]
    if not located:
        return None
    central, (longitude, latitude) = located[0]
    squeeze = max(math.cos(math.radians((latitude + located[-1][1][1]) / 2)), 0.05)

    def project(ring: Sequence[Point]) -> list[Point]:
        """A ring moves round the globe as a whole, to the side that is nearer to the centre."""
        turns = round(((min(x for x, _ in ring) + max(x for x, _ in ring)) / 2 - longitude) / 360)
        return [((x - 360 * turns - longitude) * squeeze, latitude - y) for x, y in ring]

    spots = [project([anchor])[0] for _, anchor in located]
    apart = math.hypot(*spots[-1])
    own = _largest(central)
    reach = max([1.6 * apart, *(1.05 * math.hypot(*point) for point in (project(own) if own else ()))])
    reach = round(reach, 6)
    scale = RADIUS / reach if reach else 1.0

    def figure(place: Place, spot: Point, above: bool) -> Figure:
        rings = (project(ring) for ring in place.outline if len(ring) > 2)
        path = "".join("M" + " ".join(f"{x * scale:.1f},{y * scale:.1f}" for x, y in ring) + "Z" for ring in rings)
        label = place.label if len(place.label) <= LONGEST_LABEL else place.label[: LONGEST_LABEL - 1] + "…"
        x, y = spot[0] * scale, spot[1] * scale
        main = _largest(place)
        height = max(abs(each * scale - y) for _, each in project(main)) if main else 0
        gap = max(height if height < SMALL else 0, 5)
        label_y = y - gap - 5 if above else y + gap + 13
        room = max(math.sqrt(max(RADIUS**2 - (abs(label_y) + 8) ** 2, 0)) - 3.6 * len(label), 0)
        return Figure(path, round(x, 1), round(y, 1), label, round(min(max(x, -room), room), 1), round(label_y, 1))

    last_is_north = spots[-1][1] <= 0
    figures = [
        figure(place, spot, above=last_is_north == (place is target))
        for (place, _), spot in zip(located, spots, strict=True)
    ]
    across = f"{float(f'{2 * reach * KM_PER_DEGREE:.2g}'):,g} km" if reach else ""
    return Map(figures[0] if anchors[0] else None, figures[-1] if anchors[1] else None, across)


def _anchor(place: Place) -> Point | None:
    """The centroid of the largest ring, which is where the bearing is taken from; else the coordinates."""
    if ring := _largest(place):
        area, x, y = _moments(ring)
        return x / area, y / area
    return place.point


def _largest(place: Place) -> tuple[Point, ...] | None:
    area, ring = max(((abs(_moments(ring)[0]), ring) for ring in place.outline), default=(0, None))
    return ring if area > 1e-12 else None


@lru_cache(256)
def _moments(ring: tuple[Point, ...]) -> tuple[float, float, float]:
    """The signed area, and the centroid times that area."""
    area = x = y = 0.0
    for (x0, y0), (x1, y1) in zip(ring, [*ring[1:], *ring[:1]], strict=True):
        cross = x0 * y1 - x1 * y0
        area, x, y = area + cross / 2, x + (x0 + x1) * cross / 6, y + (y0 + y1) * cross / 6
    return area, x, y
