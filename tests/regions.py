"""An invented region whose places fill it without gaps."""

import random
from typing import NamedTuple

import shapely

from bot.domain.bearings import course
from bot.domain.compass import Direction
from tests.snapshots import boundary_file
from tests.sources.world import entity, name_of

REGION, DATA_SET = "Q1999", "Q1998"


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


def build_region(live, boundaries):
    """Fifty towns on the servers, and their shapes in a file. Every tenth has an article that lists its neighbours.

    Returns their ids, and that of a former neighbour of the first, whose statements do not say that it is gone.
    """
    found = towns(50)
    ids, former = [f"Q{2000 + n}" for n in range(len(found))], "Q2999"
    live.add(entity(REGION, "Talland"), entity(DATA_SET, "Boundaries of Talland"))
    live.add(entity(former, "Old Talmark", P47=ids[0]))
    for n, town in enumerate(found):
        neighbours = [ids[other] for other in town.neighbours] + [former] * (n == 0)
        live.add(entity(ids[n], town.name, P131=REGION, P439=f"{n:04}", P625=town.point, P47=neighbours))
        sides = ((Direction.nearest(course(town.point, found[other].point)[0], 8), other) for other in town.neighbours)
        listed = "".join(f"\n* {side.capitalize()}: [[{found[other].name}]]" for side, other in sides)
        geography = f"\n\n== Geography ==\nIts neighbours are:{listed}" * (n % 10 == 5)
        live.wikipedia.put(town.name, f"'''{town.name}''' is a town.{geography}", ids[n])
    boundary_file(boundaries, [(n, town.shape) for n, town in enumerate(found)])
    return ids, former
