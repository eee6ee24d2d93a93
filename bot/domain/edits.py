"""An edit to one item, as it is recorded before it is sent."""

from datetime import datetime
from enum import StrEnum

from msgspec import Struct

from bot.domain.statement_json import Json, Part, parts


class Purpose(StrEnum):
    ADD = "add"
    UNDO = "undo"
    REPAIR = "repair"
    """Puts back what an earlier edit overwrote."""


class Stage(StrEnum):
    SENT = "sent"
    """No answer is recorded yet, so the edit may or may not be saved."""
    NOT_FOUND = "not found"
    """It got no clear answer and is not in the item's history, but may yet arrive."""
    NOT_SAVED = "not saved"
    SAVED = "saved"
    """Nobody has checked yet whether another edit got in before it."""
    OVERWROTE = "overwrote"
    """Another edit got in before it, and the item awaits repair."""
    DONE = "done"


class Step(Struct, frozen=True):
    """What an edit does to one statement. None stands for a statement that does not exist."""

    proposal: int
    statement: str
    before: Json | None
    after: Json | None

    @property
    def added(self) -> set[Part]:
        return parts(self.after) - parts(self.before)

    @property
    def removed(self) -> set[Part]:
        return parts(self.before) - parts(self.after)

    @property
    def adds_a_claim(self) -> bool:
        """Whether it adds more than a reference."""
        return any(part.kind != "reference" for part in self.added)

    @property
    def changes(self) -> bool:
        return parts(self.after) != parts(self.before)


class Edit(Struct, frozen=True):
    batch: str
    purpose: Purpose
    item: str
    page: int
    base: int
    """The revision that was read."""
    steps: tuple[Step, ...]
    summary: str
    account: str
    repairs: int | None = None
    """The edit whose damage this one mends."""
    damage: tuple[Step, ...] = ()
    """If it overwrote another edit: the steps from what it saved to what it should have saved."""
    piecewise: bool = False
    """Its one step is sent as a request for single qualifiers or references, not as a whole statement."""
    partial: bool = False
    """A further edit must follow before its proposal is dealt with."""
    id: int = 0
    stage: Stage = Stage.SENT
    revision: int = 0
    sent: datetime | None = None
