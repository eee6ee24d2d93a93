"""An objection or a correction is a person's "no" as much as a rejection is."""

import pytest

from bot.domain.compass import Direction
from bot.domain.edit_outcomes import Undone
from bot.domain.write_thresholds import MIRROR_VETOED
from bot.settings import Settings
from bot.settings.editing import Editing
from bot.store.batches import Batch
from bot.store.edits import Ledger, reopen
from bot.store.write_policy import Policy
from tests.factories import DOUBT, WIKI, proposal, store
from tests.review.samples import records, states
from tests.store.steps import act, dispute, intend, verdict, write


def correct(engine):
    return act(engine, "Bob", "approve", store(engine, [proposal()])[0], [Direction.W])


@pytest.mark.parametrize("gainsay", [dispute, correct])
def test_it_holds_back_the_mirror_and_follows_a_merge_until_it_is_taken_back(database, gainsay):
    gainsay(database)
    mirror = proposal("Q2", "Q1", ["south"], names=("Brill", "Arden"))
    merged = proposal("Q1", "Q9", statement="Q1$to-Q2")

    assert (verdict(database, mirror), verdict(database, merged)[0]) == (("review", MIRROR_VETOED), "skip")

    act(database, "Bob", "take_back", records(database)[0])
    assert verdict(database, mirror)[0] == verdict(database, merged)[0] == "write"


@pytest.fixture
def ledger(database):
    with Batch(database, WIKI, Editing(per_minute=1e9)) as batch:
        yield Ledger(batch, lambda *_: None)


def undo_and_reopen(engine, ledger):
    ledger.conclude(records(engine)[0], Undone())
    policy = Policy.of(Settings(wikis={"wikibase": WIKI}))
    reopen(engine, WIKI, None, ("Q1",), "the operator")
    return policy.status(records(engine)[0])


@pytest.mark.parametrize(("approved", "state"), [(True, "disputed"), (False, "rejected")])
def test_an_objection_to_an_edit_under_way_holds_if_that_is_not_saved(database, ledger, approved, state):
    [record] = store(database, [proposal()])
    edit = intend(ledger, act(database, "Ada", "approve", record) if approved else record)
    act(database, "Bob", "reject", record)

    ledger.not_saved(edit, for_sure=True)

    assert states(database) == [state]
    act(database, "Bob", "take_back", records(database)[0])
    ledger.not_saved(intend(ledger, records(database)[0]), for_sure=True)
    assert states(database) == ["approved" if approved else "open"]


def test_an_objection_after_the_edit_holds_once_that_is_undone_and_reopened(database, ledger):
    [record] = store(database, [proposal()])
    write(ledger, act(database, "Ada", "approve", record))
    act(database, "Bob", "reject", record)

    assert undo_and_reopen(database, ledger) == "disputed"


def test_what_is_reopened_has_the_doubts_of_the_last_run(database, ledger):
    write(ledger, store(database, [proposal()])[0])
    store(database, [proposal(doubts=(DOUBT,))])

    assert undo_and_reopen(database, ledger) == "review"
