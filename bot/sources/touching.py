"""Which shapes touch."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from bot.domain.places import Shape, Unavailable
from bot.sources.shapes import TOUCHING, polygons


class ShapeIndex:
    """Each answer takes about the same time, however many shapes there are."""

    def __init__(self, geometries: Mapping[str, Any]) -> None:
        import shapely

        self._geometries, self._ids = geometries, [*geometries]
        self._tree = shapely.STRtree([*geometries.values()])

    @classmethod
    def of(cls, shapes: Mapping[str, Shape | Unavailable]) -> "ShapeIndex":
        """From GeoJSON. A malformed shape touches nothing."""
        import shapely

        geometries = {}
        for id_, shape in shapes.items():
            with suppress(IndexError, KeyError, TypeError, ValueError):
                if not isinstance(shape, Unavailable):
                    geometries[id_] = shapely.MultiPolygon(polygons(shape))
        return cls(geometries)

    def touching(self, id_: str) -> list[str]:
        """Be it only at a corner."""
        found = self._tree.query(self._geometries.get(id_), "dwithin", TOUCHING).tolist()
        return [self._ids[number] for number in sorted(found) if self._ids[number] != id_]
