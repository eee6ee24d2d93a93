from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from bot.domain.compass import PRINCIPAL_POINTS, Direction
from bot.domain.places import Place
from bot.domain.proposals import Reason, State, TaskName
from bot.domain.write_thresholds import LOW_CONFIDENCE, decide
from bot.settings import Gate, Settings
from bot.store import reviewers, statistics
from bot.store.database import writing
from bot.store.decisions import Barred, Overtaken, Refusal, Reviewer, Seen
from bot.store.queue import COUNTED, Filter, Queue
from bot.store.write_policy import Policy, Status
from tests.factories import DOUBT, proposal, set_state, store
from tests.review.samples import records, states, suburb, waiting


def act(engine, reviewer, verb, record, *arguments):
    with writing(engine) as connection:
        return getattr(Reviewer(connection, reviewer, PRINCIPAL_POINTS), verb)(Seen.of(record), *arguments)


def policy(gate=None):
    return Policy.of(Settings(gate=gate or Gate()))


def found(engine, gate=None, **filters):
    with engine.connect() as connection:
        queue, wanted = Queue(connection, policy(gate)), Filter(**filters)
        subjects = [record.proposal.subject.id for page in queue.pages(wanted) for record in page]
        assert queue.count(wanted) == len(subjects)
        return subjects


def test_the_queue_follows_the_gate_under_any_thresholds_whatever_the_run_used(database):
    cases = [(confidence, doubts) for confidence in (0, 0.3, 0.5, 0.9, 0.98, 1) for doubts in ((), (DOUBT,))]
    made = [proposal(f"Q{n + 10}", confidence=c, doubts=d) for n, (c, d) in enumerate(cases)]
    stored = store(database, made, gate=Gate(write=0.6, review=0.6))
    for gate in (Gate(), Gate(write=0.5, review=0.3), Gate(write=1, review=0.9), Gate(write=0, review=0)):
        for status in (Status.WRITE, Status.REVIEW, Status.SKIP):
            expected = [record.proposal.subject.id for record in stored if policy(gate).status(record) is status]
            assert found(database, gate, statuses=(status,)) == expected
            with database.connect() as connection:
                assert statistics.statuses(connection, policy(gate))[status] == len(expected)
    assert decide(proposal(confidence=0.5), Gate()).reason.kind == LOW_CONFIDENCE


def test_filters(database):
    store(
        database,
        [
            proposal("Q10", "Q3", names=("Großenhain", "東京 100%"), confidence=0.5, regions=(Place("Q4", "Sachsen"),)),
            proposal("Q100", "Q30", doubts=(Reason("the map contradicts"),), regions=(Place("Q44", "Niedersachsen"),)),
        ],
    )
    store(database, [suburb()])
    assert found(database) == ["Q10", "Q100", "Q9"]
    for filters in (
        {"search": "GROSSENHAIN 東京"},
        {"search": "q10"},
        {"search": "Q3"},
        {"search": "%"},
        {"regions": (" sachsen",)},
        {"regions": ("Q4",)},
        {"reason": LOW_CONFIDENCE},
        {"least": 0.5, "most": 0.5},
    ):
        assert found(database, **filters) == ["Q10"], filters
    assert found(database, reason="the map contradicts") == ["Q100"]
    assert found(database, task=TaskName.PART_OF) == found(database, run=2) == ["Q9"]
    assert found(database, search="_") == []


def test_a_listing_is_the_same_page_however_many_fit(database):
    store(database, waiting(COUNTED + 1))
    with database.connect() as connection:
        queue = Queue(connection, policy())
        for wanted, total in ((Filter(), COUNTED + 1), (Filter(run=1), None), (Filter(search="arden 99"), 19)):
            assert queue.listing(wanted, 500, 5) == (queue.page(wanted, 500, 5), total)


def test_a_decision_is_recorded_with_who_and_when_and_can_be_taken_back(database):
    [record] = store(database, waiting(1))
    corrected = act(database, "Ада", "approve", record, [Direction.E, Direction.NE])
    assert (corrected.state, corrected.reviewer, corrected.directions) == ("approved", "Ада", ("northeast", "east"))
    with pytest.raises(Refusal, match="Only they"):
        act(database, "Bob", "take_back", corrected)
    reopened = act(database, "Ада", "take_back", corrected)
    assert (reopened.state, reopened.reviewer, reopened.directions) == ("open", None, ("north",))
    act(database, "Bob", "reject", reopened, "an old\nborder")
    with database.connect() as connection:
        events = Queue(connection, policy()).history(record)[1:]
    assert [(event["actor"], event["state"], event["note"]) for event in events] == [
        ("Ада", "approved", "corrected to northeast and east"),
        ("Ада", "open", "decision taken back"),
        ("Bob", "rejected", "an old border"),
    ]
    assert record.updated <= events[0]["at"] <= events[2]["at"]


