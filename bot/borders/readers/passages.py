"""A passage: one sentence, row or cell, with all that stands around it."""

from enum import StrEnum
from itertools import accumulate
from typing import NamedTuple

from bot.borders.readers.patterns import Point
from bot.domain.compass import Direction
from bot.domain.proposals import Reason
from bot.text.page import Text


class Form(StrEnum):
    SENTENCE = "sentence"
    ROW = "list row"
    TABLE = "table"
    BOX = "box"


class Surroundings(NamedTuple):
    headings: tuple[str, ...] = ()
    """From the top level down. A short line that stands by itself counts as one."""
    earlier: tuple[Text, ...] = ()
    """The last few sentences before, which tell whom a pronoun means."""
    lead_in: Text | None = None
    """The sentence that introduces it, such as "It borders:"."""
    labels: tuple[Text, ...] = ()
    """A caption or title, parent rows, and header and divider rows."""
    notes: tuple[Text, ...] = ()
    """The other cells of its row."""
    centres: tuple[Text, ...] = ()
    """What a box or a compass rose gives as its own place."""
    is_quoted: bool = False

    def under(self, *labels: Text) -> "Surroundings":
        return self._replace(labels=(*self.labels, *(label for label in labels if label.text)))

    @property
    def lines(self) -> list[Text]:
        """What a person must see to judge the passage."""
        return [*map(Text, self.headings), *filter(None, [self.lead_in]), *self.labels, *self.notes]


class Passage(NamedTuple):
    form: Form
    text: Text
    around: Surroundings
    side: Point | None = None
    """The direction that a cell has by its field or position. Its text then begins with a word for it."""
    doubt: Reason | None = None
    """Why the layout alone makes it unsure."""

    @classmethod
    def placed(cls, form: Form, word: str, direction: Direction, cell: Text, around: Surroundings) -> "Passage":
        return cls(form, joined(Text(word), cell), around, Point(0, len(word), direction))

    @property
    def content(self) -> Text:
        """Its text, with the word for its side blanked out."""
        start = self.side.end + 1 if self.side else 0
        return self.text._replace(text=" " * start + self.text.text[start:])


def joined(*texts: Text) -> Text:
    """Such as "North: Dray" from "North" and "Dray"."""
    parts = [*(text.text.rstrip(": ") for text in texts[:-1]), texts[-1].text]
    starts = accumulate((len(part) + 2 for part in parts), initial=0)
    links = (
        link._replace(start=link.start + start, end=link.end + start)
        for text, start in zip(texts, starts, strict=False)
        for link in text.links
    )
    return Text(": ".join(parts), tuple(links), tuple(each for text in texts for each in text.templates))
