"""Several reviewers at one queue."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.domain.compass import Direction
from bot.domain.places import Absence
from bot.domain.proposals import NOT_STATED, Reason, State, TaskName
from bot.settings import Settings
from bot.store import card_handouts, reviewers
from bot.store.database import connect
from bot.store.decisions import Overtaken
from bot.store.queue import Filter, Queue
from bot.store.write_policy import WRITABLE, Policy
from tests.factories import proposal, set_state, store
from tests.review.samples import records, states, waiting
from tests.store.steps import act, dispute


def events(engine, record):
    with engine.connect() as connection:
        return [
            (e["actor"], e["state"], e["note"]) for e in Queue(connection, Policy.of(Settings())).history(record)[1:]
        ]


def test_a_decision_sent_twice_is_recorded_once(database):
    first, second = store(database, waiting(2))
    corrected = act(database, "Ada", "approve", first, [Direction.E])
    assert act(database, "Ada", "approve", first, [Direction.E]) == corrected
    assert isinstance(act(database, "Ada", "approve", first, [Direction.W]), Overtaken)
    assert isinstance(act(database, "Bob", "approve", first, [Direction.E]), Overtaken)
    assert act(database, "Ada", "take_back", corrected) == act(database, "Ada", "take_back", corrected)
    assert act(database, "Ada", "reject", second) == act(database, "Ada", "reject", second)
    assert [len(events(database, each)) for each in (first, second)] == [2, 1]


def test_a_rejection_that_loses_the_race_holds_the_approval(database):
    disputed = dispute(database)
    assert events(database, disputed) == [("Ada", "approved", ""), ("Bob", "disputed", "an old border")]
    assert Policy.of(Settings()).status(disputed) not in WRITABLE
    assert store(database, [proposal()]) == [disputed]
    for name, verb in (("Ada", "approve"), ("Bob", "reject")):
        assert "or a third reviewer can settle that" in str(act(database, name, verb, disputed))


@pytest.mark.parametrize(
    ("name", "verb", "state", "reviewer"),
    [
        ("Bob", "take_back", "approved", "Ada"),
        ("Bob", "approve", "approved", "Bob"),
        ("Ada", "take_back", "rejected", "Bob"),
        ("Ada", "reject", "rejected", "Ada"),
        ("Cy", "approve", "approved", "Cy"),
        ("Cy", "reject", "rejected", "Cy"),
    ],
)
def test_a_dispute_is_settled_by_giving_way_or_by_a_third(name, verb, state, reviewer):
    engine = connect("sqlite://")
    settled = act(engine, name, verb, dispute(engine))
    assert (settled.state, settled.reviewer, settled.objector) == (state, reviewer, None)


@pytest.mark.parametrize(
    ("name", "rejections", "state"), [("Ada", False, "rejected"), ("Bob", False, "disputed"), ("Bob", True, "approved")]
)
def test_barring_one_side_of_a_dispute(name, rejections, state):
    engine = connect("sqlite://")
    dispute(engine)
    reviewers.bar(engine, name, "the operator", rejections=rejections)
    assert states(engine) == [state]


def test_an_objection_after_the_write_is_still_noted(database):
    [record] = store(database, waiting(1))
    approved = act(database, "Ada", "approve", record)
    set_state(database, approved, State.WRITTEN, "batch")
    assert "noted in its history" in str(act(database, "Bob", "reject", record, "a river"))
    assert events(database, record)[-1] == ("Bob", "written", "objected too late; a river")


def test_the_rejection_of_an_older_claim_is_no_objection_to_a_newer_one(database):
    [old] = store(database, waiting(1))
    act(database, "Ada", "approve", store(database, waiting(1, directions=("south",)))[0])
    assert isinstance(act(database, "Bob", "reject", old), Overtaken)
    assert states(database) == ["approved"]


@pytest.mark.parametrize("by_bar", [True, False])
def test_a_withdrawn_decision_catches_up_with_the_last_run(database, by_bar):
    decided = [act(database, "Eve", "approve", record) for record in store(database, waiting(3))]
    gone, unread = Reason("the border has ended"), Reason("the article was refused", "", Absence.REFUSED)
    store(database, [waiting(1, directions=("south",))[0], waiting(2, skipped=gone)[1], waiting(3, skipped=unread)[2]])
    if by_bar:
        reviewers.bar(database, "Eve", "the operator")
    for record in [] if by_bar else decided:
        act(database, "Eve", "take_back", record)
    assert states(database) == ["open", "withdrawn", "open"]
    assert [record.directions for record in records(database)] == [("south",), ("north",), ("north",)]


@pytest.mark.parametrize("points", ["N S", "NE SW S", "N SE SW", "N NE E SE S SW W NW"])
def test_directions_on_opposite_sides_need_a_confirmation(points):
    engine = connect("sqlite://")
    [record], chosen = store(engine, waiting(1)), [Direction[name] for name in points.split()]
    assert "point opposite ways" in str(act(engine, "Ada", "approve", record, chosen))
    assert set(act(engine, "Ada", "approve", record, chosen, surrounds=True).directions) == set(chosen)


def test_a_change_of_another_editors_work_is_not_approved_in_a_group(database):
    [record] = store(database, [proposal(task=TaskName.CORRECTIONS, replaces=(Direction.S,))])
    assert "by itself" in str(act(database, "Ada", "approve", record, in_group=True))
    assert act(database, "Ada", "approve", record).state is State.APPROVED


@given(
    st.lists(
        st.tuples(st.sampled_from("ABC"), st.sampled_from(["approve", "reject", "take_back"]), st.integers(0, 2)),
        max_size=8,
    )
)
def test_whoever_acts_on_whatever_version_a_standing_no_is_never_lost_to_its_opponent(steps):
    engine = connect("sqlite://")
    versions = store(engine, [proposal()])
    for name, verb, age in steps:
        before = versions[-1]
        act(engine, name, verb, versions[max(len(versions) - 1 - age, 0)])
        [after] = records(engine)
        assert (after.state is State.DISPUTED) == bool(after.objector)
        if before.state in (State.REJECTED, State.DISPUTED) and after.state in (State.OPEN, State.APPROVED):
            naysayer = before.objector or before.reviewer
            assert name == naysayer or (before.objector and name != before.reviewer)
        if verb == "reject":
            assert after.state in (State.REJECTED, State.DISPUTED) or (age and after == before)
        versions += [after] * (after != before)


def test_cards_are_handed_to_one_holder_until_they_lapse(database, monkeypatch):
    first = store(database, waiting(8))[:2]

    def hand_out(holder):
        return [
            record.id for record in card_handouts.hand_out(database, Policy.of(Settings()), Filter(), holder, first, 2)
        ]

    with ThreadPoolExecutor(3) as pool:
        handed = list(pool.map(hand_out, "ABC"))
    assert len({id_ for ids in handed for id_ in ids}) == sum(map(len, handed)) >= 5
    for holder in "ABC":
        card_handouts.release(database, holder)
    monkeypatch.setattr(card_handouts, "HELD_FOR", timedelta(0))
    assert hand_out("A") == hand_out("B") == [1, 2]


@pytest.mark.parametrize("leaves", ["takes it back", "is barred"])
def test_an_objection_outlasts_a_third_reviewer_who_leaves(database, leaves):
    if leaves == "is barred":
        act(database, "Cy", "approve", dispute(database))
        reviewers.bar(database, "Cy", "the operator")
    else:
        act(database, "Cy", "take_back", act(database, "Cy", "reject", dispute(database)))
    assert [(each.state, each.reviewer, each.objector) for each in records(database)] == [("disputed", "Ada", "Bob")]


@pytest.mark.parametrize("verb", ["take_back", "approve"])
def test_an_objection_stands_when_another_objector_gives_way(database, verb):
    approved = act(database, "Ada", "approve", store(database, [proposal()])[0])
    act(database, "Bob", "reject", approved)
    left = act(database, "Bob", verb, act(database, "Cy", "reject", approved))
    assert (left.state, left.objector) == ("disputed", "Cy")


def test_an_objection_to_a_correction_is_no_rejection_of_what_was_read(database):
    corrected = act(database, "Ada", "approve", store(database, [proposal()])[0], [Direction.W])
    left = act(database, "Ada", "take_back", act(database, "Bob", "reject", corrected, "north is right"))
    assert (left.state, left.reviewer, left.directions) == ("open", None, ("north",))
    assert "Bob" in str(act(database, "Ada", "approve", left, [Direction.W]).objector)


def test_a_rejection_of_what_was_read_is_no_objection_to_its_correction(database):
    [record] = store(database, [proposal()])
    act(database, "Ada", "approve", record, [Direction.W])
    assert "noted" in str(act(database, "Bob", "reject", record))
    [corrected] = records(database)
    assert (corrected.state, corrected.directions) == ("approved", ("west",))
    left = act(database, "Ada", "take_back", corrected)
    assert (left.state, left.reviewer, left.directions) == ("rejected", "Bob", ("north",))


@pytest.mark.parametrize("directions", [None, [Direction.W]])
@pytest.mark.parametrize("in_an_older_tab", [True, False])
def test_rejecting_what_one_approved_is_no_dispute(directions, in_an_older_tab):
    [record] = store(engine := connect("sqlite://"), [proposal()])
    approved = act(engine, "Ada", "approve", record, directions)
    rejected = act(engine, "Ada", "reject", record if in_an_older_tab else approved)
    assert (rejected.state, rejected.reviewer, rejected.objector) == ("rejected", "Ada", None)


def test_a_correction_does_not_take_the_direction_that_the_statement_has(database):
    [record] = store(database, [proposal(task=TaskName.CORRECTIONS, replaces=(Direction.S,))])
    assert "says that already" in str(act(database, "Ada", "approve", record, [Direction.S]))


def test_what_is_no_border_of_today_is_rejected_whatever_is_read_later(database):
    [silent] = store(database, [proposal(directions=(), evidence=(), skipped=NOT_STATED)])
    assert act(database, "Ada", "deny_border", silent).state == "rejected"
    [record] = store(database, [proposal()])
    assert (record.state, act(database, "Ada", "take_back", record).directions) == ("rejected", ("north",))


def test_decisions_are_only_ever_appended(database):
    disputed = dispute(database)
    later = act(database, "Ada", "take_back", act(database, "Bob", "take_back", disputed))
    assert (later.state, later.decisions[:2], len(later.decisions)) == ("open", disputed.decisions, 4)
