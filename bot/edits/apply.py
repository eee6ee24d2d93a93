"""Writing the pending proposals: every condition that is checked before an edit."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from bot.domain.edit_outcomes import Excluded, Invalid, Outcome, Paused, ReviewerBlocked, Setback
from bot.domain.edits import Edit, Purpose, Step
from bot.domain.statement_json import Json, find_statement
from bot.domain.tasks import TaskName
from bot.edits import edit_summary
from bot.edits.change_interface import Change, change_for
from bot.edits.checks.cited_articles import Articles, with_reference
from bot.edits.checks.item_history import Look, RemovedBefore
from bot.edits.checks.merged_items import merges_behind, with_present_ids
from bot.edits.checks.neighbour_and_deleted_items import check_other_items
from bot.edits.checks.property_constraints import Constraints
from bot.edits.checks.recent_reverts import check_reverts
from bot.edits.checks.removal_grounds import RemovalGrounds
from bot.edits.checks.reviewer_vetoes import unseen_veto
from bot.edits.checks.statement_age import StatementAge
from bot.edits.checks.stop_and_talk_pages import note_messages, read_stop_pages
from bot.edits.due_edits import Plan
from bot.edits.saving.batch_runner import BatchResult, Runner, Session, run_in_turn
from bot.edits.saving.wikibase_requests import deleted_or_merged, open_wiki
from bot.settings.review import OPERATOR
from bot.store.borders import Record
from bot.store.edits import has_edits_to_check, remember
from bot.wiki.api import NAMES_PER_REQUEST


def apply(session: Session, plan: Plan, max_edits: int | None) -> Iterator[BatchResult]:
    """A batch for each task, since each needs its own approval. With nothing to write, one still looks for reverts."""
    tasks: Sequence[TaskName | None] = plan.tasks()
    if not tasks and has_edits_to_check(session.engine, session.settings.wikis.wikibase):
        tasks = [None]
    return run_in_turn((Apply(Runner(session), plan, task) for task in tasks), max_edits)


class Apply:
    def __init__(self, runner: Runner, plan: Plan, task: TaskName | None) -> None:
        self.runner, self._plan, self._task = runner, plan, task
        self._repository, self._settings = repository, settings = runner.repository, runner.settings
        self._tried: dict[int, Record] = {}
        self._removed_before = RemovedBefore(repository, runner.batch.engine, settings)
        self._statement_age = StatementAge(repository, runner.batch.engine, settings)
        self._constraints = Constraints(repository, settings)
        self._wikipedias = {
            site: open_wiki(url, settings, runner.stop) for site, url in settings.wikis.wikipedias.items()
        }

    def start(self) -> None:
        self._check_reverts(self._settings.editing.watched_edits)
        self._excluded()

    def items(self) -> Iterable[str]:
        return self._plan.items(self._task) if self._task else ()

    def records(self, item: str) -> list[Record]:
        return self._plan.records(self._task, item) if self._task else []

    def try_otherwise(self, record: Record) -> bool:
        return False

    def problems(self) -> list[str]:
        """Only the first time, since an hourly job meets an invalid statement until a person mends it."""
        ledger = self.runner.ledger
        invalid = (each for each in self._tried.values() if isinstance(ledger.outcomes.get(each.id), Invalid))
        items = sorted({each.proposal.subject.id for each in invalid if not ledger.met_before([each], Invalid())})
        return [f"invalid statements on {', '.join(items)} were not written; the lines above say why"] * bool(items)

    def prepare(self, item: str, records: Sequence[Record]) -> Edit | None:
        settings, repository = self._settings, self._repository
        self._tried |= {record.id: record for record in records}
        repository.check_access(item)
        self._check_reverts(NAMES_PER_REQUEST)
        if item in self._excluded():
            raise Setback(Excluded(f"{item} is on the exclusion list"))
        records = self._sift(records, unseen_veto)
        records = self._sift(records, self._pauses(records))
        merges = merges_behind(repository, records)
        entity = with_present_ids(repository.entity(item), merges)
        if gone := deleted_or_merged(entity, item):
            raise Setback(gone)

        changes = {record.id: change_for(record, settings) for record in records}
        records = self._sift(records, lambda record: changes[record.id].obstacle(entity))
        grounds = RemovalGrounds(repository, self.runner.batch.engine, settings, self.runner.stop)
        records = self._sift(records, lambda record: grounds.obstacle(record, entity))
        records = self._sift_by_history(records, self._removed_before.look(records, changes, entity, merges))
        articles = Articles(self._wikipedias, settings)
        records = self._sift(records, lambda record: articles.obstacle(record, changes[record.id]))
        steps = {each.id: self._step(each, changes[each.id], entity, articles.cited[each.id]) for each in records}
        left, sent = {id_: changes[id_] for id_ in steps}, {id_: it.after for id_, it in steps.items() if it.after}
        records = self._sift(records, check_other_items(repository, settings.ids, left, sent, merges))
        records = self._sift(records, lambda record: self._statement_age.obstacle(record, changes[record.id], merges))
        records = self._sift(records, lambda record: self._constraints.obstacle(steps[record.id], entity))
        records = self._sift(records, self._blocks(records))
        if not records:
            return None

        batch = self.runner.batch.id
        text = edit_summary.adding(
            [changes[each.id] for each in records],
            [edit_summary.credit(each.reviewer, seen=each.is_reviewed) for each in records],
            batch,
        )
        chosen = tuple(steps[record.id] for record in records)
        return Edit(batch, Purpose.ADD, item, entity["pageid"], entity["lastrevid"], chosen, text, repository.account)

    def _step(self, record: Record, change: Change, entity: Json, reference: Sequence[Json]) -> Step:
        inferred_from = self._settings.ids.inferred_from
        reference = [each for each in reference if each["property"] != inferred_from or self._has_inferred_from]
        statement = change.statement(entity)
        statement = statement and with_reference(statement, reference, self._settings)
        id_ = statement["id"] if statement else record.proposal.statement
        return Step(record.id, id_, find_statement(entity, id_), statement)

    @cached_property
    def _has_inferred_from(self) -> bool:
        """Another Wikibase may lack that property, and its references then go without."""
        inferred_from = self._settings.ids.inferred_from
        return "missing" not in self._repository.entities([inferred_from])[inferred_from]

    def _pauses(self, records: Sequence[Record]) -> Callable[[Record], Outcome | None]:
        """Look for new talk messages, which like too many errors stop what nobody has reviewed."""
        if all(record.is_reviewed for record in records):
            return lambda _: None
        note_messages(self.runner.batch.engine, self._repository.wiki, self._repository.account, self._settings)
        reasons = self._plan.pauses_of(records[0].proposal.task)
        return lambda record: Paused(reasons[0]) if reasons and not record.is_reviewed else None

    def _sift(self, records: Sequence[Record], obstacle: Callable[[Record], Outcome | None]) -> list[Record]:
        """Conclude the records that meet an obstacle, and return the others."""
        clear = []
        for record in records:
            if outcome := obstacle(record):
                self.runner.ledger.conclude(record, outcome)
            else:
                clear.append(record)
        return clear

    def _sift_by_history(self, records: Sequence[Record], looks: Mapping[int, Look]) -> list[Record]:
        """A gap is remembered last, since from then on an approval counts as given with the gap in view."""
        clear = self._sift(records, lambda record: looks[record.id].obstacle)
        for record in records:
            if clearance := looks[record.id].clearance:
                remember(self.runner.batch.engine, record, clearance)
        return clear

    def _blocks(self, records: Sequence[Record]) -> Callable[[Record], Outcome | None]:
        blocked = self._repository.blocked({record.reviewer for record in records if record.reviewer} - {OPERATOR})
        return lambda it: ReviewerBlocked(f"{it.reviewer} is blocked on the wiki") if it.reviewer in blocked else None

    def _check_reverts(self, latest: int) -> None:
        check_reverts(self._repository, self.runner.batch, self._settings.editing, self.runner.report, latest)

    def _excluded(self) -> set[str]:
        """The items to leave alone. Halts if the stop page says so."""
        stop_pages = read_stop_pages(self._repository.wiki, self._repository.account, self._settings)
        if stop_pages.halt:
            raise Setback(stop_pages.halt)
        return stop_pages.excluded
