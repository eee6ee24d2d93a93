"""What the task proposes, and from what."""

import json
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.api import read_places
from bot.borders import doubts, possible_neighbours
from bot.borders.neighbours import reasons
from bot.domain.tasks import TaskName
from bot.domain.write_thresholds import TOO_NEW
from bot.sources.boundary_matching import BoundaryFiles, WithBoundaries
from tests.borders.neighbours.world import BACK, EAST, MUNICIPALITY, PAST, SHAPES, THERE, WEST, places, says, told
from tests.snapshots import boundary_file, polygon, rectangle, save
from tests.sources.world import claim, entity, snak

ARTICLE = says("It borders [[Brill]] to the east.")


def reason(line):
    return line["reason"].partition(": ")[0]


def cited(statement, **snaks):
    statement["references"] = [{"snaks": {name: [snak(name, value)] for name, value in snaks.items()}}]


@pytest.mark.parametrize(
    ("given", "there", "back"),
    [
        ({"pages": ARTICLE}, ["east"], ["west"]),
        ({"pages": says("It borders [[Brill]].")}, [], []),
        ({"pages": says("\n== Neighbours ==\n* [[Arden]]", "Brill", "Q2")}, [], []),
        ({"shapes": SHAPES}, ["east"], ["west"]),
    ],
)
def test_one_source_gives_both_sides_to_a_person_though_neither_has_a_statement(run, given, there, back):
    found = run(places(), **given)
    assert told(found) == {THERE: ("review", there), BACK: ("review", back)}
    assert {(reason(line), line["statement"]) for line in found.values()} == {(reasons.ONE_SOURCE.kind, "")}
    assert all(piece["checks"] for line in found.values() for piece in line["evidence"] if piece["kind"] == "sentence")


@pytest.mark.parametrize("only", [(), ("Q1",), ("Q2",)])
def test_the_neighbours_statement_is_found_from_either_end(run, only):
    assert told(run(places(brill={"P47": claim("Q1", P654=WEST)}), only=only)) == {THERE: ("review", ["east"])}


def test_a_finished_pair_gives_nothing(run):
    assert run(places({"P47": "Q2"}, {"P47": "Q1"}), ARTICLE, SHAPES) == {}


@pytest.mark.parametrize(
    ("brill", "given", "kinds"),
    [
        ({}, {"pages": ARTICLE, "shapes": SHAPES}, ["sentence", "shapes", "geometry"]),
        ({"P47": "Q1"}, {"pages": ARTICLE}, ["sentence", "statement", "geometry"]),
        ({"P47": "Q1"}, {"shapes": SHAPES}, ["line", "statement", "shapes"]),
    ],
)
def test_two_sources_are_one_proposal_which_is_ready_only_if_the_setting_is_off(run, brill, given, kinds):
    waiting = run(places(brill=brill), **given, unreviewed=False)[THERE]
    assert (waiting["decision"], waiting["reason"]) == ("review", reasons.NEEDS_REVIEW.kind)
    ready = run(places(brill=brill), **given)[THERE]
    assert (ready["decision"], ready["directions"], [it["kind"] for it in ready["evidence"]]) == (
        "write",
        ["east"],
        kinds,
    )


@pytest.mark.parametrize(
    ("snaks", "given"),
    [
        ({"P143": "Q328"}, {"pages": ARTICLE}),
        ({"P887": "Q5"}, {"shapes": SHAPES}),
        ({"P3452": "Q1"}, {"pages": ARTICLE}),
    ],
)
def test_a_statement_that_came_from_the_other_source_is_no_second_one(run, monkeypatch, snaks, given):
    monkeypatch.setenv("BORDERBOT_GATE__WRITE", "0")
    entities = places(brill={"P47": "Q1"})
    cited(entities[1]["claims"]["P47"][0], **snaks)
    assert reason(run(entities, **given)[THERE]) == reasons.ONE_SOURCE.kind


def test_two_articles_are_one_source(run):
    found = run(places(), ARTICLE + says("It borders [[Arden]] to the west.", "Brill", "Q2"))
    assert {reason(line) for line in found.values()} == {reasons.ONE_SOURCE.kind}


