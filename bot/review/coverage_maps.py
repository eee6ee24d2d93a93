"""The maps of the coverage, for an SVG: a region coloured by progress, and a place among its neighbours."""

import math
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from itertools import pairwise
from typing import NamedTuple

from bot.domain.places import Outline, Place, Point
from bot.review.maps import parts_of
from bot.store.coverage import Counts, MapSquare

WIDTH, TALLEST, MARGIN = 1000, 640, 20
SIDE = 520
"""Of a place's own map, which is square."""
LETTER, LINE = 6.6, 15
"""The width of a letter and the height of a name."""
LONGEST_NAME = 24
MOST_NAMES = 150
STAGES = ("none", "under a third", "under two thirds", "most", "all")
"""How many of a place's borders are done or ready."""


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
        longitude = point[0] if near is None else _beside(point[0], near)
        x, y = (longitude - self.west) * self.squeeze, self.north - point[1]
        return round(self.left + x * self.scale, 1), round(self.top + y * self.scale, 1)

    def path(self, outline: Outline, near: float) -> str:
        rings = []
        for ring in filter(None, outline):
            across, down = self.squeeze * self.scale, self.scale
            x0 = self.left + (_beside(ring[0][0], near) - ring[0][0] - self.west) * across
            y0 = self.top + self.north * down
            rings.append("M" + " ".join([f"{x0 + x * across:.1f},{y0 - y * down:.1f}" for x, y in ring]) + "Z")
        return "".join(rings)


class Dot(NamedTuple):
    """A place, or a square of the map that holds several."""

    x: float
    y: float
    stage: int
    """An index into `STAGES`."""
    cell: MapSquare
    path: str = ""
    """Its shape, if it has one."""


class Name(NamedTuple):
    x: float
    y: float
    text: str


class RegionMap(NamedTuple):
    dots: list[Dot]
    """The largest first, so that an enclave is drawn over what surrounds it."""
    names: list[Name]
    height: int
    radius: float
    left_out: int
    """How many places lie so far from the rest that they would shrink it to a speck."""


class Spot(NamedTuple):
    """A place on the map of its own page, or of a neighbour's."""

    path: str
    dot: tuple[float, float] | None
    name: Name


def stage_of(counts: Counts) -> int:
    finished, left = counts.done + counts.ready, counts.left
    return len(STAGES) - 1 if not left else 1 + 3 * finished // (finished + left) if finished else 0


def chart(cells: Sequence[MapSquare], outlines: Mapping[str, Outline] | None = None) -> RegionMap | None:
    if not cells:
        return None
    outlines = outlines or {}
    # The map is cut at the widest gap between longitudes, so a region on the antimeridian stays whole.
    longitudes = sorted(cell.longitude for cell in cells)
    _, cut = max((east - west, east) for west, east in pairwise([longitudes[-1] - 360, *longitudes]))
    points = [((cell.longitude - cut) % 360 + cut, cell.latitude) for cell in cells]
    (west, east), (south, north) = (_bulk(sorted(axis)) for axis in zip(*points, strict=True))
    shown = [(c, (x, y)) for c, (x, y) in zip(cells, points, strict=True) if west <= x <= east and south <= y <= north]
    boxes = [_box([point, *_main_ring(outlines.get(cell.subject, ()), point[0])]) for cell, point in shown]
    west, south, east, north = _box([corner for box in boxes for corner in (box[:2], box[2:])])

    squeeze = _squeeze((north + south) / 2)
    width, height = max((east - west) * squeeze, 1e-6), max(north - south, 1e-6)
    scale = min((WIDTH - 2 * MARGIN) / width, (TALLEST - 2 * MARGIN) / height)
    frame = Frame(west, north, squeeze, scale, (WIDTH - (east - west) * squeeze * scale) / 2, MARGIN)
    by_size = sorted(zip(shown, boxes, strict=True), key=lambda each: -_area(each[1]))
    dots = [
        Dot(*frame.at(point), stage_of(cell.counts), cell, frame.path(outlines.get(cell.subject, ()), point[0]))
        for (cell, point), _ in by_size
    ]
    radius = min(max(0.35 * scale * math.sqrt(width * height / max(len(dots), 1)), 3), 8)
    left_out = sum(cell.places for cell in cells) - sum(dot.cell.places for dot in dots)
    return RegionMap(
        dots, _names(dots, radius), round((north - south) * scale) + 2 * MARGIN, round(radius, 1), left_out
    )


