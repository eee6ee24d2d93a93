"""Leases, the shared pace and the record of edits, on SQLite and on MariaDB."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import timedelta

import pytest

from bot.cli.printing.edits import show_status
from bot.domain.edit_outcomes import Protected, Reverted, Saved, Stale, Undone
from bot.domain.edits import Purpose, Stage
from bot.domain.proposals import State
from bot.settings import Settings
from bot.settings.editing import Editing
from bot.store import edits, reviewers
from bot.store.batches import Batch
from bot.store.database import writing
from bot.store.edits import Clearance, Ledger
from bot.store.schema import batches, now
from bot.store.statistics import read_status
from bot.store.write_policy import Policy
from tests.factories import WIKI, proposal, set_state, store
from tests.review.samples import records
from tests.store.steps import edit_of, intend, write


@pytest.fixture
def start(database):
    with ExitStack() as stack:

        def start(wiki=WIKI, **editing):
            batch = Batch(database, wiki, Editing(**{"per_minute": 1e9} | editing))
            return Ledger(stack.enter_context(batch), lambda *_: None)

        yield start


@pytest.fixture
def record(database):
    return store(database, [proposal()])[0]


def fall_silent(database, ledger):
    with writing(database) as connection:
        connection.execute(batches.update().filter_by(id=ledger.batch.id).values(alive_until=now()))


def test_of_many_appliers_one_gets_the_item(start):
    appliers = [start().batch for _ in range(6)]

    with ThreadPoolExecutor(6) as pool:
        assert sum(pool.map(lambda batch: batch.claim("Q1"), appliers)) == 1


def test_a_lease_ends_when_its_holder_moves_on_and_binds_no_other_wiki(start):
    first, second, elsewhere = start().batch, start().batch, start("https://other.example/api.php").batch

    assert [first.claim("Q1"), second.claim("Q1"), elsewhere.claim("Q1")] == [True, False, True]
    assert [first.claim("Q2"), second.claim("Q1")] == [True, True]


def test_a_lease_is_renewed_while_its_holder_lives(start):
    assert start(lease=1).batch.claim("Q1")

    time.sleep(1.3)

    assert not start().batch.claim("Q1")


def test_an_expired_lease_is_taken_over_and_its_holder_can_no_longer_write(database, start, record):
    stalled, other = start(), start()
    stalled.batch.claim("Q1")
    fall_silent(database, stalled)

    assert other.batch.claim("Q1")
    assert stalled.intend(edit_of(stalled, record), [record]) is None


def test_the_pace_holds_across_appliers_and_a_repair_borrows_a_turn(database, start):
    records = store(database, [proposal(f"Q{number}") for number in range(10, 15)])
    ledgers = [start(per_minute=1) for _ in records]

    with ThreadPoolExecutor(5) as pool:
        assert sum(edit is not None for edit in pool.map(intend, ledgers, records)) == 1
    assert 50 < start(per_minute=1).batch.seconds_to_turn() <= 60
    assert intend(ledgers[0], records[0], Purpose.REPAIR)
    assert 110 < ledgers[1].batch.seconds_to_turn() <= 120


def test_nothing_of_an_intent_is_recorded_if_a_proposal_has_changed(database, start):
    kept, rejected = store(database, [proposal(), proposal(target="Q3")])
    ledger = start(per_minute=1)
    set_state(database, rejected, State.REJECTED, "Rita")
    ledger.batch.claim("Q1")

    assert ledger.intend(edit_of(ledger, kept), [kept, rejected]) is None
    assert (ledger.unsettled(), ledger.batch.seconds_to_turn()) == ([], 0)
    assert read_status(database, Policy.of(Settings()), 5).proposals == {"write": 1, "rejected": 1}


def test_an_intent_outlives_its_batch_and_the_status_says_so(database, start, record):
    crashed = start()
    edit = intend(crashed, record)
    fall_silent(database, crashed)

    status = read_status(database, Policy.of(Settings()), 5)

    assert (status.batches[0].state, status.proposals, status.unsettled) == ("crashed", {"writing": 1}, [edit])
    successor = start()
    successor.checked(successor.saved_as(edit, 2**33), {record.id: Saved()})
    status = read_status(database, Policy.of(Settings()), 5)
    assert (status.batches[1].edits, status.batches[1].outcomes, status.unsettled) == (1, {"saved": 1}, [])


def test_an_edit_that_was_not_found_frees_its_proposal_but_is_not_forgotten(start, record):
    ledger = start()
    edit = intend(ledger, record)

    ledger.not_saved(edit, for_sure=False)

    assert (ledger.records(edit)[record.id].state, ledger.unsettled()[0].stage) == (State.OPEN, Stage.NOT_FOUND)


def test_two_appliers_that_settle_the_same_edit_record_it_once(database, start, record):
    first, second = start(), start()
    edit = intend(first, record)

    for ledger in (first, second):
        ledger.checked(ledger.saved_as(edit, 11), {record.id: Saved()})

    (addition,) = edits.not_undone(database, edits.UndoTarget(edit.batch))
    assert (addition.step, addition.record.state, addition.edit.stage) == (edit.steps[0], State.WRITTEN, Stage.DONE)


@pytest.mark.parametrize(("outcome", "state"), [(Protected(), "write"), (Stale(), "stale")])
def test_only_a_final_outcome_settles_a_proposal(database, start, record, outcome, state):
    start().conclude(record, outcome)

    status = read_status(database, Policy.of(Settings()), 5)
    assert (status.proposals, status.batches[0].outcomes) == ({state: 1}, {outcome.name: 1})


def test_a_revert_counts_once_and_an_undo_never(database, start):
    ledger = start()
    for record in store(database, [proposal(f"Q{number}") for number in (10, 11, 12)]):
        write(ledger, record)
    undone, being_undone, reverted = records = [
        each.record for each in edits.not_undone(database, edits.UndoTarget(ledger.batch.id))
    ]
    watched = edits.watched(database, WIKI, 10)
    ledger.conclude(undone, Undone())
    intend(ledger, being_undone, Purpose.UNDO)

    news = [
        edits.record_check(ledger.batch, edit, 12, [record])
        for edit, record in [*zip(watched, records, strict=True)] * 2
    ]

    assert news == [[], [], [reverted], [], [], []]
    assert edits.reverted_edits(database, WIKI, now() - timedelta(hours=1)) == 1
    assert [record.id for record in read_status(database, Policy.of(Settings()), 5).reverts] == [reverted.id]


def test_an_approval_that_is_being_written_does_not_outlive_a_bar(database, start, record):
    set_state(database, record, State.APPROVED, "Eve", correction="south")
    ledger = start()
    edit = intend(ledger, records(database)[0])
    assert (reviewers.bar(database, "Eve", "the operator"), len(reviewers.being_written(database, "Eve"))) == ([], 1)
    ledger.not_saved(edit, for_sure=True)
    assert [(each.state, each.reviewer, each.directions) for each in records(database)] == [("open", None, ("north",))]


def test_status_counts_repairs_apart_and_says_how_many_reverts_it_leaves_out(database, start, capsys):
    first, *others = store(database, [proposal(f"Q{n}") for n in range(10, 23)])
    ledger = start()
    write(ledger, first)
    ledger.saved_as(intend(ledger, first, Purpose.REPAIR), 12)
    for record in others:  # as when the item's history shows that a person removed the direction
        ledger.conclude(record, Reverted())
    show_status(read_status(database, Policy.of(Settings()), 10))
    shown = capsys.readouterr().out
    assert f"{ledger.saved} edit and 1 repair" in shown
    assert (shown.count("Arden, north"), "the latest 10 of 12" in shown) == (10, True)


def test_the_trial_counts_unreviewed_edits_that_may_have_been_saved(database, start):
    ledger = start(trial_edits=2)
    refused, saved, unanswered, late = store(database, [proposal(f"Q{number}") for number in range(10, 14)])
    ledger.not_saved(intend(ledger, refused), for_sure=True)
    write(ledger, saved)
    assert intend(ledger, unanswered)

    assert intend(ledger, late) is None
    assert intend(start(trial_edits=2, bot_flag=True), records(database)[0])


def test_an_undone_proposal_is_reopened_as_it_was_unless_its_reviewer_is_barred(database, start):
    ledger = start()
    with_reviewers = zip(store(database, [proposal(f"Q{n}") for n in (10, 11, 12)]), ("Rita", "Olaf"), strict=False)
    for record, name in with_reviewers:
        set_state(database, record, State.APPROVED, name)
    for record in records(database):
        write(ledger, record)
    assert edits.to_undo(database, WIKI, None, ("Q11",)) == [edits.UndoTarget(ledger.batch.id, ("Q11",))]
    for record in records(database):
        ledger.conclude(record, Undone())
    reviewers.bar(database, "Olaf", "the operator")

    edits.reopen(database, WIKI, ledger.batch.id, ("Q10", "Q11"), "the operator")

    assert [each.state for each in records(database)] == [State.APPROVED, State.OPEN, State.UNDONE]
    assert edits.reopened(database, records(database)) == {1, 2}


def test_what_was_cleared_holds_for_that_statement_only(database, record):
    edits.remember(database, record, Clearance(7))
    edits.remember(database, record, Clearance(9, "a gap"))
    assert edits.cleared(database, [record]) == {record.id: (9, "a gap")}

    assert edits.cleared(database, store(database, [proposal(statement="Q1$anew")])) == {record.id: Clearance()}
