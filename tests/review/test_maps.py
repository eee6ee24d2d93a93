import math
import re

import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from bot.domain.evidence import Quote, Span, Stance
from bot.domain.places import Place
from bot.review.maps.card import RADIUS, draw

points = st.tuples(st.floats(-180, 180), st.floats(-90, 90))


def square(x, y, size=1.0):
    return ((x - size, y - size), (x + size, y - size), (x + size, y + size), (x - size, y + size))


def corners(figure):
    """Where a browser puts them."""
    found = []
    for points, transform in figure.shapes:
        numbers = [*map(float, points.split(","))]
        across, down, east, north = map(float, re.findall(r"-?[0-9][0-9.e+-]*", transform))
        pairs = zip(numbers[::2], numbers[1::2], strict=True)
        found += [(round((x + east) * across, 1), round((y + north) * down, 1)) for x, y in pairs]
    return found


@pytest.mark.parametrize("east", [-178.0, 182.0])
def test_a_neighbour_across_the_antimeridian_is_drawn_next_door(east):
    drawing = draw(Place("Q1", "West", None, (square(179, 0),)), Place("Q2", "East", None, (square(east, 0),)))
    elsewhere = draw(Place("Q1", "West", None, (square(0, 0),)), Place("Q2", "East", None, (square(3, 0),)))
    assert (corners(drawing.subject), corners(drawing.target)) == (
        corners(elsewhere.subject),
        corners(elsewhere.target),
    )
    assert 0 < drawing.target.x < RADIUS


def test_an_overseas_part_does_not_shrink_the_map():
    home, neighbour = square(2, 46, 4), Place("Q2", "North", (2, 52))
    alone, with_island = (draw(Place("Q1", "A", None, rings), neighbour) for rings in ((home,), (square(-53, 4), home)))
    assert with_island.target == alone.target
    assert alone.target.y < 0


def test_the_part_that_makes_the_border_is_framed_however_large_the_rest():
    land, exclave, mainland = square(24, 55), square(22.5, 54, 0.5), square(90, 60, 25)
    border = ((23.0, 54.0), (23.0, 54.5))
    drawing = draw(Place("Q1", "Small", None, (land,)), Place("Q2", "Vast", None, (mainland, exclave)), border=border)
    assert drawing.target.x < 0 < drawing.target.y
    assert int(drawing.across.split()[0]) < 600


def test_a_vast_neighbour_is_named_across_the_border_and_leaves_the_subject_visible():
    drawing = draw(
        Place("Q1", "Small", None, (square(9, 0),)), Place("Q2", "Vast", None, (square(40, 0, 30),)), border=((10, 0),)
    )
    assert 0 < drawing.target.x < RADIUS
    assert int(drawing.across.split()[0]) < 1000


def test_a_neighbour_across_the_sea_is_named_on_its_own_land():
    mainland, island = Place("Q1", "A", None, (square(0, 0, 10),)), Place("Q2", "B", None, (square(30, 0),))
    drawing = draw(mainland, island, border=((10, 0),))
    shore = [x for x, _ in corners(drawing.target)]
    assert min(shore) < drawing.target.x < max(shore) < RADIUS


def test_the_map_is_centred_where_the_bearing_starts():
    subject = Place("Q1", "Vast", None, (square(90, 60, 25), square(22, 54, 0.5)))
    drawing = draw(subject, Place("Q2", "Small", (22, 55)), origin=(22, 54))
    assert (drawing.target.x, drawing.target.y) == (0, -75)


def test_either_position_may_be_missing():
    known, unknown = Place("Q1", "A", (10, 50)), Place("Q2", "B", None, ((), ((1, 1), (1, 1), (1, 1))))
    assert draw(unknown, unknown) is None
    assert draw(known, unknown).target is None
    assert draw(unknown, known) is None


@given(points, points, st.floats(0, 5))
def test_both_places_are_on_the_map_wherever_they_lie(here, there, size):
    drawing = draw(Place("Q1", "A", here, (square(*here, size),)), Place("Q2", "B", there))
    assert math.hypot(drawing.subject.x, drawing.subject.y) < 1
    assert drawing.away or math.hypot(drawing.target.x, drawing.target.y) < RADIUS


@given(st.text(max_size=20), st.lists(st.builds(Span, st.integers(-5, 30), st.integers(-5, 30), st.just("place"))))
def test_highlights_never_change_the_sentence(sentence, spans):
    quote = Quote("enwiki", "A", 1, sentence, tuple(spans), stance=Stance.SOURCE)
    assert "".join(text for text, _ in quote.fragments) == sentence


def test_a_large_neighbour_is_named_on_its_land_and_not_in_the_sea_beside_it():
    boot = ((0.9, -1), (1.1, -1), (1.1, -1.4), (9, -1.4), (9, -30), (-9, -30), (-9, -1.4), (0.9, -1.4))
    drawing = draw(Place("Q1", "Small", None, (square(0, 0),)), Place("Q2", "Italy", None, (boot,)), border=((1, -1),))
    land = shapely.Polygon(corners(drawing.target))
    assert land.contains(shapely.Point(drawing.target.label_x, drawing.target.label_y - 4))


@given(points, points)
def test_no_map_is_wider_than_a_flat_one_can_be(here, there):
    drawing = draw(Place("Q1", "A", here), Place("Q2", "B", there))
    assert float(drawing.across.replace(",", "").removesuffix(" km") or 0) <= 11_000
    assert bool(drawing.away) != bool(drawing.target)
