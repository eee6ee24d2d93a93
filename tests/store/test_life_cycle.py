"""Runs and people act on one proposal in any order."""

from hypothesis import given
from hypothesis import strategies as st

from bot.domain.proposals import Reason, State
from bot.store.database import connect, writing
from bot.store.records import move
from bot.store.tables import history
from tests.factories import proposal, store

READINGS = {"north": proposal(), "south": proposal(directions=["south"]), "gone": proposal(skipped=Reason("ended"))}
FINAL = [State.APPROVED, State.REJECTED, State.WRITING, State.WRITTEN, State.REFUSED, State.REVERTED, State.UNDONE]


@given(st.lists(st.sampled_from([*READINGS, *FINAL, State.STALE]), max_size=8))
def test_a_run_changes_only_what_is_unsettled_and_history_only_grows(steps):
    engine = connect("sqlite://")
    [record], events = store(engine, [proposal()]), []
    for step in steps:
        if isinstance(step, State):
            with writing(engine) as connection:
                assert move(connection, record, step, "someone")
                assert not move(connection, record, State.OPEN, "someone slower")
            [record] = store(engine, [proposal(subject="Q9", skipped=Reason("ended"))])
            assert record.state is step
            continue
        before, [record] = record, store(engine, [READINGS[step]])
        if before.state in FINAL:
            assert record == before
        elif step == "gone":
            assert record.state in (State.WITHDRAWN, State.STALE)
        else:
            assert record.directions == (step,)
            assert record.state is (
                State.STALE if (before.state, before.directions) == (State.STALE, (step,)) else State.OPEN
            )
        with engine.connect() as connection:
            earlier, events = events, connection.execute(history.select().order_by("id")).all()
        assert (events[: len(earlier)], len(events)) == (earlier, record.version)
