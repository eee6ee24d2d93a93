"""What the maps share: laying outlines flat, and fitting names."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import msgspec

from bot.domain.places import Outline, Point

LETTER, LINE = 6.6, 15
"""The width of a letter and the height of a name."""
LONGEST_NAME = 24
MARGIN = 20

_decode_outline = msgspec.json.Decoder(Outline).decode


class Frame(NamedTuple):
    """A part of the globe laid flat. `west` may be any longitude, so that the antimeridian splits nothing."""

    west: float
    north: float
    squeeze: float
    scale: float
    left: float = 0
    top: float = 0

    def at(self, point: Point, near: float | None = None) -> tuple[float, float]:
        """Of the longitudes that are whole turns apart, it takes the one closest to `near`."""
        longitude = point[0] if near is None else beside(point[0], near)
        x, y = (longitude - self.west) * self.squeeze, self.north - point[1]
        return round(self.left + x * self.scale, 1), round(self.top + y * self.scale, 1)

    def path(self, outline: Outline, near: float) -> str:
        rings = []
        for ring in filter(None, outline):
            across, down = self.squeeze * self.scale, self.scale
            x0 = self.left + (beside(ring[0][0], near) - ring[0][0] - self.west) * across
            y0 = self.top + self.north * down
            rings.append("M" + " ".join([f"{x0 + x * across:.1f},{y0 - y * down:.1f}" for x, y in ring]) + "Z")
        return "".join(rings)


class Name(NamedTuple):
    x: float
    y: float
    text: str


class Landmass(msgspec.Struct, frozen=True):
    """One ring of an outline, in degrees."""

    ring: Sequence[Point]
    area: float
    centroid: Point
    south: float
    north: float
    corners: str
    """The ring as SVG writes it."""


def parts_of(outline: Outline) -> list[Landmass]:
    """The rings that have an area, the largest first. An export leaves outlines as JSON, which encoding only copies."""
    return _parts_in(msgspec.json.encode(outline))


def collide(one: Name, other: Name, lines: float) -> bool:
    return abs(one.y - other.y) < lines * LINE and abs(one.x - other.x) < LETTER * (len(one.text) + len(other.text)) / 2


def shortened(label: str, longest: int = LONGEST_NAME) -> str:
    return label if len(label) <= longest else label[: longest - 1].rstrip() + "…"


def beside(longitude: float, near: float) -> float:
    """Moved by whole turns to lie closest to `near`. This undoes the antimeridian."""
    return longitude + 360 * round((near - longitude) / 360)


def squeeze_at(latitude: float) -> float:
    return max(math.cos(math.radians(latitude)), 0.2)


def main_ring(outline: Outline, near: float) -> Sequence[Point]:
    """The largest, moved by whole turns to lie close to a longitude."""
    rings = [ring for ring in outline if ring]
    if not rings:
        return ()
    ring = max(rings, key=lambda ring: area_of(box_around(ring))) if rings[1:] else rings[0]
    turn = beside(ring[0][0], near) - ring[0][0]
    return [(x + turn, y) for x, y in ring] if turn else ring


def box_around(points: Iterable[Sequence[float]]) -> tuple[float, float, float, float]:
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def area_of(box: Sequence[float]) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


@lru_cache(64)
def _parts_in(outline: bytes) -> list[Landmass]:
    parts = []
    for ring in _decode_outline(outline):
        area, x, y = _moments(ring)
        if abs(area) > 1e-9:
            latitudes, corners = [y for _, y in ring], msgspec.json.encode(ring).translate(None, b"[]").decode()
            parts.append(Landmass(ring, abs(area), (x / area, y / area), min(latitudes), max(latitudes), corners))
    return sorted(parts, key=lambda part: -part.area)


def _moments(ring: Sequence[Point]) -> tuple[float, float, float]:
    """The signed area, and the centroid times that area."""
    area = x = y = 0.0
    for (x0, y0), (x1, y1) in zip(ring, [*ring[1:], *ring[:1]], strict=True):
        cross = x0 * y1 - x1 * y0
        area, x, y = area + cross, x + (x0 + x1) * cross, y + (y0 + y1) * cross
    return area / 2, x / 6, y / 6
