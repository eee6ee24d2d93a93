"""Each format is read back with a parser that knows nothing of how it was written."""

import csv
import io
import json
import re
from datetime import timedelta
from pathlib import Path

import msgspec
import mwparserfromhell
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from msgspec.structs import replace

from bot.domain.compass import POINTS, Direction
from bot.domain.evidence import ApprovedBack, Quote, Stance, StatementBack
from bot.domain.proposals import Reason
from bot.domain.statement_json import snak
from bot.exchange import csv_and_json, export, wikitext
from bot.review.card_data import card_of
from bot.review.card_html import full_card
from bot.store import queue
from bot.store.database import writing
from bot.store.decisions import Reviewer, Seen
from bot.store.queue import Filter, Queue
from bot.store.schema import now, runs
from bot.store.write_policy import Policy
from tests.edits.site import claim
from tests.factories import DOUBT, WIKI, mapped_pair, proposal, store
from tests.review.samples import MARKUP, hostile, parse, suburb, text_of, waiting

EARTH = "http://www.wikidata.org/entity/Q2"


def decide(engine, verb, record, *arguments):
    with writing(engine) as connection:
        getattr(Reviewer(connection, "Ada", POINTS), verb)(Seen.of(record), *arguments)


@pytest.fixture
def quickstatements(borderbot):
    """The commands, split into fields, and what was said on the side."""

    def export(*options):
        done = borderbot("export", "--format", "quickstatements", "--offline", *options)
        return [line.split("\t") for line in done.stdout.splitlines()], done.stderr

    return export


def test_quickstatements_hold_what_is_approved_or_passes_the_gate(engine, quickstatements):
    store(engine, [proposal(directions=("north", "east"), names=('A|"B"\tC', "D")), *waiting(3)])
    _, corrected, rejected, _, part = store(engine, [suburb()])
    decide(engine, "approve", corrected, [Direction.W])
    decide(engine, "reject", rejected)
    decide(engine, "approve", part)
    retrieved = f"S813 +{now():%Y-%m-%d}T00:00:00Z/11"
    assert [" ".join(fields) for fields in quickstatements()[0]] == [
        "Q1 P47 Q2 P654 Q659 P654 Q684 S143 Q328 "
        f'S4656 "https://en.wikipedia.org/w/index.php?title=A%7C%22B%22%09C&oldid=1" {retrieved}',
        "Q10 P47 Q11 P654 Q679",
        f'Q9 P131 Q8 S143 Q48183 S4656 "https://de.wikipedia.org/w/index.php?title=Weilerbach&oldid=77" {retrieved}',
    ]
    commands, said = quickstatements("--decision", "rejected", "--decision", "review")
    assert (commands, said.count("left out Q")) == ([], 2)


def test_a_neighbour_listed_twice_is_left_out_and_named(engine, quickstatements):
    former = proposal(statement="Q1$former", directions=(), skipped=Reason("the border has ended"))
    store(engine, [proposal(), former, proposal(target="Q3")])
    commands, said = quickstatements()
    assert [fields[:3] for fields in commands] == [["Q1", "P47", "Q3"]]
    assert "left out Q1 Q2 (Brill lies north of Arden): the item has 2 statements with that value" in said


def test_quickstatements_do_not_bring_back_a_border_or_add_a_second_direction(engine, quickstatements):
    for record in store(engine, [proposal(doubts=(DOUBT,)), proposal(target="Q3", doubts=(DOUBT,))]):
        decide(engine, "approve", record)
    store(engine, [proposal(target="Q3", skipped=Reason("has a direction"))])
    commands, said = quickstatements()
    assert commands == []
    assert "has changed since it was proposed" in said
    assert "skipped it (has a direction)" in said


def test_quickstatements_leave_out_an_approval_once_the_article_says_otherwise(engine, quickstatements):
    decide(engine, "approve", store(engine, waiting(1, directions=("east",)))[0])
    store(engine, waiting(1, directions=("west",)))
    commands, said = quickstatements()
    assert (commands, "it now gives “Brill 1 lies west of Arden 1”" in said) == ([], True)


@pytest.mark.parametrize("now_read", [{"directions": ("west",)}, {"directions": (), "skipped": Reason("no article")}])
def test_quickstatements_do_not_cite_a_changed_article_for_a_direction_that_was_kept(engine, quickstatements, now_read):
    decide(engine, "approve", store(engine, [proposal(directions=("north", "east"))])[0], [Direction.E])
    store(engine, [proposal(**now_read)])
    commands, said = quickstatements()
    assert (commands, "left out Q1 Q2" in said) == ([], True)


