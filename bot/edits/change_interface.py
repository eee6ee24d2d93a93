"""What a task supplies to `apply`."""

from collections.abc import Callable, Collection, Mapping
from pkgutil import resolve_name
from typing import Protocol

from msgspec.structs import replace

from bot.domain.edit_outcomes import Outcome
from bot.domain.evidence import Quote
from bot.domain.places import Item, Unavailable
from bot.domain.proposals import Proposal
from bot.domain.statement_json import Json
from bot.domain.wikidata_ids import Vocabulary
from bot.settings import Settings
from bot.store.borders import Record


class Change(Protocol):
    """A proposal as a change to one statement of an entity. Pure: the caller reads the wiki."""

    target: str
    """The item that the statement names."""
    adds: str
    """The property that the change adds."""
    related: tuple[str, ...]
    """Other items on whose statements the change depends."""
    heading: str
    undo_heading: str
    entry: str
    """For the edit summary, which lists the entries of an edit under one heading."""

    def obstacle(self, entity: Json) -> Outcome | None:
        """Why the change must not be made to the entity as it stands."""

    def obstacle_among(self, related: Mapping[str, Item | Unavailable]) -> Outcome | None:
        """Why the change must not be made, going by the items in `related` as they stand."""

    def without(self, quotes: Collection[Quote]) -> Proposal | None:
        """The proposal as it would be without these quotes; None if there would be none."""

    def statement(self, entity: Json) -> Json | None:
        """The statement as it should be, without the reference. None removes it."""

    def traces(self, entity: Json) -> set[str]:
        """The ids of the statements that hold a change like this one, whoever made it."""


def only_removes(proposal: Proposal) -> bool:
    return bool(proposal.retracts and not proposal.directions)


def change_for(record: Record, settings: Settings) -> Change:
    kind: Callable[[Proposal, Vocabulary], Change] = resolve_name(record.proposal.task.about.change)
    return kind(replace(record.proposal, directions=record.directions), settings.ids)
