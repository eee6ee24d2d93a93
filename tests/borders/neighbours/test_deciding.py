"""A pair is one decision, wherever it is made, and what the exports make of it."""

import csv
import io
import re

import pytest

from bot.domain.compass import PRINCIPAL_POINTS, Direction
from bot.review.web.app import create_app
from bot.settings import Settings
from bot.store.database import writing
from bot.store.decisions import Reviewer, Seen
from tests.borders.neighbours.world import BACK, PAST, SHAPES, THERE, places, says
from tests.sources.world import claim


@pytest.fixture
def decide(engine, records):
    """Gives both sides as they then stand."""

    def by(name, verb, ends, *arguments):
        seen = Seen.of(records()[ends])
        with writing(engine) as connection:
            getattr(Reviewer(connection, name, PRINCIPAL_POINTS), verb)(seen, *arguments)
        return [(records()[each].state, [*records()[each].directions]) for each in (THERE, BACK)]

    return by


def test_approving_correcting_rejecting_and_taking_back_hold_for_both_sides(run, decide):
    run(places(), shapes=SHAPES)
    undecided = [("open", ["east"]), ("open", ["west"])]
    assert decide("Rita", "approve", THERE) == [("approved", ["east"]), ("approved", ["west"])]
    assert decide("Rita", "take_back", BACK) == undecided
    assert decide("Rita", "approve", BACK, [Direction.SW]) == [("approved", ["northeast"]), ("approved", ["southwest"])]
    assert decide("Rita", "take_back", BACK) == undecided
    assert decide("Rita", "reject", THERE) == [("rejected", ["east"]), ("rejected", ["west"])]
    assert {line["decision"] for line in run(places(), says("It borders [[Brill]]."), SHAPES).values()} == {"skip"}


def test_so_do_an_objection_and_its_settling(run, decide):
    run(places(), says("It borders [[Brill]]."))
    assert decide("Rita", "approve", THERE) == [("approved", [])] * 2
    assert decide("Sam", "reject", BACK) == [("disputed", [])] * 2
    assert decide("Tom", "approve", THERE) == [("approved", [])] * 2


def test_the_card_shows_the_other_side_and_a_group_may_hold_both(run, records):
    run(places(), says("It borders [[Brill]]."), SHAPES | {"Q2": None})
    client = create_app(Settings(), public=False).test_client()
    card = client.get(f"/proposals/{records()[THERE].id}").text
    assert "And the other side: <bdi>Brill borders Arden</bdi>" in card
    assert "No article gives a direction" not in card
    form = {
        "token": re.search(r'name="token" value="([^"]+)"', card)[1],
        "seen": [*map(str, map(Seen.of, records().values()))],
    }
    assert client.post("/approve", data=form, headers={"Accept": "application/json"}).json["refusals"] == []
    assert [(each.state, len(each.decisions)) for each in records().values()] == [("approved", 1)] * 2


@pytest.mark.parametrize("words", [("approve", ""), ("approve", "approve"), ("both", "")])
def test_a_sheet_needs_only_one_row_of_a_pair(run, records, borderbot, tmp_path, words):
    run(places(), says("It borders [[Brill]]."))
    borderbot("export", "-o", sheet := tmp_path / "sheet.csv")
    rows = [*csv.DictReader(io.StringIO(sheet.read_text("utf-8-sig")))]
    with sheet.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(row | {"decision": word} for row, word in zip(rows, words, strict=True))
    borderbot("import", sheet)
    assert {each.state for each in records().values()} == {"approved"}


def test_quickstatements_has_the_qualifiers_and_a_reference_for_each_source(run, borderbot):
    run(places(brill={"P47": claim("Q1", P580=PAST)}), says("It borders [[Brill]] to the east."), SHAPES, only=["Q2"])
    fields = borderbot("export", "--format", "quickstatements", "--trust-snapshot").stdout.rstrip().split("\t")
    assert fields[:9] == ["Q1", "P47", "Q2", "P654", "Q684", "P580", f"{PAST}/11", "S143", "Q328"]
    assert fields[13:] == ["!S3452", "Q2", "!S887", "Q96623327"]
    report = borderbot("report", "--task", "neighbours").stdout
    assert "on each of the two items that lacks it" in report
    assert "{{Q|1}} borders {{Q|2}} to the east" in report


def test_quickstatements_leaves_out_what_it_cannot_copy(run, borderbot):
    run(places(brill={"P47": claim("Q1", P625=(10.1, 1.05))}), shapes=SHAPES)
    done = borderbot("export", "--format", "quickstatements", "--trust-snapshot")
    assert (done.stdout, "cannot copy the value of P625" in done.stderr) == ("", True)