def test_quickstatements_cite_the_neighbours_statement_only_once_it_has_the_direction(engine, quickstatements):
    def following(kind):
        return mapped_pair(evidence=(kind("", (Direction.E,), stance=Stance.SOURCE),))[:1]

    decide(engine, "approve", store(engine, following(ApprovedBack))[0])
    assert quickstatements()[0] == []
    store(engine, following(StatementBack))
    assert quickstatements()[0] == [["Q1", "P47", "Q2", "P654", "Q684", "S3452", "Q2"]]


def test_quickstatements_leave_out_what_was_accepted_unseen_once_its_other_side_is_rejected(engine, quickstatements):
    ours, theirs = store(engine, mapped_pair())
    with writing(engine) as connection:
        Reviewer(connection, "Bob", POINTS).approve(Seen.of(ours), by_sample=True)
    decide(engine, "reject", theirs)
    commands, said = quickstatements()
    assert (commands, "the same border on the neighbour's item" in said) == ([], True)


def test_quickstatements_need_a_recent_reading(engine, quickstatements):
    store(engine, [proposal()])
    with writing(engine) as connection:
        connection.execute(runs.update().values(started=now() - timedelta(days=3)))
    commands, said = quickstatements()
    assert (commands, "run again first" in said) == ([], True)


def test_quickstatements_leave_out_other_wikis_and_unknown_points(engine, quickstatements):
    for subject, wiki in (("Q10", "demo"), ("Q20", ""), ("Q30", "https://test.example.org/w/api.php")):
        store(engine, [proposal(subject)], wiki=wiki)
    store(engine, [proposal(directions=("north-northeast",))])
    commands, said = quickstatements()
    assert commands == []
    assert all(cause in said for cause in ("the demo", "--trust-snapshot", "another wiki", "north-northeast"))
    assert [fields[0] for fields in quickstatements("--trust-snapshot")[0]] == ["Q20"]


def test_json_lines_and_the_filters(engine, borderbot):
    store(engine, [hostile(MARKUP + "\u2028\x85"), proposal("Q5")])
    store(engine, [suburb()])

    def exported(*options):
        return list(map(json.loads, borderbot("export", "--format", "jsonl", *options).stdout.splitlines()))

    first, *others = exported()
    assert (first["subject"]["label"], first["directions"], len(others)) == (MARKUP + "\u2028\x85", ["north"], 2)
    assert [line["subject"]["id"] for line in exported("--run", 1, "--decision", "write")] == ["Q5"]
    assert [line["claim"] for line in exported("--task", "part-of")] == ["Weilerbach belongs to Obertal"]
    for option in (("--run", 9), ("--task", "x"), ("--decision", "x")):
        borderbot("export", *option, status=2)


def test_the_csv_holds_text_and_no_formula(engine, borderbot):
    store(engine, [hostile('=HYPERLINK("x"),\n東京')])
    borderbot("export", "-o", "out.csv")
    [row] = csv.DictReader(io.StringIO(Path("out.csv").read_bytes().decode("utf-8-sig")))
    assert row["sentence"] == row["subject_label"] == '\'=HYPERLINK("x"),\n東京'
    assert (row["subject"], row["directions"], row["status"], row["decision"]) == ("Q1", "north", "review", "")


@given(st.text('=+-@;,"\t\r\n a'))
@example("a;=1+1")
def test_no_cell_starts_a_formula_whichever_delimiter_a_spreadsheet_takes(text):
    for delimiter in ",;\t":
        for row in csv.reader(io.StringIO(csv_and_json.csv_line(["key", text]), newline=""), delimiter=delimiter):
            assert not [cell for cell in row if cell.lstrip().startswith(tuple("=+-@"))]


def test_the_wikitable(engine, borderbot):
    store(engine, [hostile(), proposal("Q5")])
    code = mwparserfromhell.parse(borderbot("export", "--format", "wikitable").stdout)
    assert not code.filter_templates() + code.filter_wikilinks()
    rows = [
        row.contents.filter_tags(matches=lambda tag: tag.tag == "td") for row in code.ifilter_tags() if row.tag == "tr"
    ]
    assert [len(cells) for cells in rows] == [6, 6]
    assert [cell.contents.strip_code().strip() for cell in rows[1]] == [
        *("Brill lies north of Arden", "ready", "99.9%", ""),
        "Arden borders Brill to the north. (en: Arden)",
        "agrees: By their coordinates, Brill lies north of Arden (0°).",
    ]


@given(st.lists(st.sampled_from([*"[]{}|<>&'=\n*~ a", "</nowiki>", "<!--", "http://a.b", "__TOC__"])).map("".join))
def test_outside_text_is_one_inert_piece_of_wikitext(outside):
    nodes = mwparserfromhell.parse(wikitext.text(outside)).nodes
    assert [node.tag for node in nodes] == ["nowiki"] * bool(outside)
    assert "".join(text_of(parse(str(node.contents))) for node in nodes) == " ".join(outside.split())


