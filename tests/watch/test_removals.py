"""An approved removal is written only while its reason holds, and only of what is still the bot's own."""

import pytest

from bot.domain.error_rates import Judgement
from bot.domain.proposals import State, TaskName
from bot.edits.checks.lost_sources import NO_LONGER_SAID
from bot.settings import Settings
from bot.store import spot_checks
from bot.store.database import writing
from bot.store.write_policy import Policy
from tests.factories import set_state


def removals(operator):
    return [each for each in operator.records() if each.proposal.task is TaskName.REMOVALS]


def publish(site, border, text):
    site.publish(border.quotes[0].title, border.subject.id, text)


@pytest.fixture
def batch(site, operator, border, watch):
    """The border is written, its passage is gone, and its removal is approved."""
    written = operator.apply().batch
    publish(site, border, "Arden is a town.")
    watch()
    set_state(operator.engine, *removals(operator), State.APPROVED)
    return written


def test_it_is_written_whatever_else_was_edited(site, operator, border, batch):
    site.add_qualifier(border)
    publish(site, border, "Arden is an old town.")
    assert (operator.apply().outcomes, site.directions(border), site.notes(border)) == ({"saved": 1}, [], ["theirs"])


def test_it_is_written_if_somebody_has_only_removed_the_reference(site, operator, border, batch):
    [reference] = site.bot_references(border)
    site.human.write("wbremovereferences", statement=border.statement, references=reference["hash"])
    site.set_label(border)
    assert (operator.apply().outcomes, site.directions(border)) == ({"saved": 1}, [])


@pytest.mark.parametrize("watched", [False, True])
def test_it_is_stale_once_the_passage_is_back_and_waits_again_if_that_goes(
    site, operator, border, batch, watch, watched
):
    publish(site, border, border.quotes[0].sentence)
    if watched:
        watch()
    assert (operator.apply().outcomes, site.directions(border)) == ({"stale": 1}, ["north"])

    if watched:
        watch()
    publish(site, border, "Arden is a town.")
    watch()
    assert [each.state for each in removals(operator)] == [State.OPEN]


@pytest.mark.parametrize("removed_by", ["a person", "undo"])
def test_a_direction_that_a_person_put_back_stays(site, operator, border, batch, removed_by):
    operator.undo(batch) if removed_by == "undo" else site.remove_directions(border)
    site.add_direction(border, "north")
    assert (operator.apply().outcomes, site.directions(border)) == ({"stale": 1}, ["north"])


def test_a_hidden_revision_leaves_it_to_the_operator(site, operator, border, batch):
    site.remove_directions(border)
    bare = site.human.entity(border.subject.id)
    site.add_direction(border, "north")
    site.admin.write("revisiondelete", type="revision", target=bare["title"], ids=bare["lastrevid"], hide="content")
    assert (operator.apply().outcomes, site.directions(border)) == ({"stale": 1}, ["north"])


def test_a_reference_that_a_person_put_back_stays(site, operator, border, watch):
    operator.apply()
    site.add_direction(border, "east")
    watch()
    set_state(operator.engine, *removals(operator), State.APPROVED)
    [reference] = site.bot_references(border)
    site.human.write("wbremovereferences", statement=border.statement, references=reference["hash"])
    site.human.write("wbsetreference", statement=border.statement, snaks=reference["snaks"])
    assert (operator.apply().outcomes, site.bot_references(border)) == ({"stale": 1}, [reference])


@pytest.fixture
def judge(operator, border):
    """The border was written and judged wrong, its removal was approved, and then the verdict was changed."""

    def give(verdict):
        with writing(operator.engine) as connection:
            spot_checks.judge(connection, spot_checks.find_drawn(connection, 1), verdict, "Ada")
        spot_checks.propose_removals(operator.engine, policy)

    operator.apply()
    spot_checks.draw(operator.engine, policy := Policy.of(Settings()), 1, None, None)
    give(Judgement.WRONG)
    set_state(operator.engine, *removals(operator), State.APPROVED, "Bo")
    give(Judgement.RIGHT)
    return give


def test_it_is_stale_once_the_spot_checks_verdict_is_changed(site, operator, border, judge):
    assert (operator.apply().outcomes, site.directions(border)) == ({"stale": 1}, ["north"])

    judge(Judgement.WRONG)
    assert [each.state for each in removals(operator)] == [State.OPEN]


def test_it_waits_again_if_another_reason_has_come_in_place_of_the_approved_one(site, operator, border, judge, watch):
    publish(site, border, "Arden is a town.")
    watch()
    assert operator.apply().edits == 0
    [removal] = removals(operator)
    assert (removal.state, removal.proposal.doubts[0].kind) == (State.OPEN, NO_LONGER_SAID.kind)


def test_a_disputed_one_needs_a_person(operator, batch, watch):
    set_state(operator.engine, *removals(operator), State.REJECTED, "Cy")
    assert ([each.state for each in removals(operator)], len(watch()["needs_a_person"])) == ([State.DISPUTED], 1)


def test_one_that_waits_is_withdrawn_by_an_undo(site, operator, border, watch):
    written = operator.apply().batch
    publish(site, border, "Arden is a town.")
    watch()
    operator.undo(written)
    assert (watch()["needs_a_person"], [each.state for each in removals(operator)]) == ([], [State.WITHDRAWN])
