"""The map on a place's page: the place among its neighbours."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from bot.domain.places import Outline, Place, Point
from bot.review.maps.geometry import (
    LETTER,
    LINE,
    LONGEST_NAME,
    MARGIN,
    Frame,
    Name,
    box_around,
    collide,
    main_ring,
    parts_of,
    shortened,
    squeeze_at,
)

SIDE = 520
"""Of a place's own map, which is square."""


class Spot(NamedTuple):
    """A place on the map of its own page, or of a neighbour's."""

    path: str
    dot: tuple[float, float] | None
    name: Name


def surroundings(place: Place, neighbours: Sequence[Place]) -> dict[str, Spot]:
    """The place in the middle of a square, and its neighbours, by id. A distant one is named at the edge."""
    if not place.point:
        return {}
    longitude, latitude = place.point
    if ring := main_ring(place.outline, longitude):
        west, south, east, north = box_around(ring)
        longitude, latitude = (west + east) / 2, (south + north) / 2
    unit = Frame(longitude, latitude, squeeze_at(latitude), 1e6)
    own = max((max(map(abs, unit.at(corner))) for corner in ring), default=0)
    away = sorted(max(map(abs, unit.at(each.point, longitude))) for each in neighbours if each.point)
    usual = away[len(away) * 3 // 4] if away else 0
    reach = min(max(1.25 * usual, 1.5 * own), 3 * own or math.inf) or 1
    frame = unit._replace(scale=1e6 * SIDE / 2 / reach, left=SIDE / 2, top=SIDE / 2)

    spots: dict[str, Spot] = {}
    for each in (place, *neighbours):
        if each.point and each.id not in spots:
            x, y = (axis - SIDE / 2 for axis in frame.at(_middle(each.outline) or each.point, longitude))
            inward = min(1, (SIDE / 2 - 2 * MARGIN) / (max(abs(x), abs(y)) or 1))
            x, y = round(SIDE / 2 + x * inward, 1), round(SIDE / 2 + y * inward, 1)
            name = _fitted(each.label, x, y - 3 if each.outline else y - 22, [spot.name for spot in spots.values()])
            dot = None if each.outline or inward < 1 else (x, y)
            spots[each.id] = Spot(frame.path(each.outline, longitude), dot, name)
    return spots


def _fitted(label: str, x: float, y: float, others: Sequence[Name]) -> Name:
    """A name stays on its place. Where it would cover another, it is shortened, and at last left out."""
    for longest in (LONGEST_NAME, 12, 7):
        text = shortened(label, longest)
        half = LETTER * len(text) / 2 + 4
        for down in (0, LINE / 2, -LINE / 2):
            name = Name(round(min(max(x, half), SIDE - half), 1), round(y + down, 1), text)
            if not any(collide(name, other, lines=1.7) for other in others):
                return name
    return Name(x, y - LINE / 2, "")


def _middle(outline: Outline) -> Point | None:
    return parts[0].centroid if (parts := parts_of(outline)) else None


def lies_within(inner: Outline, outer: Outline) -> bool:
    """By the bounding boxes of their main rings."""
    if not (inner and outer):
        return False
    small, large = (box_around(main_ring(each, outer[0][0][0])) for each in (inner, outer))
    return large[0] <= small[0] and large[1] <= small[1] and small[2] <= large[2] and small[3] <= large[3]
