"""Simplifying a shape as it arrives, and finding the shapes that touch.

A bearing needs a few hundred points, and a map on Commons may have 100,000.
"""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import msgspec

from bot.domain.places import Absence, Shape, Unavailable

SMALL = 10_000
"""Bytes, which is about 500 points. A smaller shape stays as it is."""
MOST_PARTS = 200
MOST_HOLES = 20
MOST_POINTS = 3000
TOUCHING = 1e-9
"""Degrees. Shapes that come closer touch: only rounding keeps them apart."""
DATA_SET = "data_set"
"""A member that the geometry of a boundary file has: the item of its data set, or an empty string if none was named."""


def simplified(shape: Shape, name: str) -> Shape | Unavailable:
    """The largest polygons of a GeoJSON geometry, true to about a 200th of the main one's width."""
    if len(msgspec.msgpack.encode(shape)) <= SMALL:
        return shape
    import numpy as np
    import shapely

    try:
        parts = sorted(polygons(shape), key=area, reverse=True)[:MOST_PARTS]
        widths = np.sqrt(shapely.area(parts))
        tolerances = np.minimum(widths[0] / 200, widths / 20)
    except (IndexError, KeyError, TypeError, ValueError) as error:
        return Unavailable(Absence.REFUSED, f"{name}: not a map ({error})")
    for coarser in (1, 2, 4, 8, 16):
        parts = [*shapely.simplify(parts, tolerances * coarser)]
        if shapely.get_num_coordinates(parts).sum() <= MOST_POINTS:
            break
    rings = [[shapely.get_coordinates(ring).tolist() for ring in shapely.get_rings(part)] for part in parts]
    origin = {DATA_SET: shape[DATA_SET]} if DATA_SET in shape else {}
    return {"type": "MultiPolygon", "coordinates": rings} | origin


def polygons(shape: Shape) -> list[Any]:
    """The polygons of a GeoJSON geometry, for shapely. A malformed one raises what indexing or converting it does."""
    import shapely

    if shape["type"] == "GeometryCollection":
        return [polygon for geometry in shape["geometries"] for polygon in polygons(geometry)]
    coordinates = {"Polygon": [shape["coordinates"]], "MultiPolygon": shape["coordinates"]}.get(shape["type"], [])
    found = (
        shapely.Polygon(_ring(shell), [*map(_ring, sorted(holes, key=len, reverse=True)[:MOST_HOLES])])
        for shell, *holes in coordinates
    )
    return [polygon for polygon in found if polygon.area > 0]


def area(polygon: Any) -> float:
    """In square degrees at the equator."""
    import numpy as np

    return float(polygon.area * np.cos(np.radians(polygon.centroid.y)))


def _ring(positions: Any) -> Any:
    """A ring that crosses the antimeridian goes on past 180 degrees, so that it stays whole."""
    import numpy as np

    ring = np.array(positions, dtype=float)[:, :2]
    if not (np.abs(ring) <= (540, 90)).all():
        raise ValueError("not longitudes and latitudes")
    if np.abs(np.diff(ring[:, 0])).max() > 180:
        unwrapped = np.unwrap(ring[:, 0], period=360)
        ring[:, 0] = unwrapped if abs(unwrapped[0] - unwrapped[-1]) < 180 else ring[:, 0]  # not around a pole
    return ring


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
