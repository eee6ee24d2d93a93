"""One write policy: every part of the product gives the same answer, and the reason."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.domain.proposals import READER, State, TaskName
from bot.domain.write_thresholds import LOW_CONFIDENCE, MIRROR_VETOED, decide
from bot.review.card_data import card_of
from bot.settings import Gate, Model, Settings
from bot.store import statistics
from bot.store.database import connect
from bot.store.queue import Filter, Queue
from bot.store.statistics import read_status
from bot.store.write_policy import NEEDS_REVIEW, OLDER_READER, OTHER_MODEL, Policy, Status
from tests.factories import DOUBT, WIKI, proposal, set_state, store
from tests.review.samples import records
from tests.store.steps import answers

ENGLISH, OTHERS = Model().name, Model().multilingual


@pytest.fixture
def settings(home):
    return Settings(wikis={"wikibase": WIKI})


@pytest.mark.parametrize("models", [(), (ENGLISH,), (OTHERS,), (OTHERS, ENGLISH)])
def test_what_no_model_or_a_configured_one_checked_is_written(database, settings, models):
    store(database, [proposal(models=models)])
    assert answers(database, settings) == {1}


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"models": ("a/smaller-model",)}, OTHER_MODEL),
        ({"models": (ENGLISH, "a/smaller-model")}, OTHER_MODEL),
        ({"reader": 0}, OLDER_READER),
        ({"task": TaskName.PART_OF}, NEEDS_REVIEW),
        ({"confidence": 0.989}, LOW_CONFIDENCE),
        ({"doubts": (DOUBT,)}, DOUBT.kind),
    ],
)
def test_what_is_held_back_waits_with_its_reason_until_a_person_approves_it(database, settings, fields, reason):
    [record], policy = store(database, [proposal(**fields)]), Policy.of(settings)
    assert answers(database, settings, record.proposal.task) == {0}
    assert card_of(record, settings).reasons[0].startswith(reason)
    assert read_status(database, policy, 1).held_back == {reason: 1}
    with database.connect() as connection:
        assert Queue(connection, policy).page(Filter(reason=reason)) == [record]
    set_state(database, record, State.APPROVED, reviewer="Ada")
    assert answers(database, settings, record.proposal.task) == {1}


def test_what_an_older_reader_stored_is_written_once_it_is_read_again(database, settings):
    store(database, [proposal(reader=0)])
    store(database, [proposal(reader=READER)])
    assert answers(database, settings) == {1}


def test_a_hold_outlasts_later_runs(database, settings):
    set_state(database, store(database, [proposal()])[0], State.OPEN, hold="the history is too long to check")
    [record] = store(database, [proposal(directions=["northeast"])])
    assert answers(database, settings) == {0}
    assert card_of(record, settings).reasons == ("the history is too long to check",)


@pytest.mark.parametrize("veto", [State.REJECTED, State.REVERTED])
def test_a_veto_holds_back_the_same_border_on_the_neighbour(database, settings, veto):
    vetoed, _ = store(database, [proposal("Q1", "Q2", ["south"]), proposal("Q2", "Q1", ["northwest"])])
    set_state(database, vetoed, veto)
    assert answers(database, settings) == {0}
    assert card_of(records(database)[1], settings).reasons == (MIRROR_VETOED,)
    elsewhere = store(database, [proposal("Q2", "Q1")], wiki="http://another/api.php")[2]
    assert Policy.of(settings).status(elsewhere) is Status.WRITE
    set_state(database, records(database)[0], State.OPEN)
    assert Policy.of(settings).status(records(database)[1]) is Status.WRITE


def test_status_says_what_is_not_for_this_wiki(database, settings):
    store(database, [proposal()], wiki="demo")
    assert read_status(database, Policy.of(settings), 1).unwritable == {"it is from the demo": 1}


SHARES = st.sampled_from([0, 0.5, 0.99, 1])
FIELDS = {
    "confidence": SHARES,
    "doubts": st.sampled_from([(), (), (DOUBT,)]),
    "reader": st.sampled_from([READER, READER, 0]),
    "models": st.sampled_from([(), (ENGLISH,), ("other",)]),
}


@given(st.lists(st.fixed_dictionaries(FIELDS), min_size=1, max_size=12), SHARES, SHARES)
def test_the_database_and_the_cards_agree_and_neither_is_laxer_than_the_gate(cases, one, other):
    engine, gate = connect("sqlite://"), Gate(write=max(one, other), review=min(one, other))
    stored = store(engine, [proposal(f"Q{n + 10}", **fields) for n, fields in enumerate(cases)])
    policy = Policy.of(Settings(gate=gate))
    with engine.connect() as connection:
        for status in (Status.WRITE, Status.REVIEW, Status.SKIP):
            expected = [record for record in stored if policy.status(record) is status]
            assert Queue(connection, policy).page(Filter((status,))) == expected
            assert statistics.statuses(connection, policy)[status] == len(expected)
    for record in stored:
        assert (policy.status(record) is Status.WRITE) == (not policy.reasons(record))
        is_current = record.proposal.reader == READER and record.proposal.models != ("other",)
        decision = decide(record.proposal, gate).decision
        assert policy.status(record) == ("review" if decision == "write" and not is_current else decision)
