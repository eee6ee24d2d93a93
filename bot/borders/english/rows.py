"""The phrases that a sentence is made of, and rows of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from bot.domain.compass import Direction
from bot.text.names import Word


class Kind(Enum):
    WORD = auto()
    NAME = auto()
    SELF = auto()  # it, the country, the subject's name
    SIDE = auto()  # to the north
    BEYOND = auto()  # north of
    EDGE = auto()  # northern border, northern neighbour
    VERB = auto()


class Sense(Enum):
    BORDERS = auto()
    BORDERED = auto()
    NEXT_TO = auto()
    SHARES = auto()
    LIES = auto()
    FORMS = auto()
    INCLUDES = auto()
    OTHER = auto()


@dataclass(eq=False, slots=True)
class Phrase:
    kind: Kind
    words: Sequence[Word] = ()
    word: str = ""
    """In lower case: the word itself, a side's preposition, or the head of an edge, a verb or a self."""
    # Names
    items: tuple[str, ...] = ()
    link: str = ""
    # Compass phrases
    points: dict[Direction, Sequence[Word]] = field(default_factory=dict)
    anchored: bool = False
    """It says outright that it is seen from the subject: "north of it"."""
    inside: bool = False
    """It names a part of the subject: "in the north of the county"."""
    owner: str = ""
    """The word for the subject in either of those: "it", "county"."""
    bracketed: bool = False
    # Verbs
    sense: Sense | None = None
    finite: bool = False
    denied: bool = False
    """Past, negated or merely possible."""

    def says(self, *options: str) -> bool:
        return self.word in options and self.kind is Kind.WORD

    def among(self, words: frozenset[str]) -> bool:
        return self.word in words and self.kind is Kind.WORD


NOTHING = Phrase(Kind.WORD)
X = Phrase(Kind.SELF)


def say(word: str, sense: Sense | None = None) -> Phrase:
    """A word that the sentence leaves understood."""
    return Phrase(Kind.WORD, word=word, sense=sense)


class Row(list[Phrase]):
    def at(self, index: int) -> Phrase:
        return self[index] if 0 <= index < len(self) else NOTHING

    def word(self, index: int) -> str:
        return phrase.word if 0 <= index < len(self) and (phrase := self[index]).kind is Kind.WORD else ""

    def skip(self, index: int, words: frozenset[str]) -> int:
        while self.word(index) in words:
            index += 1
        return index

    def span(self, first: int, stop: int) -> list[Word]:
        return [word for phrase in self[first:stop] for word in phrase.words]

    def merged(self, rule: Callable[["Row", int, "Row"], "Merge"], may_open: Callable[[str], bool]) -> "Row":
        """From left to right, try a rule at each word that may open its phrase. It also sees the new row so far."""
        done, stop = Row(), 0
        for at, phrase in enumerate(self):
            if at < stop:
                continue
            if may_open(phrase.word) and (made := rule(self, at, done)):
                phrase, stop = made
                phrase.words = self.span(at, stop)
            done.append(phrase)
        return done

    @property
    def last(self) -> Phrase:
        return self[-1] if self else NOTHING


Merge = tuple[Phrase, int] | None
"""A new phrase, and where it ends in the old row."""
