"""How far a round has come, and what it has found. It is stored as it goes, so a stopped round loses nothing."""

from collections.abc import Mapping

from msgspec.structs import replace

from bot.domain.proposals import Proposal
from bot.domain.watch_notices import Notice
from bot.settings import Settings
from bot.store.database import Engine
from bot.store.edits import Addition
from bot.store.watch import Mark, Marks, can_propose, put_removals
from bot.store.write_policy import Policy
from bot.util.stopping import Stop, Stopped
from bot.wiki.api import Wiki
from bot.wiki.entities import read_entities


class Progress:
    def __init__(self, engine: Engine, settings: Settings, stop: Stop) -> None:
        self.engine, self.settings, self.policy, self._stop = engine, settings, Policy.of(settings), stop
        self.wiki = Wiki(settings.wikis.wikibase, settings, stop)
        self.marks = Marks(engine, self.wiki.url)
        self.checked: list[Mark] = []
        self.notices: dict[int, Notice] = {}
        self.proposed: dict[tuple[str, int], Proposal | None] = {}
        """By item and written proposal. None withdraws what was proposed before."""

    def changed_items(self, checked: Mapping[str, int]) -> dict[str, int]:
        """Those that have changed since these revisions, with their latest; 0 for a deleted one."""
        changed = {}
        for id_, info in read_entities(self.wiki, checked, self.settings.limits.entity, props="info"):
            self._end_if_stopped()
            if isinstance(info, dict) and has_changed(info, checked[id_]):
                changed[id_] = info.get("lastrevid", 0)
        return changed

    def propose(self, addition: Addition, notice: Notice, *choices: Proposal) -> Notice:
        """Queue the first of the choices that has not been settled for this border before."""
        chosen = next((each for each in choices if can_propose(self.engine, self.wiki.url, each)), None)
        self.proposed[addition.edit.item, addition.record.id] = chosen
        return replace(notice, proposed=chosen.claim()) if chosen else notice

    def store(self) -> None:
        """The marks go last, so that after a crash the same is found again."""
        put_removals(self.engine, self.policy, self.proposed)
        self.marks.advance(self.checked, self.notices)
        self.checked, self.notices, self.proposed = [], {}, {}
        self._end_if_stopped()

    def _end_if_stopped(self) -> None:
        if self._stop:
            raise Stopped


def has_changed(entity: Mapping[str, int], checked: int) -> bool:
    """A lagging replica may answer with an older revision."""
    return bool(checked) if "missing" in entity else entity["lastrevid"] > checked
