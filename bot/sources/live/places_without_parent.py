"""Finding the places of a county that have no statement to say so: by the county's category, or on the map."""

import re
from collections.abc import Callable, Collection, Iterator
from typing import Any

from bot.domain.places import Item, Point, Shape, readable
from bot.sources.base import Source
from bot.sources.shapes import polygons

CATEGORIES = ("{}", "Ort im {}", "Ort in {}", "Ort in der {}")
"""What the German Wikipedia calls the categories of a unit and of the places in it."""
OF_PLACES = re.compile(
    r"(Geographie|Ort|Ortsteil|Ortschaft|Gemeinde|Gemeindeteil|Stadt|Stadtteil|Dorf) (\(|i[mn] |von |de[rs] )"
)
"""The subcategories that are followed. The others lead to people and events, and from there anywhere."""


def by_category(title: str, members: Callable[[str], tuple[list[str], list[str]]]) -> Iterator[list[str]]:
    """The items in the categories of the unit with this article. `members` gives items and subcategories."""
    categories = [name.format(title) for name in CATEGORIES]
    for category in categories:  # the list grows
        items, below = members(category)
        categories += [name for name in below if OF_PLACES.match(name) and name not in categories]
        yield items


def territory(unit: Item, places: Collection[str], source: Source) -> Callable[[Point], bool] | None:
    """A test of whether a point lies in the unit's shape or, if it has none, amid the places known to be in it."""
    import shapely

    parts = _parts(source.shapes([unit]).get(unit.id))
    if not parts:
        points = [item.point for item in readable(source.items(places)).values() if item.point]
        parts = [hull] if (hull := shapely.MultiPoint(points).convex_hull).area else []
    return (lambda point: bool(shapely.intersects_xy(parts, *point).any())) if parts else None


def _parts(shape: Shape | object) -> list[Any]:
    try:
        return polygons(shape) if isinstance(shape, dict) else []
    except (IndexError, KeyError, TypeError, ValueError):
        return []
