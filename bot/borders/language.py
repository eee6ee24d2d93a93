"""What a language supplies so that its Wikipedia can be read for directions."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct

from bot.domain.compass import Direction
from bot.domain.evidence import Span
from bot.domain.proposals import Reason
from bot.text import Sentence
from bot.text.mentions import Gazetteer
from bot.text.names import Naming


class Claim(Struct, frozen=True):
    """One wording's word on where a neighbour lies, and the question that puts it to the model."""

    neighbour: str
    directions: tuple[Direction, ...]
    wording: str
    sentence: str
    section: str
    spans: tuple[Span, ...]
    premise: str
    hypothesis: str
    doubt: Reason | None = None
    link: str = ""
    """Where the name links to, if that is not known to be the neighbour."""

    @property
    def question(self) -> tuple[str, str]:
        return self.premise, self.hypothesis


class Language(NamedTuple):
    naming: Naming
    has_compass_word: Callable[[str], object]
    links_near_sides: Callable[[Sentence], list[str]]
    """The link targets that could be neighbours in a sentence that could give directions."""
    is_about_location: Callable[[tuple[str, ...]], bool]
    """Whether these headings mark a section worth reading when the lead is silent."""
    claims: Callable[[Sequence[Sentence], Gazetteer, str], Iterator[Claim]]
    """The claims in some sentences about the subject with the given id."""

    @property
    def code(self) -> str:
        return self.naming.language

    @property
    def site(self) -> str:
        return f"{self.code}wiki"
