"""What people do to the bot's edits, and the talk page."""

import json

import mwparserfromhell
import pytest

from bot.domain.proposals import State, TaskName
from bot.edits.checks.stop_and_talk_pages import note_messages
from bot.settings import Settings
from bot.store.watch import untold
from bot.util.stopping import Stop
from bot.wiki.api import Wiki
from tests.factories import DOUBT, set_state
from tests.servers.wikibase import faults


def removals(operator):
    return [each for each in operator.records() if each.proposal.task is TaskName.REMOVALS]


@pytest.fixture
def written(operator, border):
    operator.apply()
    return border


def test_with_nothing_changed_nothing_is_downloaded_and_nobody_is_needed(site, written, watch):
    first = watch()
    del site.front.requests[:], site.wikipedia.requests[:]
    second = watch()

    assert (first["edits"], second["edits"], second["watched"], second["needs_a_person"]) == (1, 0, 1, [])
    asked = [each.params for each in site.front.requests + site.wikipedia.requests]
    assert not [each for each in asked if "claims" in each.get("props", "") or "content" in each.get("rvprop", "")]


@pytest.mark.parametrize("noticed_by_apply", [False, True])
def test_a_revert_is_told_once_with_its_author_and_summary(site, operator, written, watch, noticed_by_apply):
    site.set_label(written, "before")
    revision, title = site.bot_edits(written.subject.id)[0]["revid"], site.human.entity(written.subject.id)["title"]
    site.human.write("edit", title=title, undo=revision, summary="It lies south")
    for number in range(3):
        site.set_label(written, f"after {number}")
    if noticed_by_apply:
        operator.apply()

    digest = watch()

    [revert] = digest["reverts"]
    assert (revert["user"], revert["summary"], revert["claim"]) == (site.human.name, "It lies south", written.claim())
    assert (operator.state(written), digest["needs_a_person"]) == (State.REVERTED, ["reverted statements: 1"])
    assert (removals(operator), watch()["needs_a_person"]) == ([], [])


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ("add_qualifier", "the statement's qualifiers changed"),
        ("add_reference", "the statement's references changed"),
        ("deprecate", "the statement's rank changed"),
        ("set_label", None),
    ],
)
def test_a_change_that_leaves_the_direction_is_listed_and_needs_nobody(site, written, watch, change, said):
    getattr(site, change)(written)

    digest = watch()

    assert ([each["detail"] for each in digest["changes"]], digest["needs_a_person"]) == ([said] * bool(said), [])


def test_an_item_that_is_gone_is_listed_once(site, operator, watch):
    (merged,), (deleted,) = operator.store(*site.borders("north")), operator.store(*site.borders("south"))
    operator.apply()
    site.merge_away(merged.subject.id)
    site.administer("delete", deleted.subject.id)

    digest = watch()

    assert sorted(each["page"] for each in digest["changes"]) == sorted([merged.subject.id, deleted.subject.id])
    assert (digest["reverts"], watch()["changes"]) == ([], [])


@pytest.mark.parametrize("steps", ["replace", "add", "remove, and add later"])
def test_the_reference_does_not_go_on_backing_a_persons_direction(site, operator, written, watch, steps):
    site.add_reference(written)
    if steps != "add":
        site.remove_directions(written)
    if steps == "remove, and add later":
        watch()
    site.add_direction(written, "east")
    theirs = site.directions(written)

    assert "wait for review: 1" in watch()["needs_a_person"][-1]
    assert operator.apply().edits == 0
    set_state(operator.engine, *removals(operator), State.APPROVED)
    assert operator.apply().outcomes == {"saved": 1}

    assert (site.directions(written), site.bot_references(written), site.notes(written)) == (theirs, [], ["theirs"])
    digest = watch()
    assert digest["needs_a_person"] + digest["changes"] + digest["reverts"] == []


def test_the_proposal_is_withdrawn_if_the_direction_is_changed_back(site, operator, written, watch):
    site.add_direction(written, "east")
    watch()
    site.remove_directions(written)
    site.add_direction(written, "north")

    assert (watch()["needs_a_person"], [each.state for each in removals(operator)]) == ([], [State.WITHDRAWN])


