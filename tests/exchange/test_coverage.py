"""`coverage`, the sheet for silent borders, and `bar`, as processes."""

import csv
import json
import re
from pathlib import Path

import pytest
from msgspec.structs import replace

from bot.domain.coverage_gaps import Gap, Lack
from bot.domain.places import Place
from bot.exchange import coverage_tables
from bot.exchange.decision_sheet_columns import key_fingerprint
from bot.store.coverage_queries import Counts, PlaceCoverage
from tests.exchange.sheets import edited
from tests.factories import DOUBT, arden, mapped_pair, proposal, skipped, store
from tests.review.samples import MARKUP, records


def test_coverage_in_each_format(engine, borderbot):
    store(engine, [*arden(), skipped("Q2", subject="Q9", names=("=Zed\x1b", "Brill"))])
    assert json.loads(borderbot("coverage", "--format", "jsonl", "--within", "Q7").stdout) == {
        "subject": "Q1",
        "label": "Arden",
        "done": 1,
        "ready": 1,
        "waiting": 1,
        "silent": 1,
        "set_aside": 0,
        "left": 2,
    }
    assert [line.split() for line in borderbot("coverage").stdout.splitlines()[1:]] == [
        ["Q9", "=Zed", "0", "0", "0", "1", "0", "1"],
        ["Q1", "Arden", "1", "1", "1", "1", "0", "2"],
        ["total", "2", "places", "1", "1", "1", "2", "0", "3"],
    ]
    borderbot("coverage", "Q9", "-o", "some.csv")
    assert Path("some.csv").read_text("utf-8-sig").splitlines()[1:] == ["Q9,'=Zed\x1b,0,0,0,1,0,1"]
    table = borderbot("coverage", "--format", "wikitable").stdout
    assert "| {{Q|1}} || 1 || 1 || 1 || 1 || 0 || 2\n" in table
    assert "! Total !! 1 !! 1 !! 1 !! 2 !! 0 !! 3\n" in table


def test_the_gaps_name_the_place_that_lacks_something(engine, borderbot):
    lost = Gap(Lack.LOCATION, Place("Q2", "Brill"))
    named, one_way = Gap(Lack.STATEMENT, Place("Q8", "Fenn"), "frwiki"), Gap(Lack.STATEMENT_BACK, lost.place)
    store(engine, [replace(arden()[0], gaps=(named, lost, one_way)), skipped("Q2", subject="Q9", gaps=(lost,))])
    rows = list(csv.DictReader(borderbot("coverage", "--gaps", "--format", "csv").stdout[1:].splitlines()))
    assert [(row["subject"], row["place"], row["gap"]) for row in rows] == [
        ("Q1", "Q8", Lack.STATEMENT),
        ("Q1", "Q2", Lack.LOCATION),
        ("Q1", "Q2", Lack.STATEMENT_BACK),
    ]


def test_a_name_without_an_item_stays_text_in_a_wikitable():
    place = PlaceCoverage("Q1", MARKUP, Counts(), [Gap(Lack.STATEMENT, Place("", "{{delete}}"), "enwiki")])
    assert "| {{Q|1}} || <nowiki>{{delete}}</nowiki> || named" in "".join(
        coverage_tables.as_wikitable(coverage_tables.gaps([place]))
    )


def test_a_silent_border_goes_through_the_sheet_to_the_wiki_without_a_reference(site, operator, borderbot):
    borders = site.borders("north", "east", doubts=(DOUBT,))
    operator.store(*(skipped(p.target.id, subject=p.subject.id, statement=p.statement) for p in borders))
    sheet = borderbot("export", "--decision", "silent", "--run", 1).stdout
    assert "their coordinates, Brill lies east of Arden (93°)." in sheet
    assert "Exported: 0." in borderbot("export").stderr

    Path("sheet.csv").write_text(edited(sheet, [{"directions": "NE"}, {}]), "utf-8")
    assert "1 filled in, 1 without a decision" in borderbot("import", "sheet.csv", "--as", "Ada").stdout
    operator.apply()
    assert [(site.directions(p), site.bot_references(p)) for p in borders] == [(["northeast"], []), ([], [])]
    assert "Ada" in site.bot_edits(borders[0].subject.id)[0]["comment"]