def surroundings(place: Place, neighbours: Sequence[Place]) -> dict[str, Spot]:
    """The place in the middle of a square, and its neighbours, by id. A distant one is named at the edge."""
    if not place.point:
        return {}
    longitude, latitude = place.point
    if ring := _main_ring(place.outline, longitude):
        west, south, east, north = _box(ring)
        longitude, latitude = (west + east) / 2, (south + north) / 2
    unit = Frame(longitude, latitude, _squeeze(latitude), 1e6)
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
        text = _shortened(label, longest)
        half = LETTER * len(text) / 2 + 4
        for down in (0, LINE / 2, -LINE / 2):
            name = Name(round(min(max(x, half), SIDE - half), 1), round(y + down, 1), text)
            if not any(_collide(name, other, lines=1.7) for other in others):
                return name
    return Name(x, y - LINE / 2, "")


def _middle(outline: Outline) -> Point | None:
    return parts[0].centroid if (parts := parts_of(outline)) else None


def lies_within(inner: Outline, outer: Outline) -> bool:
    """By the bounding boxes of their main rings."""
    if not (inner and outer):
        return False
    small, large = (_box(_main_ring(each, outer[0][0][0])) for each in (inner, outer))
    return large[0] <= small[0] and large[1] <= small[1] and small[2] <= large[2] and small[3] <= large[3]


def region_map(drawing: RegionMap, place_url: str, box_url: str) -> str:
    """The inside of the SVG. The addresses have Q0 in place of an item, and BOX in place of a part of the map.

    It is no template, which would take several times as long for 2,000 places. So nothing is escaped for you.
    """
    parts = []
    for x, y, stage, cell, path in drawing.dots:
        url = place_url.replace("Q0", cell.subject, 1) if cell.subject else box_url.replace("=BOX", f"={_zoom(cell)}")
        tag, form = ("path", f'd="{path}"') if path else ("circle", f'cx="{x}" cy="{y}" r="{drawing.radius}"')
        title = escape(f"{cell.label or f'{cell.places} places'}: {cell.counts.left} left")
        figure = f'<{tag} class="stage{stage}" {form}><title>{title}</title></{tag}>'
        parts.append(f'<a href="{escape(url)}" tabindex="-1">{figure}</a>')
    parts += [f'<text x="{x:.0f}" y="{y:.0f}">{escape(text)}</text>' for x, y, text in drawing.names]
    return "\n".join(parts)


def _zoom(cell: MapSquare) -> str:
    """A few squares around this one."""
    x, y, half = cell.longitude, cell.latitude, 3 * cell.side
    return ",".join(f"{edge:.4f}" for edge in (x - half, y - half, x + half, y + half))


def _names(dots: Sequence[Dot], radius: float) -> list[Name]:
    """As many as do not collide, those of the places with most left first."""
    names: list[Name] = []
    wanted = sorted((dot for dot in dots if dot.cell.label), key=lambda dot: -dot.cell.counts.left)
    for dot in wanted[:MOST_NAMES]:
        text = _shortened(dot.cell.label)
        half = LETTER * len(text) / 2
        name = Name(min(max(dot.x, half), WIDTH - half), dot.y + (4 if dot.path else -radius - 3), text)
        if not any(_collide(name, other, lines=1 if len(dots) <= MOST_NAMES else 3) for other in names):
            names.append(name)
    return names


def _collide(one: Name, other: Name, lines: float) -> bool:
    return abs(one.y - other.y) < lines * LINE and abs(one.x - other.x) < LETTER * (len(one.text) + len(other.text)) / 2


def _shortened(label: str, longest: int = LONGEST_NAME) -> str:
    return label if len(label) <= longest else label[: longest - 1].rstrip() + "…"


def _beside(longitude: float, near: float) -> float:
    return longitude + 360 * round((near - longitude) / 360)


def _squeeze(latitude: float) -> float:
    return max(math.cos(math.radians(latitude)), 0.2)


def _main_ring(outline: Outline, near: float) -> Sequence[Point]:
    """The largest, moved by whole turns to lie close to a longitude."""
    rings = [ring for ring in outline if ring]
    if not rings:
        return ()
    ring = max(rings, key=lambda ring: _area(_box(ring))) if rings[1:] else rings[0]
    turn = _beside(ring[0][0], near) - ring[0][0]
    return [(x + turn, y) for x, y in ring] if turn else ring


def _box(points: Iterable[Sequence[float]]) -> tuple[float, float, float, float]:
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def _area(box: Sequence[float]) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def _bulk(ordered: Sequence[float]) -> tuple[float, float]:
    """The least and the greatest value, leaving out the few that are far from all others."""
    low, high = ordered[len(ordered) // 20], ordered[-1 - len(ordered) // 20]
    near = [value for value in ordered if 2 * low - high <= value <= 2 * high - low]
    return near[0], near[-1]