def test_what_the_operator_undid_is_no_revert(operator, border, watch):
    batch = operator.apply().batch
    watch()
    operator.undo(batch)

    digest = watch()
    assert (digest["watched"], digest["reverts"]) == (0, [])


def test_a_talk_message_stops_unreviewed_edits_until_it_is_acknowledged(site, operator, border, borderbot):
    (approved,) = operator.store(*site.borders("south", doubts=(DOUBT,)))
    operator.review(approved)
    site.write_page(talk := f"User talk:{site.wiki.bot_name}", "Please stop.")

    assert "talk page has a new message" in borderbot("apply", "--write", status=1).stderr
    assert (site.directions(approved), site.directions(border)) == (["south"], [])
    assert "borderbot acknowledge" in borderbot("apply").stderr
    assert "talk page has a new message" in borderbot("export", "--format", "quickstatements").stderr
    assert "New talk messages" in borderbot("watch", status=1).stdout

    site.write_page(talk, "Please stop. I mean it.")  # the operator has not seen this one
    assert f"By {site.human.name}" in borderbot("acknowledge").stdout
    borderbot("apply", "--write", status=1)
    borderbot("acknowledge")
    borderbot("apply", "--write")
    assert site.directions(border) == ["north"]


def test_messages_on_real_mediawiki_leave_out_the_operators_own(operator, wikipedia):
    wiki = Wiki(wikipedia.api_url, Settings(), Stop())
    note_messages(operator.engine, wiki, "Borderbot", Settings())
    wikipedia.put("User talk:Borderbot", "Mine")
    note_messages(operator.engine, wiki, "Borderbot", Settings(review={"name": "127.0.0.1"}))
    with operator.engine.connect() as connection:
        assert untold(connection, wiki.url) == {}

    revision = wikipedia.put("User talk:Borderbot", "Theirs")
    for _ in range(2):
        note_messages(operator.engine, wiki, "Borderbot", Settings())
    with operator.engine.connect() as connection:
        assert [each.revision for each in untold(connection, wiki.url).values()] == [revision - 1, revision]


def test_outside_text_stays_text_in_each_format(site, border, borderbot, tmp_path):
    summary = "{{delete}} [[Q1]] </nowiki> \x1b[31m"
    site.human.write("edit", title=f"User talk:{site.wiki.bot_name}", text="Hello", summary=summary)
    borderbot("watch", "-o", tmp_path / "digest.wiki", status=1)

    page = mwparserfromhell.parse((tmp_path / "digest.wiki").read_text())
    assert (page.filter_templates(), page.filter_wikilinks(), "{{delete}}" in page.strip_code()) == ([], [], True)
    assert "\x1b" not in borderbot("watch", status=1).stdout
    assert json.loads(borderbot("watch", "--format", "json", status=1).stdout)["messages"][0]["summary"] == summary


def test_a_wiki_that_fails_gives_a_digest_that_says_so_and_loses_nothing(site, written, borderbot):
    site.remove_directions(written)
    site.wikipedia.inject(faults.http_error(500), times=None)
    site.front.inject(faults.http_error(500), action="wbgetentities", times=None)
    assert "the round ended early" in borderbot("watch", status=1).stdout

    site.front.clear_faults()
    assert "the direction was removed" in borderbot("watch", status=1).stdout


def test_jobs_are_overdue_only_for_an_approved_bot(written, borderbot):
    soon = {"BORDERBOT_EDITING__OVERDUE_HOURS": "0.00001"}
    assert "backup: never" in borderbot("watch", env=soon).stdout

    borderbot("backup")
    overdue = borderbot("watch", env=soon | {"BORDERBOT_EDITING__BOT_FLAG": "true"}, status=1).stdout
    assert all(f"{job}: not since" in overdue for job in ("run", "apply", "backup"))


def test_the_backup_job_keeps_the_latest(written, borderbot, home):
    (folder := home / "backups").mkdir()
    for name in ("borderbot-20200101-000000.db", "borderbot-20200102-000000.db", "mine.db"):
        (folder / name).touch()

    borderbot("backup", "--keep", 2)

    older, newest, mine = sorted(folder.iterdir())
    assert (older.name, newest.stat().st_size > 0, mine.name) == ("borderbot-20200102-000000.db", True, "mine.db")
