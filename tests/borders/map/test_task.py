import pytest

from bot.borders import doubts
from bot.borders.map.task import FromTheMap
from bot.domain.compass import Direction
from bot.domain.proposals import ARTICLE_FIRST, HAS_DIRECTION, MAP_NEEDS_REVIEW
from bot.domain.references import citing_inferences
from bot.domain.statement_json import entity_in
from bot.domain.write_thresholds import decide
from bot.settings import Settings
from bot.sources.boundary_matching import BoundaryFiles, WithBoundaries
from bot.sources.snapshot import Snapshot
from tests.snapshots import boundary_file, page, polygon, rectangle, save
from tests.sources.world import claim, entity

SHAPES = {"Q1": polygon(rectangle(0, 0, 10, 10)), "Q2": polygon(rectangle(10, 0, 20, 10))}
NORTH, SOUTHWEST, WEST, EAST = "Q659", "Q2381698", "Q679", "Q684"


@pytest.fixture
def propose(tmp_path):
    """Arden's proposal and Brill's, which lies east of it."""

    def run(back="Q1", shapes=SHAPES, pages=(), points=((10.05, 1.05), (10.15, 1.05)), file=None, coming=None, **given):
        settings = Settings(**{"map": {"always_review": False}} | given)
        located = [{"P625": point} if point else {} for point in points]
        entities = [entity("Q1", "Arden", P47="Q2", **located[0]), entity("Q2", "Brill", P47=[back], **located[1])]
        source = Snapshot(save(tmp_path / "snapshot", entities, pages, None if file is not None else shapes), settings)
        if file is not None:
            path = boundary_file(tmp_path / "a.json", shapes.items())
            source = WithBoundaries(source, BoundaryFiles((path,), "code", data_set=file), 2**20)
        task = FromTheMap(settings, coming=lambda _: coming or {})
        dossiers = task.gather(source, [*source.items(["Q1", "Q2"]).values()])
        return [proposal for place in task.propose([*dossiers.values()]) for proposal in place]

    return run


def told(proposal):
    settings = Settings()
    references = citing_inferences(proposal, proposal.directions, settings.ids)
    cited = [(each["property"], entity_in(each)) for snaks in references for each in snaks]
    return decide(proposal, settings.gate).decision, [*proposal.directions], cited


def test_clear_shapes_are_written_with_their_opposite_and_cite_their_data_set(propose):
    cited = [("P887", "Q96623327"), ("P248", "Q77")]
    assert [*map(told, propose(file="Q77"))] == [("write", ["east"], cited), ("write", ["west"], cited)]
    assert told(propose()[0]) == ("write", ["east"], cited[:1])


def test_by_default_a_person_sees_everything(propose):
    assert {each.doubts for each in propose(map={})} == {(MAP_NEEDS_REVIEW,)}


def test_neither_points_nor_a_file_without_a_source_are_written_whatever_the_threshold(propose):
    for options, doubt in (
        ({"shapes": {"Q1": SHAPES["Q1"]}}, doubts.POINTS_ONLY),
        ({"file": ""}, doubts.NO_SOURCE),
    ):
        found = propose(gate={"write": 0}, **options)
        assert [(each.directions, each.doubts) for each in found] == [(("east",), (doubt,)), (("west",), (doubt,))]


def test_without_a_position_the_border_stays_unstated(propose):
    assert all(each.is_silent for each in propose(shapes={}, points=((10, 1), None)))


def test_a_shape_that_the_coordinates_belie_is_a_doubt(propose):
    assert propose(points=((10.09, 1.01), (10.1, 1.09)))[0].doubts == (doubts.SHAPE_AGAINST_POINTS,)


def test_the_neighbours_statement_goes_before_the_shapes(propose):
    ours, theirs = propose(back=claim("Q1", P654=SOUTHWEST))
    assert (told(ours), theirs.skipped) == (("write", ["northeast"], [("P3452", "Q2")]), HAS_DIRECTION)


@pytest.mark.parametrize(
    ("value", "doubt"),
    [(EAST, doubts.MAP_CONTRADICTS), (NORTH, doubts.NEIGHBOUR_ONLY), ("Q5", doubts.UNKNOWN_BACK)],
)
def test_a_statement_that_the_map_does_not_bear_out_waits(propose, value, doubt):
    assert propose(back=claim("Q1", P654=value))[0].doubts == (doubt,)


def test_a_direction_that_is_about_to_be_written_is_followed_where_the_map_says_another(propose):
    assert told(propose(coming={("Q2", "Q1"): (Direction.SW,)})[0]) == ("write", ["northeast"], [("P3452", "Q2")])
    assert told(propose(coming={("Q2", "Q1"): (Direction.W,)})[0]) == ("write", ["east"], [("P887", "Q96623327")])


def test_an_article_goes_first_for_both_sides(propose):
    article = page(
        "Arden", "Q1", "'''Arden''' is a town.\n== Geography ==\nIts neighbours are:\n* Northeast: [[Brill]]"
    )
    assert [each.skipped for each in propose(pages=[article])] == [ARTICLE_FIRST] * 2
    assert told(propose(pages=[page("Arden", "Q1", "Arden is a town near [[Brill]].")])[0])[:2] == ("write", ["east"])
