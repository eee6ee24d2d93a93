"""What a page is made of. `headings` go from the top level down, and are empty in the lead."""

from collections.abc import Mapping
from typing import NamedTuple

OPAQUE = "\ufffc"
"""Stands in a text for whatever a reader would see there but we cannot render."""
COMPASS_ROSE = "✥"
"""Stands for a picture of one, which shows that the table around it is a map. Other pictures leave nothing."""


class Link(NamedTuple):
    start: int
    end: int
    target: str
    section: str = ""
    """The part of the target after "#"."""


class Text(NamedTuple):
    text: str
    links: tuple[Link, ...] = ()
    templates: tuple[str, ...] = ()
    """The wikitext of the unknown templates behind its opaque tokens."""
    is_too_long: bool = False
    """It stands for a text that is past a limit."""


class Paragraph(NamedTuple):
    headings: tuple[str, ...]
    sentences: tuple[Text, ...]


class Entry(NamedTuple):
    """One row of a list."""

    headings: tuple[str, ...]
    depth: int
    term: bool
    """Whether it is a ";" row, which names what the next rows describe."""
    text: Text


class Cell(NamedTuple):
    text: Text
    """A line break or a list row in it is "\\n"."""
    header: bool = False


class Table(NamedTuple):
    headings: tuple[str, ...]
    caption: Text
    rows: tuple[tuple[Cell, ...], ...]
    """A cell that spans rows or columns stands in each of them."""


class Template(NamedTuple):
    """A template that we cannot render and that stands by itself or has named fields: an infobox, a neighbour box."""

    headings: tuple[str, ...]
    name: str
    fields: Mapping[str, Text]
    """Like the name, the keys are case-folded, with spaces for underscores. Unnamed fields are "1", "2" and so on."""
    wikitext: str = ""


Block = Paragraph | Entry | Table | Template
