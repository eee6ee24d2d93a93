"""Sending one edit, finding out what became of it, and mending what it overwrote.

`baserevid` is no lock: if somebody edits a statement between the bot's read and its write, Wikibase silently
replaces their version. No request prevents that, so the window is kept short and checked afterwards.
"""

import logging
from collections.abc import Collection
from datetime import timedelta
from functools import partial

from msgspec.structs import replace

from bot.domain.edit_outcomes import Conflict, Failed, Outcome, Retry, Saved, Setback, Undone
from bot.domain.edits import Edit, Purpose, Stage, Step
from bot.domain.statement_json import Json, extended, find_statement, merge, parts, qualifier_parts, qualifiers_of
from bot.edits import edit_summary
from bot.edits.change_interface import change_for
from bot.edits.checks.item_history import Past, taken_back
from bot.edits.saving.errors_and_retries import may_be_saved, outcome_of
from bot.edits.saving.wikibase_requests import Repository, deleted_or_merged
from bot.settings import Settings
from bot.store.borders import Record
from bot.store.database import now
from bot.store.edits import Ledger
from bot.wiki.errors import ServiceError

log = logging.getLogger(__name__)

LATEST_ARRIVAL = timedelta(minutes=10)
"""How long an unanswered edit may still be on its way. Wikimedia ends a request after 200 s."""