def test_the_same_directions_in_another_order_are_no_correction(database):
    [record] = store(database, waiting(1, directions=("west", "north")))
    assert act(database, "Ada", "approve", record, [Direction.N, Direction.W]).correction == ()


def test_what_cannot_be_written_cannot_be_approved(database):
    store(database, waiting(1, directions=("north-northeast",)))
    border, part = store(database, [suburb()])
    for record, directions, cause in (
        (border, None, "no item is known for north-northeast"),
        (border, [Direction.WNW], "no item is known for west-northwest"),
        (border, [], "at least one direction"),
        (part, [Direction.N], "takes no direction"),
    ):
        with pytest.raises(Refusal, match=cause):
            act(database, "Ada", "approve", record, directions)
    assert states(database) == ["open", "open"]


def test_of_reviewers_at_once_the_first_stands_and_the_others_are_told(database):
    stored, start = store(database, waiting(5)), Barrier(4)

    def review(name):
        told = []
        for record in stored:
            start.wait()
            try:
                told.append(act(database, name, "approve", record).reviewer)
            except Overtaken as refusal:
                told.append(str(refusal))
        return told

    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(review, "ABCD"))
    for record, told in zip(records(database), zip(*answers, strict=True), strict=True):
        assert record.version == 2
        assert told.count(record.reviewer) == 1
        assert sum(f"already {record.state} by {record.reviewer}." in each for each in told) == 3


def test_a_decision_does_not_apply_to_what_a_later_run_changed(database):
    [seen] = store(database, waiting(1))
    store(database, waiting(1, directions=("south",)))
    with pytest.raises(Overtaken, match="has changed since you saw it"):
        act(database, "Ada", "approve", seen)


def test_a_later_run_never_overwrites_a_decision(database):
    first, second = store(database, waiting(2))
    decided = [act(database, "Ada", "approve", first, [Direction.E]), act(database, "Ada", "reject", second)]
    assert store(database, waiting(2, directions=("south",), doubts=())) == decided


def test_what_an_applier_has_taken_cannot_be_taken_back(database):
    approved = act(database, "Ada", "approve", store(database, waiting(1))[0])
    set_state(database, approved, State.WRITING, "batch")
    for record in (approved, *records(database)):
        with pytest.raises(Overtaken, match="writing"):
            act(database, "Ada", "take_back", record)


def test_barring_withdraws_only_that_reviewers_unwritten_approvals(database):
    stored = store(database, waiting(4))
    act(database, "Eve", "approve", stored[0], [Direction.S])
    written = act(database, "Eve", "approve", stored[1])
    act(database, "Eve", "reject", stored[2])
    act(database, "Ada", "approve", stored[3])
    set_state(database, written, State.WRITTEN, "batch")

    assert len(reviewers.bar(database, "Eve", "the operator")) == 1
    assert states(database) == ["open", "written", "rejected", "approved"]
    reopened = records(database)[0]
    assert (reopened.reviewer, reopened.directions) == (None, ("north",))
    with pytest.raises(Barred):
        act(database, "Eve", "approve", reopened)
    reviewers.bar(database, "Eve", "the operator", rejections=True)
    assert states(database) == ["open", "written", "open", "approved"]
    assert [reviewers.unbar(database, "Eve"), reviewers.unbar(database, "Eve")] == [True, False]
    assert act(database, "Eve", "approve", reopened).state is State.APPROVED


def test_an_approval_in_flight_does_not_slip_past_a_bar(database):
    [record] = store(database, waiting(1))
    with ThreadPoolExecutor(1) as pool:
        with writing(database) as connection:
            desk = Reviewer(connection, "Eve", PRINCIPAL_POINTS)
            barring = pool.submit(reviewers.bar, database, "Eve", "the operator")
            with pytest.raises(TimeoutError):
                barring.result(0.3)
            desk.approve(Seen.of(record))
        assert len(barring.result()) == 1
    assert states(database) == ["open"]


def test_agreement_counts_standing_decisions_in_each_band(database):
    confidences = (1.0, 0.99, 0.99, 0.989, 0.5, 0.1)
    stored = store(database, [proposal(f"Q{n + 10}", confidence=c) for n, c in enumerate(confidences)])
    act(database, "Ada", "approve", stored[0])
    act(database, "Ada", "approve", stored[1], [Direction.NE])
    act(database, "Ada", "reject", stored[3])
    act(database, "Ada", "approve", stored[4])
    act(database, "Ada", "take_back", act(database, "Ada", "approve", stored[5]))
    with database.connect() as connection:
        assert {band: made for band, made in statistics.agreement_by_band(connection).items() if made.total} == {
            (0.99, 1.0): statistics.Agreement(1, 1, 0),
            (0.95, 0.99): statistics.Agreement(0, 0, 1),
            (0.5, 0.8): statistics.Agreement(1, 0, 0),
        }
        assert statistics.find_run(connection, 1).total("write") == 3
        assert statistics.find_run(connection, 2) is None