def test_the_html_page_has_maps_and_needs_nothing_else(engine, borderbot):
    store(engine, [hostile()])
    store(engine, [suburb()])
    borderbot("export", "-o", "out.html")
    page = parse(Path("out.html").read_text("utf-8"))
    assert [text_of(claim) for claim in page.iter("h2")] == [
        f"{MARKUP} (Q2) lies north of {MARKUP} (Q1)",
        "Weilerbach belongs to Obertal",
    ]
    assert len(page.findall(".//{*}svg")) == 2
    assert not [each for each in page.iter() if each.tag in ("script", "link", "form") or "src" in each.attrib]


def test_an_export_does_not_replace_a_file_unasked(engine, borderbot):
    Path("mine.csv").write_text("an evening's work")
    assert "--force" in borderbot("export", "-o", "mine.csv", status=2).stderr
    assert Path("mine.csv").read_text() == "an evening's work"
    borderbot("export", "-o", "mine.csv", "--force")
    assert [path.name for path in Path().iterdir()] == ["mine.csv"]
    assert "claim" in Path("mine.csv").read_text()


def test_quickstatements_after_a_real_run_leave_out_a_neighbour_that_is_listed_twice(
    settings, borderbot, quickstatements, tmp_path
):
    """Arden has a former and a current border with Brill, and one border with Corve."""

    def place(item, label, latitude, *borders):
        position = {
            "mainsnak": snak("P625", "globecoordinate", {"latitude": latitude, "longitude": 10, "globe": EARTH})
        }
        statements = [claim("P47", target, id=f"{item}${n}", rank=rank) for n, (target, rank) in enumerate(borders)]
        return {
            "id": item,
            "labels": {"en": {"language": "en", "value": label}},
            "sitelinks": {"enwiki": {"site": "enwiki", "title": label}},
            "claims": {"P47": statements, "P625": [position | {"id": f"{item}$at", "rank": "normal"}]},
        }

    arden = place("Q1", "Arden", 50, ("Q2", "normal"), ("Q2", "deprecated"), ("Q3", "normal"))
    text = "Arden is a country. It is bordered by Brill to the north and Corve to the south."
    files = {
        "snapshot.json": [{"wiki": WIKI}],
        "entities.jsonl": [arden, place("Q2", "Brill", 51), place("Q3", "Corve", 49)],
        "pages.jsonl": [{"site": "enwiki", "title": "Arden", "wikibase_item": "Q1", "revid": 1, "text": text}],
    }
    for name, lines in files.items():
        (tmp_path / name).write_text("\n".join(map(json.dumps, lines)))
    borderbot("run", "--snapshot", tmp_path)
    assert quickstatements()[0] == []
    commands, said = quickstatements("--trust-snapshot")
    assert [fields[:5] for fields in commands] == [["Q1", "P47", "Q3", "P654", "Q667"]]
    assert "left out Q1 Q2 (Brill lies north of Arden): the item has 2 statements" in said


def test_an_export_has_the_outlines_that_the_page_has(engine, settings, borderbot):
    ring = ((9.5, 49.5), (10.5, 49.5), (10.25, 50.5))
    stored = store(engine, [replace(each, subject=replace(each.subject, outline=(ring,))) for each in waiting(5)])
    cards = [card_of(record, settings) for record in stored]
    assert borderbot("export", "--format", "jsonl").stdout.splitlines() == [
        msgspec.json.encode(card).decode() for card in cards
    ]
    page = borderbot("export", "--format", "html").stdout
    assert "".join(map(full_card, cards)) in page
    assert page.count("<polygon") == 5


@pytest.mark.parametrize("form", export.LAYOUTS)
def test_an_export_that_is_shared_among_processes_is_the_same_file(engine, settings, monkeypatch, form):
    store(engine, waiting(30))

    def made():
        with engine.connect() as connection:
            _head, *rest = export.export(Queue(connection, Policy.of(settings)), Filter(), settings, form)[1]
            return b"".join(rest)

    alone = made()
    monkeypatch.setattr(export, "SHARED_FROM", 0)
    monkeypatch.setattr(queue, "AT_ONCE", 2)
    assert made() == alone
    assert b"Brill 30" in alone


def test_every_account_is_exported_with_its_language_and_both_places(engine, borderbot):
    french = Quote(
        "frwiki", "Brille", 9, "Au sud : Arden.", side="neighbour", directions=(Direction.N,), stance=Stance.AGREES
    )
    store(engine, [proposal(evidence=(*proposal().evidence, french))])
    for form in export.LAYOUTS:
        text = borderbot("export", "--format", form).stdout
        assert re.search("French article “Brille”[^.]*(Arden[^.]*Brill|Brill[^.]*Arden)", text), form
        assert french.sentence in text, form
