"""Noticing that people take the bot's edits back."""

from collections.abc import Collection
from datetime import timedelta

from bot.domain.edit_outcomes import Halted, Reverted, Setback
from bot.domain.edits import Step
from bot.domain.statement_json import Json, find_statement, of_kind, parts, statements_of
from bot.edits.checks.merged_items import after_a_merge
from bot.edits.saving.wikibase_requests import Repository
from bot.settings.editing import Editing
from bot.store.batches import Batch
from bot.store.database import now
from bot.store.edits import ReportOutcome, WatchedEdit, not_undone, record_check, reverted_edits, watched


def check_reverts(repository: Repository, batch: Batch, editing: Editing, report: ReportOutcome, latest: int) -> None:
    """Check the `latest` edits for reverts, record those, and halt if there are too many."""
    notice_reverts(repository, batch, report, watched(batch.engine, batch.wiki, latest))
    count = reverted_edits(batch.engine, batch.wiki, now() - timedelta(hours=editing.revert_hours))
    if count >= editing.max_reverts:
        raise Setback(
            Halted(
                f"{count} edits were found reverted within {editing.revert_hours:g} hours. `borderbot status` lists "
                "them; once you know why, raise editing.max_reverts or let that time pass"
            )
        )


def notice_reverts(repository: Repository, batch: Batch, report: ReportOutcome, edits: Collection[WatchedEdit]) -> None:
    """Record which additions of these edits somebody has removed or changed. A merged item is followed."""
    items = repository.entities({edit.item for edit in edits})
    for edit in edits:
        if not _is_newer(items[edit.item], edit) or not _is_newer(entity := repository.entity(edit.item), edit):
            continue
        made = not_undone(batch.engine, edit)
        steps = ((record, after_a_merge(repository, step, entity)) for record, _, step in made)
        missing = [record for record, step in steps if not stands(step, edit.item, entity)]
        for record in record_check(batch, edit, entity["lastrevid"], missing):
            report(record, Reverted("somebody removed or changed it, so it is never written again"))


def _is_newer(entity: Json, edit: WatchedEdit) -> bool:
    """Whether the item has changed since the last check. A lagging replica may answer with an older revision."""
    return "missing" not in entity and entity["lastrevid"] > edit.revision


def stands(step: Step, item: str, entity: Json) -> bool:
    """Whether the addition is still there. A merge gives statements new ids, so after one they are found by value."""
    if entity["id"] == item or not step.after:
        return _holds(find_statement(entity, step.statement), step)
    value = of_kind("mainsnak", parts(step.after))
    moved = statements_of(entity, step.after["mainsnak"]["property"])
    return any(value <= parts(statement) and _holds(statement, step) for statement in moved)


def _holds(statement: Json | None, step: Step) -> bool:
    """Removing the bot's reference is not a revert; deprecating a new statement is."""
    if step.after is None:
        return statement is None
    if statement is None or (step.before is None and statement["rank"] == "deprecated"):
        return False
    present = parts(statement)
    added = {part for part in step.added if part.kind in ("mainsnak", "qualifier")}
    return added <= present and not step.removed & present
