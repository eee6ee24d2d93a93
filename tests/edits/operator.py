"""The bot's side of a write test: its database, and `apply` and `undo` run in this process."""

from itertools import groupby

from bot.domain.proposals import State
from bot.edits.apply import apply
from bot.edits.due_edits import Plan
from bot.edits.saving.batch_runner import BatchResult, Session
from bot.edits.saving.wikibase_requests import Repository
from bot.edits.undo import undo
from bot.settings import Settings
from bot.store.borders import RECORDS, fetch
from bot.store.edits import UndoTarget, reopen
from bot.store.pending import DUE
from bot.util.stopping import Stop
from tests import factories

NOTHING = BatchResult("", 0, {}, "finished", [], [])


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
        factories.set_state(self.engine, self.record(proposal), state, reviewer, correction)

    def apply(self, max_edits=None, stop=None, wanted=DUE, **settings):
        """The result of its one batch; that of an empty batch if there was nothing to do."""
        (result,) = self.apply_all(max_edits, stop, wanted, **settings) or [NOTHING]
        return result

    def apply_all(self, max_edits=None, stop=None, wanted=DUE, **settings):
        session = self._session(stop, **settings)
        return list(apply(session, Plan(self.engine, session.settings, wanted), max_edits))

    def undo(self, batch):
        (result,) = undo(self._session(), [UndoTarget(batch)], None)
        return result

    def reopen(self, batch=None, items=None):
        return reopen(self.engine, self.wiki, batch, items, "the operator")

    def _session(self, stop=None, **settings):
        settings, stop = Settings(**settings), Stop() if stop is None else stop
        return Session(self.engine, settings, stop, self._report, Repository(settings, stop))

    def _report(self, record, outcome):
        self.reports.append(str(outcome))
