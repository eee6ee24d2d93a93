"""The map on the coverage page: a region, coloured by progress."""

import math
from collections.abc import Mapping, Sequence
from html import escape
from itertools import pairwise
from typing import NamedTuple

from bot.domain.places import Outline
from bot.review.maps.geometry import (
    LETTER,
    MARGIN,
    Frame,
    Name,
    area_of,
    box_around,
    collide,
    main_ring,
    shortened,
    squeeze_at,
)
from bot.store.coverage_queries import Counts, MapSquare

WIDTH, TALLEST = 1000, 640
MOST_NAMES = 150
STAGES = ("none", "under a third", "under two thirds", "most", "all")
"""How many of a place's borders are done or ready."""


class Dot(NamedTuple):
    """A place, or a square of the map that holds several."""

    x: float
    y: float
    stage: int
    """An index into `STAGES`."""
    cell: MapSquare
    path: str = ""
    """Its shape, if it has one."""


class RegionMap(NamedTuple):
    dots: list[Dot]
    """The largest first, so that an enclave is drawn over what surrounds it."""
    names: list[Name]
    height: int
    radius: float
    left_out: int
    """How many places lie so far from the rest that they would shrink it to a speck."""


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
    boxes = [box_around([point, *main_ring(outlines.get(cell.subject, ()), point[0])]) for cell, point in shown]
    west, south, east, north = box_around([corner for box in boxes for corner in (box[:2], box[2:])])

    squeeze = squeeze_at((north + south) / 2)
    width, height = max((east - west) * squeeze, 1e-6), max(north - south, 1e-6)
    scale = min((WIDTH - 2 * MARGIN) / width, (TALLEST - 2 * MARGIN) / height)
    frame = Frame(west, north, squeeze, scale, (WIDTH - (east - west) * squeeze * scale) / 2, MARGIN)
    by_size = sorted(zip(shown, boxes, strict=True), key=lambda each: -area_of(each[1]))
    dots = [
        Dot(*frame.at(point), stage_of(cell.counts), cell, frame.path(outlines.get(cell.subject, ()), point[0]))
        for (cell, point), _ in by_size
    ]
    radius = min(max(0.35 * scale * math.sqrt(width * height / max(len(dots), 1)), 3), 8)
    left_out = sum(cell.places for cell in cells) - sum(dot.cell.places for dot in dots)
    return RegionMap(
        dots, _names(dots, radius), round((north - south) * scale) + 2 * MARGIN, round(radius, 1), left_out
    )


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
        text = shortened(dot.cell.label)
        half = LETTER * len(text) / 2
        name = Name(min(max(dot.x, half), WIDTH - half), dot.y + (4 if dot.path else -radius - 3), text)
        if not any(collide(name, other, lines=1 if len(dots) <= MOST_NAMES else 3) for other in names):
            names.append(name)
    return names


def _bulk(ordered: Sequence[float]) -> tuple[float, float]:
    """The least and the greatest value, leaving out the few that are far from all others."""
    low, high = ordered[len(ordered) // 20], ordered[-1 - len(ordered) // 20]
    near = [value for value in ordered if 2 * low - high <= value <= 2 * high - low]
    return near[0], near[-1]
