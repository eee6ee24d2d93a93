"""What `watch` tells the operator."""

from datetime import datetime
from enum import StrEnum

from msgspec import Struct


class Happening(StrEnum):
    REVERT = "revert"
    """Somebody removed or replaced what the bot wrote."""
    CHANGE = "change"
    """Somebody changed the statement in another way, or its item is gone."""
    SOURCE = "changed source"
    MESSAGE = "message"


class Notice(Struct, frozen=True, omit_defaults=True):
    """One thing that happened on a wiki."""

    what: Happening
    page: str
    """An item, or the title of an article or a talk page."""
    detail: str = ""
    claim: str = ""
    """What the bot had written, in words."""
    site: str = ""
    """The Wikipedia; empty for the wiki that is edited."""
    revision: int = 0
    user: str = ""
    summary: str = ""
    at: datetime | None = None
    proposed: str = ""
    """What now waits for review because of it, in words."""
