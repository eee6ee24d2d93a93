"""The bot's side of a write test: its database, and `apply` and `undo` run in this process."""

from itertools import groupby

from bot.domain.proposals import State
from bot.domain.stopping import Stop
from bot.edits.apply import Apply
from bot.edits.runner import Runner
from bot.edits.undo import Undo
from bot.settings import Settings
from bot.store.database import writing
from bot.store.records import RECORDS, fetch, move
from tests import factories


class Operator:
    def __init__(self, engine, wiki):
        self.engine, self.wiki, self.reports = engine, wiki, []

    def store(self, *proposals, **options):
        for _, group in groupby(sorted(proposals, key=lambda each: each.task), lambda each: each.task):
            factories.store(self.engine, list(group), **{"wiki": self.wiki} | options)
        return proposals

    def records(self):
        with self.engine.connect() as connection:
            return fetch(connection, RECORDS.order_by("id"))

    def record(self, proposal):
        key = proposal.subject.id, proposal.target.id
        return next(each for each in self.records() if (each.proposal.subject.id, each.proposal.target.id) == key)

    def state(self, proposal):
        return self.record(proposal).state

    def review(self, proposal, state=State.APPROVED, reviewer="Rita", correction=None):
        record = self.record(proposal)
        with writing(self.engine) as connection:
            assert move(connection, record, state, reviewer, reviewer=reviewer, correction=correction)

    def apply(self, max_edits=None, stop=None, run_id=None, **settings):
        runner = Runner(self.engine, Settings(**settings), Stop() if stop is None else stop, self._report)
        return runner.run(Apply(runner, run_id), max_edits)

    def undo(self, batch):
        runner = Runner(self.engine, Settings(), Stop(), self._report, undoes=batch)
        return runner.run(Undo(runner, batch), None)

    def _report(self, record, outcome):
        self.reports.append(str(outcome))
