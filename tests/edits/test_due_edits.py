"""The plan answers yes or no in SQL. The answer must be that of the records."""

import random
from contextlib import suppress

import pytest

from bot.domain.compass import POINTS
from bot.settings import Settings
from bot.store.borders import with_ids
from bot.store.database import open_database, writing
from bot.store.decisions import Refusal, Reviewer, Seen
from bot.store.pending import DUE, any_pending, pending
from bot.store.write_policy import Policy
from tests import factories
from tests.factories import DOUBT, WIKI

DECISIONS = (
    lambda reviewer, seen: reviewer.approve(seen, anew=True),
    lambda reviewer, seen: reviewer.approve(seen, anew=True, by_sample=True),
    Reviewer.reject,
    Reviewer.take_back,
)


@pytest.mark.parametrize("doubts", [(), (DOUBT,)])
def test_whether_a_reviewed_proposal_is_pending_after_any_decisions(doubts):
    settings, chance, answers = Settings(wikis={"wikibase": WIKI}), random.Random(1), set()
    engine, policy = open_database(settings), Policy.of(settings)
    factories.store(engine, [factories.proposal(doubts=doubts)])
    for _ in range(80):
        with suppress(Refusal), writing(engine) as connection:
            reviewer = Reviewer(connection, chance.choice(["Ada", "Bo"]), POINTS)
            chance.choice(DECISIONS)(reviewer, Seen.of(*with_ids(connection, [1])))
        due = [record.is_reviewed for record in pending(engine, policy)]
        assert [each for each in (False, True) if any_pending(engine, policy, DUE, reviewed=each)] == due
        answers.update(due)
    assert answers == {False, True}
    engine.dispose()
