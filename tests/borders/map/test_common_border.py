import weakref

import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from bot.borders import doubts
from bot.borders.doubts import ENCLAVE
from bot.borders.map.common_border import Land, contact
from bot.borders.shape_geometry import Territory
from bot.domain.evidence import Line
from tests.snapshots import polygon, rectangle

SQUARE = rectangle(0, 0, 10, 10)


def land(*parts, label="A"):
    shape = {"type": "MultiPolygon", "coordinates": [part["coordinates"] for part in parts]}
    return Land(Territory.of(shape), label)


def kinds(one, other):
    return [doubt.kind for doubt in contact(one, other).doubts]


def test_neighbours_side_by_side_are_clear():
    met = contact(land(polygon(SQUARE)), land(polygon(rectangle(10, 1, 25, 9))))
    assert (met.degrees, met.doubts, round(met.km)) == (90, (), 9)


HORSESHOE = [(-5, -5), (30, -5), (30, 15), (-5, 15), (-5, 10), (10, 10), (10, 0), (-5, 0)]
CASES = {
    doubts.APART: [polygon(rectangle(10.01, 0, 20, 10))],
    doubts.CORNER: [polygon(rectangle(10, 10, 20, 20))],
    doubts.OVERLAP: [polygon(rectangle(5, 0, 20, 10))],
    ENCLAVE: [polygon(rectangle(-5, -5, 40, 20), SQUARE)],
    doubts.EXCLAVE: [polygon(rectangle(20, 0, 30, 10)), polygon(rectangle(10, 3, 13, 7))],
    doubts.WRAPPED: [polygon(HORSESHOE)],
    doubts.ASKEW: [polygon(rectangle(10, 0, 14, 80))],
    doubts.SCATTERED: [polygon(rectangle(10, 0, 20, 10)), polygon(rectangle(10, 40, 19, 50))],
}


@pytest.mark.parametrize("doubt", CASES, ids=lambda doubt: doubt.kind)
def test_each_doubt_is_raised_from_both_sides(doubt):
    one, other = land(polygon(SQUARE)), land(*CASES[doubt], label="B")
    assert kinds(one, other) == kinds(other, one) == [doubt.kind]


def test_a_place_within_a_shape_that_has_no_hole_for_it_overlaps():
    assert kinds(land(polygon(SQUARE)), land(polygon(rectangle(-5, -5, 40, 20)))) == [doubts.OVERLAP.kind]


def test_an_exclave_on_another_side_is_a_doubt_and_an_island_elsewhere_is_none():
    east = polygon(rectangle(10, 0, 20, 10))
    assert kinds(land(polygon(SQUARE)), land(east, polygon(rectangle(-1, 4, 0, 6)))) == [doubts.EXCLAVE.kind]
    assert kinds(land(polygon(SQUARE)), land(east, polygon(rectangle(22, 4, 23, 6)))) == []


def test_edges_that_were_simplified_one_by_one_still_make_a_border():
    jagged = [(10.03, 0), (20, 0), (20, 10), (10.03, 10), (9.97, 7), (10.03, 5), (9.97, 2)]
    assert kinds(land(polygon(SQUARE)), land(polygon(jagged))) == []


def test_a_measured_pair_keeps_no_shape_in_memory():
    small, large = land(polygon(SQUARE)), land(polygon(rectangle(10, 0, 30, 10)))
    assert contact(large, small) == contact(small, large).reversed()
    left = weakref.ref(large)
    del large
    assert (left(), len(small.contacts)) == (None, 0)


def test_the_antimeridian_is_a_border_like_any_other():
    west, east = (land(shapely.box(x, 10, x + 1, 11).__geo_interface__) for x in (179, -180))
    assert (contact(west, east).degrees, contact(east, west).degrees, kinds(west, east)) == (90, 270, [])


@given(st.lists(st.tuples(st.integers(1, 99), st.integers(1, 99)), min_size=2, max_size=8, unique=True))
def test_the_two_sides_of_any_pair_are_opposite_and_only_touching_cells_are_clear(seeds):
    cells = shapely.voronoi_polygons(shapely.multipoints(seeds), extend_to=shapely.box(0, 0, 100, 100)).geoms
    lands = [land(polygon([*cell.exterior.coords][:-1]), label=str(n)) for n, cell in enumerate(cells)]
    for one, other in ((one, other) for one in lands for other in lands if one is not other):
        there, back = contact(one, other), contact(other, one)
        assert there.doubts == back.doubts
        assert there.doubts or one.main.intersection(other.main).length > 0
        assert Line.at(there.degrees, "shapes").direction == Line.at(back.degrees, "shapes").direction.opposite


@given(st.integers(0, 3599))
def test_a_bearing_and_its_reverse_give_opposite_points(tenths):
    there, back = Line.at(tenths / 10, "shapes"), Line.at((tenths / 10 + 180) % 360, "shapes")
    assert there.direction == back.direction.opposite
    assert there.off <= 22.5
