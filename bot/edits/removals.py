"""Never writing again what somebody once removed."""

from collections.abc import Mapping, Sequence

from bot.domain.outcomes import Doubted, Outcome, UndoneEarlier
from bot.domain.statements import Json
from bot.edits.changes import Change, taken_back
from bot.edits.history import History
from bot.edits.runner import Runner
from bot.store.borders import Record
from bot.store.edits import Clearance, cleared, remember, reopened


class Removals:
    def __init__(self, runner: Runner) -> None:
        self._engine, self._ledger = runner.batch.engine, runner.ledger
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
            clearance = Clearance(entity["lastrevid"], known[record.id].gap or gap)
            if doubt := _doubt(record, clearance.gap, was_shown=bool(known[record.id].gap)):
                self._ledger.conclude(record, doubt)
            else:
                clear.append(record)
            if clearance != known[record.id]:
                remember(self._engine, record, clearance)
        return clear


def _doubt(record: Record, gap: str, *, was_shown: bool) -> Outcome | None:
    """Send the proposal to review if the item's history could not be checked in full.

    That is not needed if a reviewer approved it after being told so, or chose the direction themselves, or if the bot
    only takes back its own work.
    """
    answered = record.correction or record.proposal.retracts or (record.reviewer and was_shown)
    return Doubted(gap) if gap and not answered else None
