"""Statements with old faults, which the wiki refuses when they are sent whole, and text that it normalises."""

import json
import unicodedata

import pytest

from bot.domain.proposals import State
from bot.domain.statement_json import snak
from bot.store.edits import unsettled
from tests.edits.site import POINTS, cite, deleted_item
from tests.servers.wikibase import faults


def deleted_property(site, border):
    cite(site, border, snak(gone := site.wiki.new_property("string"), "string", "theirs"))
    site.administer("delete", gone)
    return gone


def padded_string(site, border):
    site.needs_the_stand_in()
    site.add_reference(border, "page 4")
    stored = json.dumps(site.wiki.stand_in.entity(border.subject.id))
    site.wiki.stand_in.save(border.subject.id, json.loads(stored.replace("page 4", "page 4 ")))
    return "page 4 "


def refuse(site, border, reason):
    """A fault that only the wiki can see."""
    refusal = faults.api_error("modification-failed", reason)
    site.front.inject(refusal, "wbeditentity", None, when=lambda sent: border.statement in sent.params["data"])


@pytest.fixture
def nine(site, operator):
    return operator.store(*site.borders(*POINTS, "north"))


def test_two_statements_with_old_faults_are_named_and_the_other_seven_saved_in_one_edit(site, operator, nine):
    faulty = padded_string(site, nine[2]), deleted_property(site, nine[6])

    result = operator.apply()

    assert (result.outcomes, len(site.front.writes)) == ({"saved": 7, "invalid": 2}, 1)
    assert [n for n, each in enumerate(nine) if not site.directions(each)] == [2, 6]
    assert all(fault in report for fault, report in zip(faulty, operator.reports, strict=False))


def test_statements_that_the_wiki_refuses_without_naming_them_are_found_each_with_its_own_error(site, operator, nine):
    refuse(site, nine[2], "no-such-media")
    refuse(site, nine[6], "bad-url")

    assert operator.apply().outcomes == {"saved": 7, "invalid": 2}

    assert [n for n, each in enumerate(nine) if not site.directions(each)] == [2, 6]
    first, second = (each for each in operator.reports if each.startswith("invalid"))
    assert ("no-such-media" in first, "bad-url" in second) == (True, True)
    site.front.requests.clear()
    assert (operator.apply().outcomes, len(site.front.writes)) == ({"invalid": 2}, 2)


@pytest.mark.parametrize("spoil", [deleted_property, lambda site, border: refuse(site, border, "bad-url")])
def test_a_refused_statement_fails_the_command_once_and_not_every_hour(site, operator, spoil):
    spoilt, _ = operator.store(*site.borders("north", "south"))
    spoil(site, spoilt)

    first, second = operator.apply(), operator.apply()

    assert (first.outcomes, second.outcomes) == ({"saved": 1, "invalid": 1}, {"invalid": 1})
    assert ([spoilt.subject.id in each for each in first.problems], second.problems) == ([True], [])


def test_the_search_for_a_refused_statement_keeps_to_the_limit_of_edits(site, operator, nine):
    refuse(site, nine[4], "bad-url")

    assert (operator.apply(max_edits=1).edits, len(site.bot_edits(nine[0].subject.id))) == (1, 1)


def test_undo_takes_back_all_nine_whatever_has_gone_wrong_with_their_references(site, operator, nine):
    batch = operator.apply().batch
    for spoil, border in zip((deleted_item, padded_string, deleted_property), nine[::3], strict=True):
        spoil(site, border)

    result = operator.undo(batch)

    assert (result.outcomes, result.problems) == ({"undone": 9}, [])
    assert not any(site.directions(each) or site.bot_references(each) for each in nine)
    assert [len(site.statement(each).get("references", [])) for each in nine] == [1, 0, 0] * 3


@pytest.mark.parametrize("action", ["wbremovereferences", "wbremovequalifiers"])
@pytest.mark.parametrize("trouble", ["another editor", "lost reply", "lost request"])
def test_an_undo_by_hash_harms_nobody_and_is_made_once(site, operator, border, action, trouble):
    batch = operator.apply().batch
    deleted_item(site, border)
    troubles = {"lost reply": faults.lost_reply, "lost request": faults.lost_request}
    site.front.inject(troubles.get(trouble, faults.before(lambda: site.add_qualifier(border))), action)

    assert operator.undo(batch).outcomes == {"undone": 1}

    assert (site.directions(border), site.bot_references(border)) == ([], [])
    assert site.notes(border) == ["theirs"] * (trouble == "another editor")
    assert len(site.bot_edits(border.subject.id)) == 3


def test_an_undo_that_was_left_half_done_is_no_revert_and_is_finished_by_the_next(site, operator, border):
    batch = operator.apply().batch
    deleted_item(site, border)
    site.front.inject(faults.api_error("internal_api_error_Exception"), "wbremovequalifiers")

    assert operator.undo(batch).outcomes == {"failed": 1}
    operator.apply()

    assert operator.state(border) is State.WRITTEN
    assert (operator.undo(batch).outcomes, site.directions(border)) == ({"undone": 1}, [])


def test_text_that_is_stored_in_another_normal_form_is_no_clash(site, operator, border):
    site.add_reference(border, unicodedata.normalize("NFD", "Zürich"))
    site.front.inject(faults.before(lambda: site.set_label(border)), "wbeditentity")

    result = operator.apply()

    assert (result.outcomes, result.problems, len(site.front.writes)) == ({"saved": 1}, [], 1)
    assert unsettled(operator.engine, operator.wiki) == []


def test_a_repair_in_which_the_wiki_sees_no_change_is_done(site, operator, border):
    site.front.inject(faults.before(lambda: site.add_qualifier(border)), "wbeditentity")
    unchanged = faults.Reply.of({"entity": {"lastrevid": 1, "nochange": ""}, "success": 1})
    site.front.inject(
        lambda _: unchanged, "wbeditentity", None, when=lambda sent: "Reconcile" in sent.params["summary"]
    )

    assert (operator.apply().problems, len(site.front.writes)) == ([], 2)
    assert unsettled(operator.engine, operator.wiki) == []