class Writer:
    def __init__(self, repository: Repository, ledger: Ledger, settings: Settings) -> None:
        self._repository, self._ledger, self._settings = repository, ledger, settings

    def send(self, edit: Edit, records: Collection[Record] = ()) -> bool:
        """Record the intent, send the edit and settle it. False, with nothing sent, if the ledger refuses."""
        intent = self._ledger.intend(edit, records)
        if intent is None:
            return False
        try:  # after the ledger, which may have waited for a lock, so that nothing comes between this and the write
            if self._repository.entities([edit.item])[edit.item].get("lastrevid") != edit.base:
                raise Setback(Conflict("the item changed while it was being checked"))
        except Exception:
            self._ledger.not_saved(intent, for_sure=True)
            raise
        self._save(intent)
        self.settle(edit.item)
        return True

    def settle(self, item: str) -> None:
        """Bring the ledger into line with the wiki for this item, and repair it. Safe to repeat after any crash."""
        for edit in self._ledger.unsettled(item):
            if edit.stage in (Stage.SENT, Stage.NOT_FOUND):
                edit = self._look_for(edit)
            if edit.stage is Stage.SAVED:
                self._check(edit)
        if damaged := [edit for edit in self._ledger.unsettled(item) if edit.stage is Stage.OVERWROTE]:
            self._repair(max(damaged, key=lambda edit: edit.revision))  # later damage lies on top of earlier

    def _save(self, edit: Edit) -> None:
        try:
            revision = self._repository.save(edit)
        except ServiceError as error:
            outcome = outcome_of(error)
            if not may_be_saved(outcome):
                self._ledger.not_saved(edit, for_sure=True)
            elif self._look_for(edit).stage is Stage.SAVED:
                return
            raise Setback(outcome) from None
        if revision is None:
            self._ledger.changed_nothing(edit)
            if edit.purpose is not Purpose.REPAIR:
                raise Setback(Conflict("the wiki saw no change in the edit"))
        else:
            self._ledger.saved_as(edit, revision)

    def _look_for(self, edit: Edit) -> Edit:
        """Look in the item's history for an edit that got no answer, by its account, its batch and its statements."""
        overdue = edit.sent is not None and now() - edit.sent > LATEST_ARRIVAL
        known = self._ledger.known_revisions(edit.item) | {edit.base}
        ours = [
            each.id
            for each in self._repository.revisions(edit.page, edit.base)
            if each.id not in known and each.user == edit.account and edit.batch in each.comment
        ]
        rivals = [each for each in self._ledger.unsettled(edit.item) if each.batch == edit.batch and not each.revision]
        for saved in self._repository.contents(ours):
            is_nearest = all(_distance(edit, saved) <= _distance(each, saved) for each in rivals)
            if is_nearest and not any(rebased(step, saved).changes for step in edit.steps):
                return self._ledger.saved_as(edit, saved["lastrevid"])
        self._ledger.not_saved(edit, for_sure=overdue)
        return edit

    def _check(self, edit: Edit) -> None:
        """Check whether another edit got in between the bot's read and its write, and record what must be repaired."""
        revisions = list(self._repository.revisions(edit.page, edit.base))
        if revisions and all(each.id != edit.revision for each in revisions):
            raise Setback(Conflict(f"revision {edit.revision} is not in the item's history yet"))
        parent = next((each.parent for each in revisions if each.id == edit.revision), edit.base)
        unseen = [each.id for each in revisions if edit.base < each.id <= parent and not edit.piecewise]
        between = sorted(self._repository.contents(unseen), key=lambda entity: int(entity["lastrevid"]))

        results: dict[int, Outcome] = {}
        damage, records = [], self._ledger.records(edit)
        for step in edit.steps:
            obstacle, due = None, step.after
            if between:
                obstacle = self._obstacle(records[step.proposal], between) if edit.purpose is Purpose.ADD else None
                theirs = find_statement(between[-1], step.statement)
                due = (
                    theirs
                    if obstacle or (edit.purpose is Purpose.UNDO and _is_rival(step, theirs))
                    else merge(step.before, step.after, theirs)
                )
                due = due if step.after else with_limits_of(theirs, due, self._settings.ids.direction)
            if (mending := replace(step, before=step.after, after=due)).changes:
                damage.append(mending)
            if edit.purpose is not Purpose.REPAIR and not edit.partial:
                done = Saved if edit.purpose is Purpose.ADD else Undone
                results[step.proposal] = obstacle or done(f"revision {edit.revision}")
        if damage:
            log.warning("%s: revision %d clashed with revision %d, made just before", edit.item, edit.revision, parent)
        self._ledger.checked(edit, results, damage)

    def _obstacle(self, record: Record, between: list[Json]) -> Outcome | None:
        """What the bot would have found, had it read the item later."""
        change = change_for(record, self._settings)
        return change.obstacle(between[-1]) or taken_back(change, between[-1], Past(between))

    def _repair(self, edit: Edit) -> None:
        """Restore the other edit in the item as it is now. A repair is an edit too, and is checked like any other."""
        entity = self._repository.entity(edit.item)
        gone = deleted_or_merged(entity, edit.item)
        steps = () if gone else tuple(step for each in edit.damage if (step := rebased(each, entity)).changes)
        if not steps:
            log.warning("%s: nothing to restore after revision %d: %s", edit.item, edit.revision, gone or "mended")
            self._ledger.checked(edit, {})
            return self.settle(edit.item)
        text = edit_summary.repairing(edit.revision, edit.batch)
        base, account = entity["lastrevid"], self._repository.account
        try:
            if not self.send(
                Edit(edit.batch, Purpose.REPAIR, edit.item, edit.page, base, steps, text, account, edit.id)
            ):
                raise Setback(Conflict("another job took the item over"))
        except Setback as setback:
            if setback.outcome.retry is Retry.NOW or setback.outcome.wiki_wide:
                raise
            raise Setback(Failed(f"cannot restore what revision {edit.revision} overwrote: {setback}")) from None
        log.warning("%s: restored the edit that revision %d clashed with", edit.item, edit.revision)
        return None


def rebased(step: Step, entity: Json) -> Step:
    """The same change, made to the statement as the entity has it now."""
    current = find_statement(entity, step.statement)
    return replace(step, before=current, after=merge(step.before, step.after, current))


def with_limits_of(statement: Json | None, left: Json | None, direction: str) -> Json | None:
    """What is left of the bot's statement for others' sake keeps its dates and the like, or it would claim more."""
    limits = (each for each in qualifiers_of(statement or {}) if each["property"] != direction)
    return left and extended(left, limits)


def _is_rival(step: Step, theirs: Json | None) -> bool:
    """Whether the other editor changed a qualifier to which the step gives a value. Their values then stand alone."""
    before, after = (partial(qualifier_parts, each) for each in (step.before, step.after))
    properties = {each["property"] for each in qualifiers_of(step.after or {})}
    return any(after(each) - before(each) and qualifier_parts(theirs, each) != before(each) for each in properties)


def _distance(edit: Edit, entity: Json) -> int:
    """In how many parts the entity differs from the edit.

    Not always 0 for a saved edit, as the wiki normalises old values.
    """
    return sum(len(parts(find_statement(entity, step.statement)) ^ parts(step.after)) for step in edit.steps)