@pytest.mark.parametrize(("source", "decision"), [("Q77", "write"), ("", "review")])
def test_a_boundary_file_is_the_scope_and_counts_only_with_its_source(run, tmp_path, source, decision):
    files = BoundaryFiles((boundary_file(tmp_path / "a.json", SHAPES.items()),), "code", data_set=source)
    wrap = lambda snapshot: WithBoundaries(snapshot, files, 2**20)  # noqa: E731
    assert told(run(places(), wrap=wrap)).keys() == {THERE, BACK}
    assert run(places(), ARTICLE, wrap=wrap)[THERE]["decision"] == decision


@pytest.mark.parametrize(
    "text", ["It lies 5 km west of [[Brill]].", "[[Brill]] lies to the east.", "It borders Brill."]
)
def test_a_town_named_for_its_position_or_without_a_link_is_no_neighbour(run, text):
    assert run(places(), says(text)) == {}


def test_a_box_that_may_be_anothers_goes_to_a_person_and_is_no_source(run):
    box = says("\n{{Geographic location|Centre=Arden Vale|East=[[Brill]]}}")
    line = run(places(), box)[THERE]
    assert (line["decision"], line["directions"], reason(line)) == ("review", ["east"], doubts.ABOUT_A_PART.kind)
    assert reason(run(places(), box, SHAPES)[THERE]) == reasons.ONE_SOURCE.kind


def test_a_municipality_may_be_named_like_a_mountain(run):
    entities = [entity("Q1", "Arden", P31=MUNICIPALITY), entity("Q2", "Mount Brill", P31=MUNICIPALITY)]
    found = run(entities, says("\n== Nearest places ==\n{{Geographic location|Centre=Arden|East=[[Mount Brill]]}}"))
    assert (found[THERE]["directions"], reason(found[THERE])) == (["east"], doubts.MAY_BE_NEAR.kind)


def test_but_such_a_sentence_gives_the_direction_of_a_known_border(run):
    line = run(places(brill={"P47": "Q1"}), says("It lies 5 km west of [[Brill]]."))[THERE]
    assert (line["directions"], reason(line)) == (["east"], reasons.ONE_SOURCE.kind)


STATE, COUNTRY = entity("Q30", P279="Q10864048"), {"P31": "Q6256"}
LEVELS = {
    "a sea": ({}, {"P31": "Q165"}, [], possible_neighbours.FEATURE),
    "a kind of river": (
        {},
        {"P31": "Q40"},
        [entity("Q40", P279="Q41"), entity("Q41", P279="Q4022")],
        possible_neighbours.FEATURE,
    ),
    "a road": ({}, {"P31": "Q34442"}, [], possible_neighbours.FEATURE),
    "a parent": ({"P131": "Q9"}, {}, [entity("Q9", P131="Q2")], possible_neighbours.PART),
    "a part": ({}, {"P131": "Q1"}, [], possible_neighbours.PART),
    "its country": ({"P17": "Q2"}, COUNTRY, [], possible_neighbours.PART),
    "dissolved": ({}, {"P576": PAST}, [], possible_neighbours.FORMER),
    "a municipality no more": ({}, {"P31": [claim(MUNICIPALITY, P582=PAST), "Q50"]}, [], possible_neighbours.FORMER),
    "a former municipality": ({}, {"P31": "Q19730508"}, [], possible_neighbours.FORMER),
    "a state": ({"P17": "Q8"}, {"P31": "Q30", "P17": "Q8"}, [STATE], possible_neighbours.OTHER_LEVEL),
    "a town in another state": (
        {"P31": "Q60"},
        {"P31": "Q61", "P131": "Q9"},
        [entity("Q9", P31="Q60")],
        possible_neighbours.OTHER_LEVEL,
    ),
}
DOUBTED = {
    "a state abroad": ({"P17": "Q8"}, {"P31": "Q30", "P17": "Q7"}, [STATE], possible_neighbours.OTHER_LEVEL_ABROAD),
    "another country": ({"P17": "Q8"}, COUNTRY, [], possible_neighbours.OTHER_LEVEL_ABROAD),
    "an unknown kind": ({}, {"P31": "Q50"}, [], possible_neighbours.LEVEL_UNKNOWN),
    "no kind": ({}, {"P31": []}, [], possible_neighbours.LEVEL_UNKNOWN),
    "an island without neighbours": ({}, {"P47": "novalue"}, [], reasons.NO_VALUE),
}


