import math

import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from bot.borders.geometry import Territory, survey
from bot.domain.compass import PRINCIPAL_POINTS, Direction, angle_between


def land(*parts):
    return Territory(None, shapely.geometry.mapping(shapely.MultiPolygon(parts)))


def stances(subject, neighbour, *sides):
    return [survey(subject, neighbour).judge([Direction[name] for name in side.split()]).stance for side in sides]


box = shapely.box
longitudes, latitudes = st.floats(-180, 180), st.floats(-70, 70)


@given(longitudes, latitudes, st.sampled_from(PRINCIPAL_POINTS), st.booleans())
def test_anywhere_on_earth_the_true_direction_agrees_and_its_reverse_is_contradicted(x, y, direction, shaped):
    def place(x, y):
        x = (x + 180) % 360 - 180
        return land(box(x - 0.5 / stretch, y - 0.5, x + 0.5 / stretch, y + 0.5)) if shaped else Territory((x, y), None)

    stretch, angle = math.cos(math.radians(y)), math.radians(direction.degrees)
    subject, neighbour = place(x, y), place(x + round(math.sin(angle)) / stretch, y + round(math.cos(angle)))
    assert stances(subject, neighbour, direction.name, direction.opposite.name) == ["agrees", "contradicts"]


@given(longitudes, latitudes, st.floats(1, 40), st.floats(-15, 15))
def test_the_bearing_back_is_the_opposite(x, y, east, north):
    here, there = Territory((x, y), None), Territory((x + east, y + north), None)
    assert angle_between(survey(here, there).overall[0], survey(there, here).overall[0]) == pytest.approx(180)


def test_a_ring_may_cross_the_antimeridian():
    astride = Territory(
        None, {"type": "Polygon", "coordinates": [[[179, 0], [-179, 0], [-179, 2], [179, 2], [179, 0]]]}
    )
    assert stances(astride, land(box(-179, 0, -177, 2)), "E", "W") == ["agrees", "contradicts"]


def test_the_neighbour_s_exclave_counts_and_not_its_distant_bulk():
    assert stances(land(box(0, 0, 2, 2)), land(box(20, -5, 60, 10), box(-1, -1, 0, 0.5)), "SW", "E") == [
        "agrees",
        "contradicts",
    ]


def test_a_direction_from_an_overseas_part_is_neither_confirmed_nor_contradicted():
    homeland, neighbour = land(box(0, 45, 6, 50), box(-54, 2, -52, 5)), land(box(-52, -10, -40, 2.5))
    assert stances(homeland, neighbour, "SE", "SW") == ["silent", "silent"]
    assert stances(homeland, neighbour, "N") == ["contradicts"]


def test_an_enclave_confirms_no_direction():
    hole = box(4, 4, 6, 6)
    host = land(box(0, 0, 10, 10).difference(hole))
    assert stances(land(hole), host, "N", "E", "SW") == stances(host, land(hole), "N", "E", "SW") == ["silent"] * 3


def test_a_border_that_wraps_fits_all_its_sides():
    bay = box(0, 0, 2, 2)
    around = land(box(0.2, -2, 9, 4).difference(bay))
    assert stances(land(bay), around, "N E S", "E", "N", "W") == ["agrees", "agrees", "silent", "contradicts"]


def test_a_long_border_with_a_huge_neighbour_is_judged_where_it_runs():
    huge = land(shapely.union(box(2, -1, 6, 30), box(-60, 10, 6, 30)))
    assert stances(land(box(0, 0, 2, 2)), huge, "E") == ["agrees"]


@pytest.mark.parametrize(
    "shape",
    [
        {},
        {"type": "Polygon"},
        {"type": "Polygon", "coordinates": [[[0, 0]]]},
        {"type": "Polygon", "coordinates": 7},
        {"type": "Polygon", "coordinates": [[[0, 0], [5e6, 0], [0, 5e6], [0, 0]]]},
        {"type": "LineString", "coordinates": []},
    ],
)
def test_a_broken_shape_leaves_the_coordinates(shape):
    found = survey(Territory((0, 0), shape), Territory((0, 1), None))
    assert (found.basis, found.judge([Direction.N]).degrees) == ("coordinates", 0)
