"""Where the reader stands within a sentence.

A verb or noun of bordering opens a *frame*. Within it a side either follows its list ("Dray to the north") or comes
*ahead* of it ("to the north by Dray") and waits until something ends the list.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from bot.borders.english.clauses import Clause
from bot.borders.english.findings import Wording
from bot.borders.english.lists import (
    members,
)
from bot.borders.english.rows import Phrase, X, say
from bot.domain.proposals import Reason


class Frame(NamedTuple):
    wording: Wording
    head: list[Phrase]
    doubt: Reason | None = None
    loose: bool = False
    """It does not speak of a border, so "in the north" may well mean inside the subject."""
    begun: bool = False
    """Its head is complete, and its list has begun."""


@dataclass
class State:
    clause: Clause
    frame: Frame | None = None
    item: list[Phrase] = field(default_factory=list)
    """What was read since the last side or the opening of the frame."""
    ahead: list[Phrase] = field(default_factory=list)

    @property
    def waiting(self) -> bool:
        return bool(self.ahead) and not members(self.item)


AROUND = Frame(Wording.BESIDE, [X, say("has")], loose=True, begun=True)
