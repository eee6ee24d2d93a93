"""Whether the bot may still remove or correct its own edit: the reason must hold, and the addition be its own."""

from functools import cached_property

from bot.domain.edit_outcomes import Outcome, ReasonGone, Stale
from bot.domain.removals import JUDGED_WRONG, MISLEADING_REFERENCE
from bot.domain.statement_json import Json
from bot.edits.checks.item_history import History
from bot.edits.checks.lost_sources import Sources
from bot.edits.saving.wikibase_requests import Reader, without_retries
from bot.settings import Settings
from bot.store.borders import Record
from bot.store.database import Engine
from bot.store.edits import Addition
from bot.store.watch import additions_with
from bot.util.stopping import Stop


class RemovalGrounds:
    """Make a new one for every attempt."""

    def __init__(self, reader: Reader, engine: Engine, settings: Settings, stop: Stop) -> None:
        self._history, self._engine, self._settings, self._stop = History(reader, settings), engine, settings, stop

    def obstacle(self, record: Record, entity: Json) -> Outcome | None:
        if not (step := record.proposal.retracts):
            return None
        with self._engine.connect() as connection:
            addition = additions_with(connection, [step.proposal]).get(step.proposal)
        if not addition:
            return Stale("the bot's edit was undone, so what stands now is somebody else's")
        theirs, gap = self._history.put_back(step, entity, addition.edit.revision)
        if theirs:
            return Stale("somebody removed it and it was put back, so it is no longer the bot's")
        if gap:
            return Stale("the item's history does not show that it is still the bot's; look at it, and use `undo`")
        return self._reason_is_gone(record, addition)

    def _reason_is_gone(self, record: Record, addition: Addition) -> Outcome | None:
        """A reviewer's own directions rest on no source.

        A misleading reference needs no look, since its change asks for the very statement that the reviewer saw.
        """
        reason = record.proposal.doubts[0].kind
        if reason == MISLEADING_REFERENCE.kind or record.correction:
            return None
        if reason == JUDGED_WRONG.kind:
            return None if addition.record.standing.rejections else ReasonGone("the spot check's verdict was changed")
        return None if self._sources.lost(addition) else ReasonGone("the source supports the bot's edit again")

    @cached_property
    def _sources(self) -> Sources:
        return Sources(self._engine, without_retries(self._settings), self._stop)
