"""An invented region whose places fill it without gaps."""

import random
from typing import NamedTuple

import shapely

from tests.sources.world import name_of


class Town(NamedTuple):
    name: str
    point: tuple[float, float]
    shape: dict
    neighbours: list[int]


def towns(count, seed=0):
    """About ten kilometres apart, in an oval around 10° east, 50° north."""
    chance, side = random.Random(seed), int((count * 2) ** 0.5) + 3
    grid = [(x - side / 2, y - side / 2) for x in range(side) for y in range(side)]
    seeds = [(x + chance.uniform(-0.38, 0.38), y + chance.uniform(-0.38, 0.38)) for x, y in grid]
    seeds.sort(key=lambda seed: seed[0] ** 2 + (1.4 * seed[1]) ** 2)
    cells = shapely.voronoi_polygons(shapely.multipoints(seeds), ordered=True).geoms[:count].geoms
    cells = shapely.transform([*cells], lambda corners: corners * (0.14, 0.09) + (10, 50))
    tree = shapely.STRtree(cells)
    return [
        Town(
            name_of(n % 97 * 37 % 97, n * 13 % 89)[:6] + ("", "n", "r", "l")[n % 4],
            cell.centroid.coords[0],
            cell.__geo_interface__,
            sorted({*tree.query(cell, "intersects").tolist()} - {n}),
        )
        for n, cell in enumerate(cells)
    ]