@pytest.mark.parametrize("case", [*LEVELS, *DOUBTED])
def test_only_a_place_of_today_on_the_same_level_is_a_neighbour(run, case):
    arden, brill, others, why = (LEVELS | DOUBTED)[case]
    found = run(places(arden, brill, *others), ARTICLE, SHAPES)
    expected = "skip" if case in LEVELS else "review", why.kind
    assert [(found[ends]["decision"], reason(found[ends])) for ends in (THERE, BACK)] == [expected] * 2


@pytest.mark.parametrize(
    ("arden", "brill", "others"),
    [
        (
            {"P17": "Q8", "P31": "Q60"},
            {"P17": "Q7", "P31": "Q61"},
            [entity(it, P279=MUNICIPALITY) for it in ("Q60", "Q61")],
        ),
        ({"P31": "Q60"}, {"P31": "Q61"}, [entity(it, P279="Q62") for it in ("Q60", "Q61")]),
        ({}, {"P31": [MUNICIPALITY, "Q39816"]}, []),
    ],
    ids=["municipalities of two countries", "two kinds of one class", "a valley that is a municipality"],
)
def test_other_classes_may_be_the_same_level(run, arden, brill, others):
    assert run(places(arden, brill, *others), ARTICLE, SHAPES)[THERE]["decision"] == "write"


def test_without_classes_a_sea_is_known_by_its_name(run):
    entities = [entity("Q1", "Arden"), entity("Q2", "Grey Sea"), entity("Q3", "Salt Lake County")]
    found = run(entities, says("It borders the [[Grey Sea]] to the east and [[Salt Lake County]] to the north."))
    assert [ends for ends, line in found.items() if line["decision"] != "skip"] == [("Q1", "Q3"), ("Q3", "Q1")]


@pytest.mark.parametrize(
    ("shape", "doubt"),
    [((10, 10, 20, 20), doubts.CORNER), ((11, 0, 20, 10), doubts.APART), ((5, 0, 20, 10), doubts.OVERLAP)],
)
def test_shapes_without_a_stretch_of_border_are_a_doubt(run, shape, doubt):
    entities = places(brill={"P47": "Q1", "P625": []})
    line = run(entities, says("It borders [[Brill]]."), SHAPES | {"Q2": polygon(rectangle(*shape))})[THERE]
    assert (line["decision"], line["directions"], reason(line)) == ("review", [], doubt.kind)


def test_an_enclave_has_a_border_but_no_direction(run):
    hole = rectangle(4, 4, 6, 6)
    shapes = {"Q1": polygon(rectangle(0, 0, 10, 10), hole), "Q2": polygon(hole)}
    assert told(run(places(brill={"P47": "Q1", "P625": []}), shapes=shapes)) == {THERE: ("write", [])}


def test_what_the_map_contradicts_waits_without_its_direction(run):
    line = run(places(brill={"P47": "Q1"}), says("It borders [[Brill]] to the west."))[THERE]
    assert (line["decision"], line["directions"], reason(line)) == ("review", [], doubts.MAP_CONTRADICTS.kind)


def test_a_namesake_far_away_waits(run):
    line = run(places(brill={"P47": "Q1", "P625": (80, 1)}), says("It borders [[Brill]]."))[THERE]
    assert reason(line) == doubts.TOO_FAR_APART.kind


@pytest.mark.parametrize(
    "no", [claim("Q1", P582=PAST), claim("Q1", "deprecated"), claim("Q1", P580="+2999-01-01T00:00:00Z")]
)
def test_an_ended_or_deprecated_statement_is_a_no_for_both_sides(run, no):
    found = run(places(brill={"P47": no}), ARTICLE, SHAPES)
    assert [(line["decision"], line["reason"]) for line in found.values()] == [("skip", reasons.DENIED.kind)] * 2


def test_a_statement_that_names_a_merged_item_counts_for_the_item_that_it_became(run):
    entities = places({"P47": "Q7"}, {"P47": "Q1"})
    entities.append(entities[1] | {"redirects": {"from": "Q7", "to": "Q2"}})
    assert run(entities, ARTICLE, SHAPES) == {}


