"""Replacing a direction: only as the reviewer saw it, and never at the cost of a later edit."""

import pytest
from msgspec.structs import replace

from bot.domain.compass import Direction
from bot.domain.proposals import State
from bot.domain.tasks import TaskName
from tests.edits.site import deleted_item
from tests.servers.wikibase import faults


@pytest.fixture
def card(site, operator):
    """The wiki says south, and the article north. It has no doubt, so that only its task holds it back."""
    (border,) = site.borders("north")
    site.add_direction(border, "south")
    return operator.store(replace(border, task=TaskName.CORRECTIONS, replaces=(Direction.S,)))[0]


def turn(site, card, direction="west"):
    site.remove_directions(card)
    site.add_direction(card, direction)


def test_no_setting_writes_a_correction_unreviewed(site, operator, card):
    operator.apply(gate={"write": 0}, part_of={"always_review": False}, editing={"bot_flag": True})

    assert site.front.writes == []


def test_a_correction_has_a_batch_of_its_own_and_undo_restores_the_statement(site, operator, card, border):
    before = site.statement(card)
    operator.review(card)

    correcting, adding = operator.apply_all()

    assert (site.directions(card), len(site.bot_references(card)), correcting.edits, adding.edits) == (
        ["north"],
        1,
        1,
        1,
    )
    operator.undo(correcting.batch)
    assert (site.statement(card), site.directions(border)) == (before, ["north"])


@pytest.mark.parametrize("between", [False, True])
@pytest.mark.parametrize(
    ("act", "state"),
    [
        (turn, State.DIFFERS),
        (lambda site, card: turn(site, card, "north"), State.DONE),
        (lambda site, card: site.add_direction(card, "southeast"), State.DIFFERS),
        (lambda site, card: site.remove_directions(card), State.STALE),
        (lambda site, card: site.add_reference(card), State.STALE),
    ],
)
def test_a_statement_that_has_changed_since_the_card_is_left_as_it_is(site, operator, card, act, state, between):
    operator.review(card)
    theirs = []

    def edit():
        act(site, card)
        theirs.append(site.statement(card))

    site.front.inject(faults.before(edit), "wbeditentity") if between else edit()

    operator.apply()

    assert ([site.statement(card)], operator.state(card)) == (theirs, state)


def test_a_direction_that_somebody_replaced_before_is_not_brought_back(site, operator, card):
    turn(site, card, "north")
    turn(site, card, "south")
    operator.review(card)

    assert (operator.apply().outcomes, site.directions(card)) == ({"reverted": 1}, ["south"])


def test_putting_the_old_direction_back_is_a_revert(site, operator, card):
    operator.review(card)
    operator.apply()
    site.add_direction(card, "south")

    operator.apply()

    assert operator.state(card) is State.REVERTED


@pytest.mark.parametrize("between", [False, True])
@pytest.mark.parametrize(
    ("act", "left"),
    [
        (turn, ["west"]),
        (lambda site, card: site.remove_directions(card), []),
        (lambda site, card: site.add_direction(card, "northeast"), ["north", "northeast"]),
        (lambda site, card: site.add_qualifier(card), ["south"]),
    ],
)
def test_undo_puts_the_old_direction_back_only_if_nobody_changed_the_new(site, operator, card, act, left, between):
    operator.review(card)
    batch = operator.apply().batch
    site.front.inject(faults.before(lambda: act(site, card)), "wbeditentity") if between else act(site, card)

    operator.undo(batch)

    assert site.directions(card) == left


def test_undo_restores_the_old_direction_of_a_statement_that_the_wiki_refuses_whole(site, operator, card):
    operator.review(card)
    batch = operator.apply().batch
    deleted_item(site, card)

    assert operator.undo(batch).outcomes == {"undone": 1}
    assert (site.directions(card), site.bot_references(card)) == (["south"], [])


@pytest.mark.parametrize(("act", "left"), [(lambda *_: None, ["north"]), (turn, ["west"])])
def test_a_reopened_correction_is_written_again_unless_somebody_has_stepped_in(site, operator, card, act, left):
    operator.review(card)
    operator.undo(batch := operator.apply().batch)
    act(site, card)
    operator.reopen(batch)

    operator.apply()

    assert site.directions(card) == left
