"""The age rule, on real MediaWiki: a run and a snapshot propose to write only what has stood for a week."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from bot.borders.task import Borders
from bot.domain.places import Unavailable
from bot.domain.write_thresholds import TOO_NEW, decide
from bot.scope.options import Scope
from bot.settings import Settings
from bot.sources.snapshot import Snapshot
from bot.sources.snapshot_saving import RecordingSource
from bot.util.stopping import Stop
from tests.snapshots import kelmar, read_lines, write_lines
from tests.sources.world import entity, name_of, square

RIGHT = "'''Arden''' is a country. It borders [[Brill]] to the north."
VANDALISED = RIGHT.replace("north", "northeast")
UNSTATED = "'''Arden''' is a country."
MORE = "\n\n== History ==\nIt is old."


@pytest.fixture
def arden(live):
    live.add(entity("Q1", "Arden", P625=(10, 50), P47="Q2"), entity("Q2", "Brill", P625=(10.2, 51)))
    return live.wikipedia


@pytest.fixture
def propose(checker):
    def propose(source, subjects=("Q1",)):
        task = Borders(Settings(), checker=checker)
        dossiers = task.gather(source, [*source.items(subjects).values()])
        return [proposal for proposals in task.propose([*dossiers.values()]) for proposal in proposals]

    return propose


def outcome(proposal):
    decision, reason = decide(proposal, Settings().gate)
    return "too new" if reason.kind == TOO_NEW else decision


def looks_back(wiki):
    return [each for each in wiki.requests if {"rvstart", "revids"} & each["params"].keys()]


@pytest.mark.parametrize(
    ("history", "expected", "cited", "requests"),
    [
        ({8: RIGHT}, "write", 8, 0),
        ({6: RIGHT}, "too new", 6, 0),
        ({90: RIGHT, 0: VANDALISED}, "too new", 0, 1),
        ({90: UNSTATED, 6: RIGHT, 0: RIGHT + MORE}, "too new", 0, 1),
        ({90: UNSTATED, 8: RIGHT, 3: RIGHT + MORE, 0: RIGHT + MORE * 2}, "write", 8, 1),
        ({90: RIGHT.replace("borders", "formerly bordered"), 0: RIGHT}, "too new", 0, 1),
        ({90: RIGHT, 0: UNSTATED}, "skip", None, 0),
    ],
)
def test_a_passage_must_be_in_the_revision_of_a_week_ago(
    arden, open_source, propose, history, expected, cited, requests
):
    revisions = {days: arden.put("Arden", text, "Q1", days_ago=days) for days, text in history.items()}

    [proposal] = propose(open_source())

    assert outcome(proposal) == expected
    assert [quote.revision for quote in proposal.quotes] == ([] if cited is None else [revisions[cited]])
    assert len(looks_back(arden)) == requests


@pytest.mark.parametrize(("latest", "expected"), [(VANDALISED, "too new"), (RIGHT + MORE, "write")])
def test_a_revision_that_was_reverted_has_not_stood(arden, open_source, propose, latest, expected):
    arden.put("Arden", RIGHT, "Q1")
    arden.undo("Arden", arden.put("Arden", VANDALISED, days_ago=8), days_ago=6)
    arden.put("Arden", latest, days_ago=0)

    assert [*map(outcome, propose(open_source()))] == [expected]


def test_a_later_run_finds_that_the_passage_has_stood(arden, next_run, propose):
    arden.put("Arden", RIGHT, "Q1", days_ago=5)
    arden.put("Arden", RIGHT + MORE, days_ago=0)
    assert [*map(outcome, propose(next_run()))] == ["too new"]

    arden.let_days_pass(3)
    assert [*map(outcome, propose(next_run()))] == ["write"]


def test_with_an_age_of_zero_nothing_waits(arden, open_source, propose, monkeypatch):
    monkeypatch.setenv("BORDERBOT_GATE__MIN_AGE_DAYS", "0")
    arden.put("Arden", UNSTATED, "Q1")
    arden.put("Arden", RIGHT, days_ago=0)

    assert ([*map(outcome, propose(open_source()))], looks_back(arden)) == (["write"], [])


def test_a_young_article_that_only_agrees_holds_nothing_up_and_costs_no_request(arden, live, open_source, propose):
    live.add(entity("Q2", "Brill", P625=(10.2, 51), P47="Q1"))
    arden.put("Arden", RIGHT, "Q1")
    arden.put("Brill", "'''Brill''' is a country.", "Q2")
    arden.put("Brill", "'''Brill''' is a country. It borders [[Arden]] to the south.", days_ago=0)

    assert ([*map(outcome, propose(open_source()))], looks_back(arden)) == (["write"], [])


def test_pages_that_are_seldom_edited_share_their_requests(live, open_source):
    titles = [name_of(x, 0) for x in range(5)]
    settled = [live.wikipedia.put(title, title) for title in titles]
    for title, edits in zip(titles, (1, 1, 2, 2, 5), strict=True):
        for number in range(edits):
            live.wikipedia.put(title, f"Edit {number}", days_ago=0)

    found = open_source().settled("enwiki", [*titles, "No such page"])

    assert [found[title].revision for title in titles] == settled
    assert isinstance(found["No such page"], Unavailable)
    assert len(looks_back(live.wikipedia)) == 3


def test_a_shape_is_taken_as_it_stood_and_a_new_one_is_not_used(live, next_run):
    live.add(entity("Q1", P3896="Data:Moved.map"), entity("Q2", P3896="Data:New.map"))
    live.commons.put_shape("Data:Moved.map", square(10, 50))
    live.commons.put_shape("Data:Moved.map", square(20, 50), days_ago=0)
    live.commons.put_shape("Data:New.map", square(10, 51), days_ago=0)

    def corners():
        source = next_run()
        shapes = source.shapes(source.items(["Q1", "Q2"]).values()).values()
        return [each.detail if isinstance(each, Unavailable) else each["coordinates"][0][0][0] for each in shapes]

    assert corners() == [[9.5, 49.5], "Data:New.map: it has not stood for 7 days"]
    live.commons.let_days_pass(8)
    assert corners() == [[19.5, 49.5], [9.5, 50.5]]


@pytest.mark.parametrize(("latest", "expected"), [(VANDALISED, "too new"), (RIGHT + MORE, "write")])
def test_a_snapshot_saves_what_the_rule_needs(arden, propose, tmp_path, latest, expected):
    arden.put("Arden", RIGHT, "Q1")
    arden.put("Arden", latest, days_ago=0)
    recording = RecordingSource(Settings(), Scope(), Stop())
    [read_live] = propose(recording)
    recording.save(tmp_path / "saved")

    assert propose(Snapshot(tmp_path / "saved", Settings())) == [read_live]
    assert outcome(read_live) == expected


@pytest.mark.parametrize(
    ("edited", "saved", "expected"), [(None, 0, "write"), (8, None, "write"), (6, None, "too new"), (30, 29, "too new")]
)
def test_a_revision_gains_no_age_in_a_snapshot(propose, tmp_path, edited, saved, expected):
    def ago(name, days):
        return {} if days is None else {name: f"{datetime.now(UTC) - timedelta(days=days):%Y-%m-%dT%H:%M:%SZ}"}

    folder = kelmar(tmp_path / "kelmar")
    write_lines(
        folder / "pages.jsonl", [page | ago("timestamp", edited) for page in read_lines(folder / "pages.jsonl")]
    )
    (folder / "snapshot.json").write_text(json.dumps(ago("saved", saved)))

    assert {*map(outcome, propose(Snapshot(folder, Settings())))} == {expected}
