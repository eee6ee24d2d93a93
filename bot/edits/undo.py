"""Taking edits back: exactly what they did, whatever has been edited since."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from bot.domain.edit_outcomes import Busy, Deleted, Gone, Merged, Setback
from bot.domain.edits import Edit, Purpose, Step
from bot.domain.proposals import State
from bot.domain.statement_json import (
    Json,
    Part,
    entity_in,
    extended,
    find_statement,
    merge,
    of_kind,
    parts,
    qualifier_parts,
    qualifiers_of,
    statements_of,
    without,
)
from bot.edits import edit_summary
from bot.edits.change_interface import change_for
from bot.edits.checks.item_history import History
from bot.edits.checks.merged_items import after_a_merge
from bot.edits.checks.recent_reverts import notice_reverts
from bot.edits.saving.batch_runner import BatchResult, Runner, Session, run_in_turn
from bot.edits.saving.lost_replies_and_conflicts import with_limits_of
from bot.edits.saving.wikibase_requests import deleted_or_merged
from bot.store.borders import Record
from bot.store.edits import Addition, UndoTarget, not_undone, watched


def undo(session: Session, written: Sequence[UndoTarget], max_edits: int | None) -> Iterator[BatchResult]:
    """A batch for each batch that is undone."""
    return run_in_turn((Undo(Runner(session, undoes=each.batch), each) for each in written), max_edits)


class Undo:
    def __init__(self, runner: Runner, written: UndoTarget) -> None:
        self.runner, self._written = runner, written
        self._history = History(runner.repository, runner.settings)
        self._piecewise: set[int] = set()
        """The proposals whose statement the wiki refuses when it is sent whole."""

    def start(self) -> None:
        """Record what people have already removed, so that it counts as their revert and cannot be reopened."""
        batch = self.runner.batch
        edits = watched(batch.engine, batch.wiki, written=self._written)
        notice_reverts(self.runner.repository, batch, self.runner.report, edits)

    def items(self) -> list[str]:
        return list(dict.fromkeys(each.edit.item for each in not_undone(self.runner.batch.engine, self._written)))

    def records(self, item: str) -> list[Record]:
        return [addition.record for addition in self._additions(item)]

    def try_otherwise(self, record: Record) -> bool:
        is_new = record.id not in self._piecewise
        self._piecewise.add(record.id)
        return is_new

    def prepare(self, item: str, records: Sequence[Record]) -> Edit | None:
        runner = self.runner
        entity = self._read(item, records)
        steps, changes = [], []
        for addition in (each for each in self._additions(item) if each.record in records):
            change = change_for(addition.record, runner.settings)
            theirs, _ = self._history.put_back(addition.step, entity, addition.edit.revision)
            written = after_a_merge(runner.repository, addition.step, entity)
            if (step := _reversal(written, runner.settings.ids.direction, entity, theirs)).changes:
                steps.append(step)
                changes.append(change)
            else:
                runner.ledger.conclude(addition.record, Gone("somebody has removed or changed it"))
        if not steps:
            return None
        batch, account = runner.batch.id, runner.repository.account
        text = edit_summary.undoing(changes, self._written.batch, batch)
        edit = Edit(batch, Purpose.UNDO, item, entity["pageid"], entity["lastrevid"], tuple(steps), text, account)
        if len(steps) > 1 or steps[0].proposal not in self._piecewise or not steps[0].after:
            return edit
        piece = _first_piece(steps[0])
        return replace(edit, steps=(piece,), piecewise=True, partial=parts(piece.after) != parts(steps[0].after))

    def problems(self) -> list[str]:
        outcomes = self.runner.ledger.outcomes
        failed = {id_ for id_, outcome in outcomes.items() if not isinstance(outcome, Busy | Deleted)}
        left = not_undone(self.runner.batch.engine, self._written)
        items = ", ".join(sorted({each.edit.item for each in left if each.record.id in failed}))
        if not items:
            return []
        return [f"what batch {self._written.batch} added still stands on {items}; the lines above say why"]

    def _read(self, item: str, records: Sequence[Record]) -> Json:
        """Raises a `Setback` if it cannot be edited. What was reverted does not stand on a merged item either."""
        try:
            self.runner.repository.check_access(item)
            entity = self.runner.repository.entity(item)
            if gone := deleted_or_merged(entity, item):
                raise Setback(gone)
        except Setback as setback:
            for record in records if isinstance(setback.outcome, Merged) else ():
                if record.state is State.REVERTED:
                    self.runner.ledger.conclude(record, Gone("somebody has removed or changed it"))
            raise
        return entity

    def _additions(self, item: str) -> list[Addition]:
        return not_undone(self.runner.batch.engine, self._written._replace(items=(item,)))


def _reversal(step: Step, direction: str, entity: Json, theirs: set[Part]) -> Step:
    """The step that takes this one back, on the statement as it is now. The parts in `theirs` stay.

    Directions that the step replaced come back only if nobody has changed the new ones. A statement that it removed
    comes back only if the item has none with that value.
    """
    current, old = find_statement(entity, step.statement), step.before
    if step.removed and not _as_written(step, direction, current, theirs):
        old = step.after and without(step.after, of_kind("reference", step.added))
    if old and not step.after and _has_the_value_of(old, entity):
        old = None
    after = merge(step.after, old, current, spare=theirs)
    return replace(step, before=current, after=after if old else with_limits_of(current, after, direction))


def _has_the_value_of(statement: Json, entity: Json) -> bool:
    value = statement["mainsnak"]
    return any(entity_in(each["mainsnak"]) == entity_in(value) for each in statements_of(entity, value["property"]))


def _as_written(step: Step, qualifier: str, current: Json | None, theirs: set[Part]) -> bool:
    """Whether the qualifier still has the bot's values. Old values that a half-done undo put back are ignored."""
    written = qualifier_parts(step.after, qualifier)
    same_value = of_kind("mainsnak", parts(step.after)) <= parts(current)
    return same_value and qualifier_parts(current, qualifier) - step.removed == written and not written & theirs


def _first_piece(step: Step) -> Step:
    """The part of an undo that one request can make.

    The wiki validates all of a statement that is sent whole, and refuses it for a fault in any part, such as somebody's
    reference to a deleted item. A request that names a single qualifier or reference passes.

    The bot's qualifiers are removed last, so that a half-done undo is not mistaken for somebody's revert.
    """
    assert step.before
    if references := of_kind("reference", step.removed):
        return replace(step, after=without(step.before, references))
    for qualifier in qualifiers_of(step.after or {}):
        if parts(grown := extended(step.before, [qualifier])) != parts(step.before):
            return replace(step, after=grown)
    return replace(step, after=without(step.before, step.removed))
