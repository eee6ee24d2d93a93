"""The age rule for the neighbour's statement that an edit follows."""

from datetime import UTC, datetime

from bot.domain.age_rule import AgeRule
from bot.domain.compass import opposites
from bot.domain.edit_outcomes import Outcome, TooNew
from bot.domain.entity_json import parse_item
from bot.domain.evidence import ApprovedBack, StatementBack
from bot.domain.places import Item
from bot.domain.proposals import State
from bot.domain.references import followed_statement
from bot.edits.change_interface import Change
from bot.edits.checks.merged_items import Merges, with_present_ids
from bot.edits.saving.wikibase_requests import Reader
from bot.settings import Settings
from bot.store.borders import Record, mirror_of
from bot.store.database import Engine


class StatementAge:
    def __init__(self, reader: Reader, engine: Engine, settings: Settings) -> None:
        self._reader, self._engine, self._settings = reader, engine, settings

    def obstacle(self, record: Record, change: Change, merges: Merges) -> Outcome | None:
        """Unless a person has seen it, the change must fit the neighbour as that stood at the cutoff, too."""
        rule = AgeRule(self._settings.gate.min_age_days, datetime.now(UTC))
        followed = followed_statement(record.proposal)
        if record.is_reviewed or not (rule.days and followed) or self._is_own(record, followed):
            return None
        info = self._reader.entities([change.target])[change.target]
        if not ("modified" in info and rule.is_young(datetime.fromisoformat(info["modified"]))):
            return None
        if older := self._reader.as_it_stood(info, rule):
            neighbour = parse_item(with_present_ids(older, merges), self._settings.ids)
            if isinstance(neighbour, Item) and not change.obstacle_among({change.target: neighbour}):
                return None
        return TooNew(f"the statement on {change.target} has not stood as it is for {rule.days:g} days")

    def _is_own(self, record: Record, followed: StatementBack) -> bool:
        """What the bot has written itself passed the age rule, or a review, at that time."""
        with self._engine.connect() as connection:
            mirror = mirror_of(connection, record)
        if not (mirror and mirror.state is State.WRITTEN):
            return isinstance(followed, ApprovedBack)
        return set(opposites(mirror.directions)) == set(followed.directions) and not followed.copied
