"""Working through a job, an item at a time, at the shared pace."""

import logging
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Protocol

from bot.domain.edit_outcomes import Filtered, Halted, Outcome, Refused, Saved, SemiProtected, Setback, Undone
from bot.domain.edits import Edit, Stage
from bot.edits.saving.errors_and_retries import with_retries
from bot.edits.saving.lost_replies_and_conflicts import Writer
from bot.edits.saving.wikibase_requests import HOW_TO_GET_CONFIRMED, Repository
from bot.settings import Settings
from bot.store.batches import Batch
from bot.store.borders import Record
from bot.store.database import Engine
from bot.store.edits import Ledger, ReportOutcome, refusals_in_a_row
from bot.util.stopping import Stop, Stopped

log = logging.getLogger(__name__)

FAILURES_IN_A_ROW = 3
"""When this many items in a row fail or are refused, the cause is likely not in the items, and the batch halts."""
FINISHED = "finished"


class Job(Protocol):
    """Applying or undoing, as one batch."""

    runner: "Runner"

    def start(self) -> None:
        """Whatever must be checked once, before the first item."""

    def items(self) -> Iterable[str]:
        """The items to work on, each once."""

    def records(self, item: str) -> list[Record]:
        """The proposals that are due for this item now."""

    def prepare(self, item: str, records: Sequence[Record]) -> Edit | None:
        """Read the wiki afresh, conclude the proposals that need no edit, and make one edit of the rest."""

    def try_otherwise(self, record: Record) -> bool:
        """The wiki has refused this proposal's statement. Whether `prepare` will now go about it another way."""

    def problems(self) -> list[str]:
        """What the operator has to see to at the end, besides failures."""


@dataclass(frozen=True)
class BatchResult:
    batch: str
    edits: int
    outcomes: Counter[str]
    ending: str
    problems: list[str]
    """What the operator has to see to."""
    notes: list[str]
    """What the operator should know, though nothing failed."""


class Session(NamedTuple):
    """What the batches of one command share."""

    engine: Engine
    settings: Settings
    stop: Stop
    report: ReportOutcome
    repository: Repository


