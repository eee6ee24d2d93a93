"""Never writing again what somebody once removed."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from bot.domain.outcomes import Doubted, Outcome, Reverted, UndoneEarlier
from bot.domain.statements import Json
from bot.edits.changes import Change, change_for, taken_back
from bot.edits.history import History
from bot.edits.repository import deleted_or_merged
from bot.edits.runner import Runner
from bot.store.borders import Record
from bot.store.edits import Clearance, cleared, remember, reopened


class Removals:
    def __init__(self, runner: Runner) -> None:
        self._engine, self._ledger = runner.batch.engine, runner.ledger
        self._repository, self._settings = runner.repository, runner.settings
        self._history = History(runner.repository, runner.settings)

    def sift(self, records: Sequence[Record], changes: Mapping[int, Change], entity: Json) -> list[Record]:
        """Conclude the records that the history speaks against, and return the others.

        The histories of the items that were merged into this one count too.
        """
        known, allowed_again = cleared(self._engine, records), reopened(self._engine, records)
        about = {id_ for record in records for id_ in (changes[record.id].target, changes[record.id].adds)}
        since = min(each.revision for each in known.values())
        pasts = [(entity, self._history.past(entity, about, since)), *self._history.merged_in(entity, about, since)]
        gap = next((past.gap for _, past in pasts if past.gap), "")
        clear = []
        for record in records:
            removals = filter(None, (taken_back(changes[record.id], *each) for each in pasts))
            removal = min(removals, key=lambda each: isinstance(each, UndoneEarlier), default=None)
            if removal and not (isinstance(removal, UndoneEarlier) and record.id in allowed_again):
                self._ledger.conclude(record, removal)
                continue
            removal, far_gap = self._on_the_other_side(record)
            if removal:
                self._ledger.conclude(record, removal)
                continue
            clearance = Clearance(entity["lastrevid"], known[record.id].gap or gap or far_gap)
            if doubt := _doubt(record, clearance.gap, was_shown=bool(known[record.id].gap)):
                self._ledger.conclude(record, doubt)
            else:
                clear.append(record)
            if clearance != known[record.id]:
                remember(self._engine, record, clearance)
        return clear

    def _on_the_other_side(self, record: Record) -> tuple[Outcome | None, str]:
        """Where two statements are a pair, removing either is a no to both. Also gives any gap in that history."""
        proposal = record.proposal
        if not (proposal.task.about.is_paired and proposal.target):
            return None, ""
        turned = replace(proposal, subject=proposal.target, target=proposal.subject)
        change = change_for(replace(record, proposal=turned), self._settings)
        entity = self._repository.entity(turned.subject.id)
        if deleted_or_merged(entity, turned.subject.id) or change.traces(entity):
            return None, ""
        history, about = History(self._repository, self._settings), (change.target, change.adds)
        pasts = [(entity, history.past(entity, about)), *history.merged_in(entity, about)]
        removal = next((it for each in pasts if isinstance(it := taken_back(change, *each), Reverted)), None)
        gap = next((past.gap for _, past in pasts if past.gap), "")
        return removal and Reverted(f"on {turned.subject.id}, {removal.detail}"), gap


def _doubt(record: Record, gap: str, *, was_shown: bool) -> Outcome | None:
    """Send the proposal to review if the item's history could not be checked in full.

    That is not needed if a reviewer approved it after being told so, or chose the direction themselves, or if the bot
    only takes back its own work.
    """
    answered = record.correction or record.proposal.retracts or (record.reviewer and was_shown)
    return Doubted(gap) if gap and not answered else None
