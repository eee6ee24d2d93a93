"""Nothing that stands in the way of an edit holds up the bot, or a proposal, for good."""

from datetime import timedelta

import pytest

from bot.domain.proposals import State
from bot.store.database import now, writing
from bot.store.decisions import Reviewer, Seen
from bot.store.schema import paces
from tests.servers.wikibase import faults

WARNING = {"name": "abusefilter-warning", "parameters": ["New user adds qualifiers", "48"]}
REPLIES = [
    {"code": "failed-save", "info": "The save has failed.", "messages": [WARNING]},
    {"code": "abusefilter-warning", "abusefilter": {"id": 48, "description": "New user adds qualifiers"}},
]


@pytest.mark.parametrize("error", REPLIES)
def test_a_filter_that_warns_of_every_edit_is_named_and_takes_three_proposals_until_they_are_reopened(
    site, operator, error
):
    borders = operator.store(*(site.borders("north")[0] for _ in range(6)))
    site.front.inject(lambda _: faults.Reply.of({"error": error}), "wbeditentity", None)

    first, *_, last = (operator.apply() for _ in range(3))

    assert [operator.state(each) for each in borders] == [State.REFUSED] * 3 + [State.OPEN] * 3
    assert all("abuse filter 48, “New user adds qualifiers”" in each.problems[0] for each in (first, last))
    assert f"borderbot reopen {first.batch}" in first.notes[0]
    site.front.clear_faults()
    assert operator.apply().outcomes == {"saved": 3}
    operator.reopen(first.batch)
    assert operator.apply().outcomes == {"saved": 3}


def test_an_edit_by_a_clock_that_was_fast_is_not_waited_for(site, operator, border, caplog):
    batch = operator.apply().batch
    with writing(operator.engine) as connection:
        connection.execute(paces.update().values(last_edit=now() + timedelta(hours=2)))

    assert operator.undo(batch).outcomes == {"undone": 1}
    assert "clock is wrong" in caplog.text


@pytest.fixture
def differing(site, operator, border):
    operator.review(border, correction="west")
    site.add_direction(border, "south")
    assert operator.apply().outcomes == {"differs from the wiki": 1}
    return border


def test_an_approval_that_ended_as_differs_can_be_reopened(operator, differing):
    operator.reopen(items=(differing.subject.id,))
    assert (operator.state(differing), operator.record(differing).directions) == (State.APPROVED, ("west",))


def test_an_approval_that_ended_as_differs_can_be_taken_back(operator, differing):
    seen = Seen.of(operator.record(differing))
    with writing(operator.engine) as connection:
        record = Reviewer(connection, "Rita", ()).take_back(seen)
    assert (record.state, record.reviewer, record.directions) == (State.OPEN, None, ("north",))