class Runner:
    """Carries out one batch of edits."""

    def __init__(self, session: Session, undoes: str | None = None) -> None:
        engine, self.settings, self.stop, self.report, self.repository = session
        self.batch = Batch(engine, self.settings.wikis.wikibase, self.settings.editing, undoes)
        self.ledger = Ledger(self.batch, self.report)
        self._writer = Writer(self.repository, self.ledger, self.settings)
        self._failures = 0
        self._max_edits: int | None = None
        self._troubled: dict[str, Outcome | None] = {}
        """The items on which this run could not finish its work, and why."""

    def run(self, job: Job, max_edits: int | None) -> BatchResult:
        problems, self._max_edits = [], max_edits
        with self.batch:
            try:
                self.batch.ending = self._work_through(job)
            except Stopped:
                self.batch.ending = "stopped on request" if self.stop.requested else "out of time"
            except Setback as setback:
                self.batch.ending = str(setback)
                problems += [str(setback)] * setback.outcome.failure
        return self._result(job, problems)

    def _result(self, job: Job, problems: list[str]) -> BatchResult:
        problems += ["stopped by a signal; the next run goes on from here"] * self.stop.requested
        troubled = [edit for edit in self.ledger.unsettled() if edit.item in self._troubled]
        problems = problems or [f"{item}: {why}" for item, why in self._troubled.items() if why and why.failure][:3]
        problems += [
            f"revision {edit.revision} of {edit.item} overwrote another edit, which is not restored yet"
            for edit in troubled
            if edit.stage is Stage.OVERWROTE
        ]
        problems += job.problems()
        counts = Counter(outcome.name for outcome in self.ledger.outcomes.values())
        notes: list[str] = []
        if protected := sum(isinstance(why, SemiProtected) for why in self._troubled.values()):
            advice = f"semi-protection kept the bot from {protected} of the items: {HOW_TO_GET_CONFIRMED}"
            (notes if self.ledger.saved else problems).append(advice)
        if counts[Filtered.name]:
            notes.append(f"`borderbot reopen {self.batch.id}` lets the bot try again what a filter refused")
        return BatchResult(self.batch.id, self.ledger.saved, counts, self.batch.ending, problems, notes)

    def _at_limit(self) -> bool:
        return self._max_edits is not None and self.ledger.saved >= self._max_edits

    def _work_through(self, job: Job) -> str:
        self._retrying(lambda: None)  # a login that fails ends the run here
        self._settle_all()
        self._retrying(job.start)
        ending = FINISHED
        taken: list[str] = []
        for item in _then(job.items(), taken):
            if self._at_limit():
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
        """Find out what became of the edits that crashed runs left open, or that may have arrived late."""
        for item in dict.fromkeys(edit.item for edit in self.ledger.unsettled()):
            if self.batch.claim(item):
                self._on_item(item, partial(self._writer.settle, item), list)

    def _on_item(self, item: str, work: Callable[[], None], affected: Callable[[], list[Record]]) -> None:
        """Do the work.

        A setback is recorded for the item's proposals, and ends the run only if it would hit the next item too.
        """
        earlier, records = self._troubled.setdefault(item, None), affected()
        try:
            self._retrying(work)
            if not earlier:
                del self._troubled[item]
        except Setback as setback:
            self._troubled[item] = outcome = self._halt_for_filter(setback.outcome) or setback.outcome
            for record in (left := affected()):
                self.ledger.conclude(record, outcome)
            if not left:
                log.warning("%s: %s", item, outcome)
            if outcome.wiki_wide:
                raise Setback(outcome) from None
        if records:
            self._count(records)

    def _halt_for_filter(self, outcome: Outcome) -> Halted | None:
        """A filter that refuses every edit would otherwise take a few more proposals out of the queue in every run."""
        if isinstance(outcome, Filtered) and refusals_in_a_row(self.batch.engine, self.batch.wiki) >= FAILURES_IN_A_ROW:
            return Halted(f"a filter goes on refusing edits ({outcome.detail}); ask an administrator about it")
        return None

    def _count(self, records: Sequence[Record]) -> None:
        """Halt after too many failed items in a row.

        An item that failed in the same way in an earlier run is not counted. Such items gather at the head of the
        queue, and would otherwise halt every run before it reaches the others.
        """
        outcomes = [self.ledger.outcomes.get(record.id) for record in records]
        failures = [each for each in outcomes if each and (each.failure or isinstance(each, Filtered | Refused))]
        if not failures or any(isinstance(each, Saved | Undone) for each in outcomes):
            self._failures = 0
        elif not self.ledger.met_before(records, failures[-1]):
            self._failures += 1
        if self._failures >= FAILURES_IN_A_ROW:
            raise Setback(Halted(f"{self._failures} items in a row could not be edited; the last was {failures[-1]}"))

    def _attempt(self, job: Job, item: str) -> None:
        """The wiki refuses a whole edit for one bad statement and does not say which, so a refused group is halved."""
        self._writer.settle(item)
        due = self._due(job, item)
        refused_before = [{each.id} for each in due if self.ledger.met_before([each], Refused())]
        groups = [*filter(None, [{each.id for each in due}.difference(*refused_before), *refused_before])]
        while groups and not self._at_limit():
            group = groups.pop(0)
            try:
                self._edit(job, item, group)
            except Setback as setback:
                if not isinstance(setback.outcome, Refused):
                    raise
                groups[:0] = self._regroup(job, self._due(job, item, group), setback.outcome)

    def _regroup(self, job: Job, refused: Sequence[Record], refusal: Refused) -> list[set[int]]:
        """The groups to try after a refusal: its halves, the single proposal in another way, or none."""
        ids = [record.id for record in refused]
        if len(ids) > 1:
            return [set(ids[: len(ids) // 2]), set(ids[len(ids) // 2 :])]
        for record in refused:
            if job.try_otherwise(record):
                return [{record.id}]
            self.ledger.conclude(record, refusal)
        return []

    def _edit(self, job: Job, item: str, group: set[int]) -> None:
        while self._due(job, item, group):
            if self.stop.wait(self.batch.seconds_to_turn()):
                raise Stopped
            if not self.batch.claim(item):
                return
            records = self._due(job, item, group)
            edit = job.prepare(item, records) if records else None
            if self.stop:
                raise Stopped
            if edit is None:
                return
            included = {step.proposal for step in edit.steps}
            if self._writer.send(edit, [record for record in records if record.id in included]) and not edit.partial:
                group = group - included

    def _due(self, job: Job, item: str, among: Collection[int] | None = None) -> list[Record]:
        records = (each for each in job.records(item) if each.id not in self.ledger.passed_over)
        return [each for each in records if among is None or each.id in among]

    def _retrying(self, work: Callable[[], None]) -> None:
        with_retries(work, self.repository, self.settings, self.stop)


def run_in_turn(jobs: Iterable[Job], max_edits: int | None) -> Iterator[BatchResult]:
    """Do the jobs until one is cut short. The limit is for all together."""
    for job in jobs:
        yield (result := job.runner.run(job, max_edits))
        if max_edits is not None:
            max_edits -= result.edits
        if result.ending != FINISHED or (max_edits is not None and max_edits <= 0):
            return


def _then(items: Iterable[str], taken: list[str]) -> Iterable[str]:
    """The items, and once more those that another job held at the time."""
    yield from items
    yield from list(taken)