def test_qualifiers_that_hold_from_both_sides_are_copied_and_any_other_is_a_doubt(run):
    line = run(places(brill={"P47": claim("Q1", P580=PAST, P5102="Q3089219")}), shapes=SHAPES)[THERE]
    [statement] = [piece for piece in line["evidence"] if piece["kind"] == "statement"]
    assert (line["decision"], [json.loads(each)["property"] for each in statement["copied"]]) == (
        "write",
        ["P580", "P5102"],
    )
    line = run(places(brill={"P47": claim("Q1", P518="Q9")}), shapes=SHAPES)[THERE]
    assert line["reason"] == f"{reasons.UNKNOWN_QUALIFIER.kind}: P518"


def test_a_young_passage_is_no_source(run):
    young = says("It borders [[Brill]] to the east.", timestamp=datetime.now(UTC).isoformat())
    found = run(places(brill={"P47": "Q1"}), young)[THERE]
    assert (found["decision"], reason(found)) == ("skip", TOO_NEW)
    found = run(places(brill={"P47": claim("Q1", P654=WEST)}), young, SHAPES)[THERE]
    assert (found["decision"], [piece["kind"] for piece in found["evidence"]]) == (
        "write",
        ["statement", "shapes", "geometry"],
    )


def test_what_one_end_found_stays_when_the_other_is_read_and_goes_with_its_source(run, records):
    first = run(places(), ARTICLE, only=["Q1"])
    assert run(places(), ARTICLE, only=["Q2"]) == first == run(places(), ARTICLE, only=["Q2"])
    assert {(each.state, each.version) for each in records().values()} == {("open", 1)}
    assert {reason(line) for line in run(places(), only=["Q2"]).values()} == {reasons.NO_EVIDENCE.kind}
    assert {each.state for each in records().values()} == {"withdrawn"}


def test_a_proposal_goes_when_somebody_adds_the_statement(run, records):
    run(places(), ARTICLE)
    run(places({"P47": "Q2"}), ARTICLE)
    assert {ends: each.state for ends, each in records().items()} == {THERE: "withdrawn", BACK: "open"}


def test_gaps_of_a_finished_place_name_its_missing_neighbour_and_no_sea(run, borderbot):
    others = entity("Q3", "Corvia", P31=MUNICIPALITY, P47="Q1"), entity("Q4", "Grey Water", P31="Q165")
    entities = places(
        {"P47": [claim("Q3", P654=WEST), claim("Q4", P654=EAST)]}, {}, *others, entity("Q5", "Aar", P31="Q4022")
    )
    article = says("It borders [[Brill]] to the east and the [[Aar]] to the south.")

    def missing():
        rows = map(json.loads, borderbot("coverage", "--gaps", "--format", "jsonl").stdout.splitlines())
        return [(row["subject"], row["place"]) for row in rows if "location" not in row["gap"]]

    run(entities, article, only=["Q1"], task=TaskName.BORDERS)
    assert missing() == [THERE]
    run(entities, article)
    assert missing() == [THERE, BACK]


@given(st.sets(st.tuples(st.integers(0, 5), st.integers(0, 5)).filter(lambda ends: ends[0] != ends[1]), max_size=12))
def test_every_missing_statement_in_a_row_of_places_comes_once_and_no_other(tmp_path_factory, stated):
    ids = [f"Q{number + 1}" for number in range(6)]
    entities = [entity(ids[n], P47=[ids[other] for one, other in sorted(stated) if one == n]) for n in range(6)]
    shapes = {ids[n]: polygon(rectangle(10 * n, 0, 10 * n + 10, 10)) for n in range(6)}
    found = read_places(snapshot=save(tmp_path_factory.mktemp("row"), entities, shapes=shapes), task="neighbours")
    pairs = {*stated, *((n, n + 1) for n in range(5))}
    missing = {ends for pair in pairs for ends in (pair, pair[::-1])} - stated
    assert sorted((it.subject, it.neighbour) for it in found) == sorted(
        (ids[one], ids[other]) for one, other in missing
    )
