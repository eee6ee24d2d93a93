import math

import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from msgspec import msgpack

from bot.borders import doubts
from bot.borders.map_evidence import BorderMaps, MappedPlace
from bot.domain.compass import POINTS, PRINCIPAL_POINTS, Direction, angle_between
from bot.domain.evidence import Bearing
from bot.domain.places import Place


def located(point, shape=None):
    return MappedPlace(
        Place(repr((point, shape)), "", point), is_country=True, reach=30, shape=shape and msgpack.encode(shape)
    )


def land(*parts, point=None):
    return located(point, shapely.geometry.mapping(shapely.MultiPolygon(parts)))


def survey(subject, neighbour):
    return BorderMaps().of(subject, neighbour).survey


def bearing(subject, neighbour, side):
    return Bearing.of(survey(subject, neighbour), [Direction[name] for name in side.split()])


def stances(subject, neighbour, *sides):
    return [bearing(subject, neighbour, side).stance for side in sides]


box = shapely.box
longitudes, latitudes = st.floats(-180, 180), st.floats(-70, 70)


@given(longitudes, latitudes, st.sampled_from(PRINCIPAL_POINTS), st.booleans())
def test_anywhere_on_earth_the_true_direction_agrees_and_its_reverse_is_contradicted(x, y, direction, shaped):
    def place(x, y):
        x = (x + 180) % 360 - 180
        return land(box(x - 0.5 / stretch, y - 0.5, x + 0.5 / stretch, y + 0.5)) if shaped else located((x, y))

    stretch, angle = math.cos(math.radians(y)), math.radians(direction.degrees)
    subject, neighbour = place(x, y), place(x + round(math.sin(angle)) / stretch, y + round(math.cos(angle)))
    assert stances(subject, neighbour, direction.name, direction.opposite.name) == ["agrees", "contradicts"]


@given(longitudes, latitudes, st.floats(1, 40), st.floats(-15, 15))
def test_the_bearing_back_is_the_opposite(x, y, east, north):
    here, there = located((x, y)), located((x + east, y + north))
    assert angle_between(survey(here, there).degrees, survey(there, here).degrees) == pytest.approx(180)


def test_a_ring_may_cross_the_antimeridian():
    astride = located(None, {"type": "Polygon", "coordinates": [[[179, 0], [-179, 0], [-179, 2], [179, 2], [179, 0]]]})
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


@pytest.mark.parametrize("hole", [box(4, 4, 6, 6), box(7, 4, 9, 6)])
@pytest.mark.parametrize("is_cut_out", [True, False])
def test_an_enclave_confirms_no_direction(hole, is_cut_out):
    host = land(box(0, 0, 10, 10).difference(hole) if is_cut_out else box(0, 0, 10, 10))
    for enclave in (land(hole), located(hole.centroid.coords[0])):
        assert BorderMaps().of(host, enclave)[2:] == BorderMaps().of(enclave, host)[2:] == (None, doubts.ENCLAVE)


@pytest.mark.parametrize("neighbour", [land(box(2, 4, 3, 6), point=(2.5, 5)), located((2.5, 5))])
def test_a_place_that_carries_its_parents_shape_is_mapped_by_its_point(neighbour):
    subject = land(box(0, 0, 20, 10), point=(1.5, 5))
    assert stances(subject, neighbour, "E", "W") == stances(neighbour, subject, "W", "E") == ["agrees", "contradicts"]


def test_shapes_that_turn_the_points_round_are_no_evidence():
    subject, neighbour = land(box(0, 0, 20, 10), point=(1, 9)), land(box(2, 10, 3, 11), point=(2.5, 10.5))
    assert BorderMaps().of(subject, neighbour)[2:] == (None, doubts.SHAPE_AGAINST_POINTS)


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
        {"type": "Polygon", "coordinates": [[[-1, -1], [1, 1], [1, -0.5], [-1, 1], [-1, -1]]]},  # a bow tie
        {"type": "Polygon", "coordinates": [[[40, 0], [42, 0], [42, 2], [40, 2], [40, 0]]]},  # far from its point
        {"type": "LineString", "coordinates": []},
    ],
)
def test_a_broken_shape_leaves_the_coordinates(shape):
    found = survey(located((0, 0), shape), located((0, 1)))
    assert (found.basis, found.degrees) == ("coordinates", 0)


def test_a_coast_that_crosses_itself_by_a_hair_is_still_a_shape():
    knotted = shapely.Polygon([(0, 0), (2, 0), (2, 2), (0.99, 2), (1.01, 2.02), (0.99, 2.02), (1.01, 2), (0, 2)])
    assert not knotted.is_valid
    assert survey(land(knotted), land(box(2, 0, 4, 2))).basis == "shapes"


WRAPPING = box(0.2, -2, 9, 4).difference(box(0, 0, 2, 2))


@given(st.lists(st.sampled_from(POINTS), min_size=1, max_size=3))
def test_the_angle_is_that_between_the_bearing_shown_and_the_direction_named(directions):
    shown = Bearing.of(survey(land(box(0, 0, 2, 2)), land(WRAPPING)), directions)
    assert shown.direction in directions
    assert shown.off == pytest.approx(angle_between(shown.degrees, shown.direction.degrees), abs=0.1)
    assert shown.stance == "silent" or (shown.off <= 67.5 if shown.stance == "agrees" else shown.off > 90)


def test_the_direction_at_fault_and_the_stretch_that_decided_are_named():
    bay, around = land(box(0, 0, 2, 2)), land(WRAPPING)
    assert bearing(bay, around, "E W").describe("Kelmar", "Dray").endswith("(90°), which is 180° from “west”.")
    assert (bearing(bay, around, "N").towards, bearing(bay, around, "N").off) == ("stretch", 0)


def test_the_outlines_start_with_the_parts_that_make_the_border():
    exclave = box(-1, -1, 0, 0.5)
    giant, small = land(box(20, -5, 60, 10), exclave), land(box(0, 0, 2, 2))
    for outline in BorderMaps().of(small, giant).neighbour.outline, BorderMaps().of(giant, small).subject.outline:
        assert [shapely.Polygon(ring).bounds for ring in outline] == [exclave.bounds, (20, -5, 60, 10)]
    assert all(exclave.distance(shapely.Point(point)) < 0.01 for point in survey(giant, small).along)


def test_a_huge_neighbour_is_drawn_finely_beside_a_tiny_place():
    tiny = box(-0.05, 0, 0.05, 0.1)
    ring = BorderMaps().of(land(tiny), land(box(0, -20, 40, 20).difference(tiny))).neighbour.outline[0]
    assert shapely.Polygon(ring).intersection(tiny).area == 0