def test_an_approved_suggestion_is_the_map_tasks_and_cites_the_coordinates(engine, borderbot):
    store(engine, [skipped("Q4"), skipped("Q5")], fingerprint="0")
    sheet = borderbot("export", "--decision", "silent").stdout
    Path("sheet.csv").write_text(edited(sheet, [{"decision": "approve"}, {}]), "utf-8")
    assert "1 filled in, 1 without a decision" in borderbot("import", "sheet.csv").stdout
    assert [(each.proposal.task, each.state) for each in records(engine)] == [
        ("map", "approved"),
        ("borders", "silent"),
    ]
    exported = borderbot("export", "--format", "quickstatements", "--offline").stdout
    assert exported.split() == ["Q1", "P47", "Q4", "P654", "Q684", "S887", "Q96623327"]


def test_a_sheet_of_the_last_release_is_approved_by_its_directions_alone(engine, borderbot):
    [record] = store(engine, [skipped("Q4")])
    key = f"p1-1-{key_fingerprint(record.wiki, 'borders', 'Q1', 'Q4', record.proposal.statement, ())}"
    Path("sheet.csv").write_text(f"key,decision,directions,status\n{key},,east,silent\n")
    assert "1 filled in" in borderbot("import", "sheet.csv").stdout


def test_a_row_decides_both_sides_or_denies_the_border(engine, borderbot):
    store(engine, [*mapped_pair("Q1", "Q2"), *mapped_pair("Q3", "Q4")])
    sheet = borderbot("export", "--decision", "silent").stdout
    filled = [{"decision": "both", "directions": "NE"}, {}, {"decision": "No border"}, {}]
    Path("sheet.csv").write_text(edited(sheet, filled), "utf-8")
    borderbot("import", "sheet.csv")
    assert [(each.state, each.correction) for each in records(engine)] == [
        ("approved", ("northeast",)),
        ("approved", ("southwest",)),
        *[("rejected", ())] * 2,
    ]
    borderbot("import", "sheet.csv")
    assert borderbot("coverage", "--gaps").stdout.count(Lack.END) == 2


@pytest.mark.parametrize("name", ["x.xlsx", "x.json"])
def test_a_file_is_not_written_under_the_name_of_another_format(borderbot, name):
    assert name[1:] in borderbot("export", "-o", name, status=2).stderr
    assert not Path(name).exists()


def test_barring_needs_a_known_name_in_its_own_spelling(engine, borderbot):
    store(engine, arden())
    sheet = borderbot("export", "--decision", "waiting").stdout
    Path("sheet.csv").write_text(edited(sheet, [{"decision": "approve"}]), "utf-8")
    borderbot("import", "sheet.csv", "--as", "გიორგი")
    assert records(engine)[1].reviewer == "გიორგი"
    assert "Did you mean გიორგი?" in borderbot("bar", "გიორგ", status=2).stderr
    assert "Decisions withdrawn: 1." in borderbot("bar", "გიორგი").stdout
    borderbot("bar", "Eve", "--force")
    assert list(json.loads(borderbot("status", "--json").stdout)["barred"]) == ["Eve", "გიორგი"]


def test_coverage_and_status_say_that_the_demo_is_never_written(engine, borderbot):
    store(engine, arden(), wiki="demo")
    assert "1 of the proposals that count as ready cannot be written: it is from" in borderbot("coverage").stderr
    assert "but not to this wiki\n  1  it is from the demo" in borderbot("status").stdout


@pytest.mark.parametrize("command", ["coverage", "export"])
def test_several_regions_mean_the_places_of_all_and_an_unknown_one_is_named(engine, borderbot, command):
    store(engine, [proposal(f"Q{n}0", regions=(Place(f"Q{n}", f"Shire {n}"),)) for n in (3, 4, 5)])
    done = borderbot(command, "--format", "jsonl", "--within", "Q3", "--within", "shire 4", "--within", "Europe")
    assert [f'"Q{n}0"' in done.stdout for n in (3, 4, 5)] == [True, True, False]
    assert re.findall("known to lie in “(.*?)”", done.stderr) == ["Europe"]
