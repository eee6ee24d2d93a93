"""Only a map that deserves trust is evidence, and only today's borders get a direction."""

import subprocess
import sys

import pytest

from bot.borders import doubts
from tests.borders.cases import NORTH, SOUTH, outcome
from tests.snapshots import page
from tests.sources.world import claim, entity, snak

HOME, UP, DOWN, PART = (10, 50), (10, 50.1), (10, 49.9), "Q5"
PAST, FUTURE = "+1974-01-01T00:00:00Z", "+2940-00-00T00:00:00Z"


def square(x, y):
    corners = [(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]
    return {"type": "Polygon", "coordinates": [[[x + dx / 20, y + dy / 20] for dx, dy in corners]]}


def valued(place, prop, **value):
    """The entity with these fields in the value of its last statement of a property."""
    statements = place["claims"].setdefault(prop, [{"id": "s", "mainsnak": snak(prop, (1, 1))}])
    statements[-1]["mainsnak"]["datavalue"]["value"] |= value
    return place


def dray(at=UP, **claims):
    return entity("Q2", "Dray", P625=at, **claims)


@pytest.fixture
def towns(propose):
    def run(neighbour=None, says="north", others=(), shapes=None, **claims):
        kelmar = entity("Q1", "Kelmar", **{"P625": HOME, "P47": "Q2"} | claims)
        text = f"'''Kelmar''' is a town. It borders [[Dray]] to the {says}."
        return propose([kelmar, neighbour or dray(), *others], [page("Kelmar", "Q1", text)], shapes=shapes)

    return run


@pytest.mark.parametrize(
    ("neighbour", "says", "doubt"),
    [
        (valued(dray(), "P625", latitude=0, longitude=0), "south", doubts.NO_LOCATION),
        (dray(claim(DOWN, P518=PART)), "south", doubts.NO_LOCATION),
        (dray([claim(DOWN, P518=PART), UP]), "south", doubts.MAP_CONTRADICTS),
        (dray([DOWN, UP]), "south", doubts.BLURRED),
        (valued(dray(DOWN), "P625", precision=1), "south", doubts.BLURRED),
        (dray((-10, 50)), "west", doubts.TOO_FAR_APART),
        (dray(HOME), "north", doubts.SAME_POSITION),
    ],
)
def test_a_point_that_cannot_be_trusted_confirms_nothing(towns, neighbour, says, doubt):
    assert outcome(towns(neighbour, says)[0]) == ("review", doubt.kind)


@pytest.mark.parametrize(
    "at", [[UP, (10.001, 50.101)], [DOWN, claim(UP, "preferred")], [claim(DOWN, "deprecated"), UP]]
)
def test_several_coordinates_do_no_harm_if_they_agree_or_one_outranks_the_rest(towns, at):
    assert outcome(towns(dray(at))[0]) == "write"


@pytest.mark.parametrize(("hectares", "expected"), [(900, ("review", doubts.TOO_FAR_APART.kind)), (9e5, "write")])
def test_how_far_is_too_far_depends_on_the_area(propose, hectares, expected):
    places = entity("Q1", "Kelmar", P625=HOME, P47="Q2"), dray((10, 51))
    sized = [
        valued(each, "P2046", amount=f"+{hectares}", unit="http://www.wikidata.org/entity/Q35852") for each in places
    ]
    assert outcome(propose(sized, [page("Kelmar", "Q1", "Kelmar borders Dray to the north.")])[0]) == expected


def test_without_an_area_the_other_neighbours_tell_the_size(towns):
    spots = {"Q3": (10.1, 50), "Q4": (9.9, 50), "Q6": DOWN}
    others = [entity(id_, P625=spot) for id_, spot in spots.items()]
    [misplaced, *_] = towns(dray((10, 52), P47=[*spots]), others=others, P47=["Q2", *spots])
    assert outcome(misplaced) == ("review", doubts.TOO_FAR_APART.kind)


def test_a_shape_with_swapped_axes_gives_way_to_the_coordinates(towns):
    [proposal] = towns(shapes={"Q1": square(*HOME), "Q2": square(*reversed(UP))})
    assert (outcome(proposal), proposal.survey.basis, proposal.target.outline) == ("write", "coordinates", ())


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"P47": claim("Q2", P582=FUTURE)}, ["write"]),
        ({"P47": claim("Q2", P580=PAST, P582="novalue")}, ["write"]),
        ({"P47": claim("Q2", P582="somevalue")}, [("skip", "ended")]),
        ({"P47": claim("Q2", P580=FUTURE)}, [("skip", "starts in the future")]),
        ({"P576": PAST}, [("skip", "the place is dissolved")]),
        ({"P576": FUTURE}, ["write"]),
        ({"neighbour": dray(P576=PAST)}, [("skip", "the neighbour is dissolved")]),
        ({"neighbour": dray(P576="somevalue")}, [("skip", "the neighbour is dissolved")]),
        ({"P47": [claim("Q2", P518=PART), "Q2"]}, [("skip", "the neighbour is listed twice"), "write"]),
        ({"P47": claim("Q2", P518=PART)}, [("review", doubts.PARTIAL_STATEMENT.kind)]),
        ({"P47": claim("Q2", P560=NORTH)}, [("skip", "has a direction already")]),
        ({"neighbour": dray(P47=claim("Q1", P518=PART, P654=NORTH))}, ["write"]),
        ({"neighbour": dray(P47=claim("Q1", P654=SOUTH), P3896="Q7")}, ["write"]),  # its shape is no page name
    ],
)
def test_only_a_whole_border_of_today_is_written(towns, given, expected):
    assert [outcome(proposal) for proposal in towns(**given)] == expected


def test_a_map_of_points_loads_no_geometry_library():
    code = (
        "import sys; from bot.borders.map_evidence import *\n"
        "here, there = MappedPlace(Place('Q1', '', (1, 1))), MappedPlace(Place('Q2', '', (1, 2)))\n"
        "assert BorderMaps().of(here, there).survey\n"
        "assert not {'numpy', 'shapely'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
