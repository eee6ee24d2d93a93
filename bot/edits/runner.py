"""Working through a job, an item at a time, at the shared pace."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Protocol

import sqlalchemy as sa

from bot.domain.edits import Edit, Stage
from bot.domain.outcomes import Filtered, Halted, Invalid, Outcome, Setback
from bot.domain.stopping import Stop, Stopped
from bot.edits.patience import patiently
from bot.edits.repository import Repository
from bot.edits.writer import Writer
from bot.settings import Settings
from bot.store.batches import Batch
from bot.store.ledger import Ledger, Report
from bot.store.records import Record

log = logging.getLogger(__name__)

FAILURES_IN_A_ROW = 3
"""When this many items newly fail or are refused one after the other, the fault is not theirs."""


class Job(Protocol):
    """Applying or undoing."""

    def start(self) -> None:
        """Whatever must be checked once, before the first item."""

    def items(self) -> Iterable[str]:
        """The items to work on, each once."""

    def records(self, item: str) -> list[Record]:
        """The proposals that are due for this item now."""

    def prepare(self, item: str, records: Sequence[Record]) -> Edit | None:
        """Read the wiki afresh, conclude the proposals that need no edit, and make one edit of the rest."""


@dataclass(frozen=True)
class Result:
    batch: str
    edits: int
    outcomes: Counter[str]
    ending: str
    problems: list[str]
    """What the operator has to see to."""


class Runner:
    def __init__(
        self, engine: sa.Engine, settings: Settings, stop: Stop, report: Report, undoes: str | None = None
    ) -> None:
        self.settings, self.stop, self.report = settings, stop, report
        self.repository = Repository(settings, stop)
        self.batch = Batch(engine, settings.wikis.wikibase, settings.editing, undoes)
        self.ledger = Ledger(self.batch, report)
        self._writer = Writer(self.repository, self.ledger, settings)
        self._failures = 0
        self._troubled: dict[str, Outcome | None] = {}
        """The items on which this run could not finish its work, and why."""

    def run(self, job: Job, max_edits: int | None) -> Result:
        problems = []
        with self.batch:
            try:
                self.batch.ending = self._work_through(job, max_edits)
            except Stopped:
                self.batch.ending = "stopped on request" if self.stop.requested else "out of time"
            except Setback as setback:
                self.batch.ending = str(setback)
                problems += [str(setback)] * setback.outcome.failure
        problems += ["stopped by a signal; the next run goes on from here"] * self.stop.requested
        troubled = [edit for edit in self.ledger.unsettled() if edit.item in self._troubled]
        problems = problems or [f"{item}: {why}" for item, why in self._troubled.items() if why and why.failure][:3]
        problems += [
            f"revision {edit.revision} of {edit.item} overwrote another edit, which is not restored yet"
            for edit in troubled
            if edit.stage is Stage.OVERWROTE
        ]
        counts = Counter(outcome.name for outcome in self.ledger.outcomes.values())
        return Result(self.batch.id, self.ledger.saved, counts, self.batch.ending, problems)

    def _work_through(self, job: Job, max_edits: int | None) -> str:
        self._patiently(lambda: None)  # a login that fails ends the run here
        self._settle_all()
        self._patiently(job.start)
        ending = "finished"
        taken: list[str] = []
        for item in _then(job.items(), taken):
            if max_edits and self.ledger.saved >= max_edits:
                ending = "reached the limit of edits"
                break
            if self.stop:
                raise Stopped
            if self.batch.claim(item):
                self._on_item(item, partial(self._attempt, job, item), partial(self._due, job, item))
            else:
                taken.append(item)
        self._settle_all()
        return ending

    def _settle_all(self) -> None:
        """What crashed runs left open, and edits that may have arrived late."""
        for item in dict.fromkeys(edit.item for edit in self.ledger.unsettled()):
            if self.batch.claim(item):
                self._on_item(item, partial(self._writer.settle, item), list)

    def _on_item(self, item: str, work: Callable[[], None], affected: Callable[[], list[Record]]) -> None:
        """A setback falls on the item's proposals, and ends the run only if the next item would meet it too."""
        earlier = self._troubled.setdefault(item, None)
        try:
            self._patiently(work)
            if not earlier:
                del self._troubled[item]
            self._failures = 0
        except Setback as setback:
            outcome, records = setback.outcome, affected()
            self._troubled[item] = outcome
            for record in records:
                self.ledger.conclude(record, outcome)
            if not records:
                log.warning("%s: %s", item, outcome)
            if outcome.wiki_wide:
                raise
            self._count(outcome, records)

    def _count(self, outcome: Outcome, records: Sequence[Record]) -> None:
        """Items that fail in every run gather at the head of the queue, and must not hold up those behind them."""
        if not (outcome.failure or isinstance(outcome, Filtered | Invalid)):
            self._failures = 0
        elif records and not self.ledger.met_before(records, outcome):
            self._failures += 1
        if self._failures >= FAILURES_IN_A_ROW:
            raise Setback(Halted(f"{self._failures} items in a row could not be edited; the last was {outcome}"))

    def _attempt(self, job: Job, item: str) -> None:
        """The wiki refuses a whole edit for one bad old value, and does not say where. So each is left out in turn."""
        self._writer.settle(item)
        if not (refusal := self._refusal(job, item)):
            return
        suspects = self._due(job, item)
        for suspect in suspects if len(suspects) > 1 else ():
            if not self._refusal(job, item, without=suspect.id):
                self.ledger.conclude(suspect, refusal)
                return
        raise Setback(refusal)

    def _refusal(self, job: Job, item: str, without: int | None = None) -> Invalid | None:
        try:
            self._edit(job, item, without)
        except Setback as setback:
            if not isinstance(setback.outcome, Invalid):
                raise
            return setback.outcome
        return None

    def _edit(self, job: Job, item: str, without: int | None) -> None:
        while self._due(job, item, without):
            if self.stop.wait(self.batch.seconds_to_turn()):
                raise Stopped
            if not self.batch.claim(item):
                return
            records = self._due(job, item, without)
            edit = job.prepare(item, records) if records else None
            if self.stop:
                raise Stopped
            if edit is None:
                return
            included = {step.proposal for step in edit.steps}
            if self._writer.send(edit, [record for record in records if record.id in included]):
                return

    def _due(self, job: Job, item: str, without: int | None = None) -> list[Record]:
        return [each for each in job.records(item) if each.id not in self.ledger.passed_over and each.id != without]

    def _patiently(self, work: Callable[[], None]) -> None:
        patiently(work, self.repository, self.settings, self.stop)


def _then(items: Iterable[str], taken: list[str]) -> Iterable[str]:
    """The items, and once more those that another job held at the time."""
    yield from items
    yield from list(taken)
