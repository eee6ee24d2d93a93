"""Marked text: what is left of wikitext once its templates, links and tags have been rendered.

A link is one character that numbers it, then its words, then `LINK_END`. An unknown template is one character that
numbers it. So lists, tables and sentences can be cut with no regard for what a link's target or a template holds.
"""

import html
import re
import unicodedata

from bot.text.page_blocks import OPAQUE

FIRST_LINK, FIRST_TEMPLATE, MOST_MARKS = 0xF0000, 0x100000, 0xFFFE
LINK_START, TEMPLATE = "[\U000f0000-\U000ffffd]", "[\U00100000-\U0010fffd]"
"""Regular expressions."""
LINK_END = "\ue000"
BREAK, ROW, GAP = "\ue001", "\ue002", "\ue003"
"""A line break, a list row and a paragraph break that HTML makes. Unlike a new line they end no table cell."""
NOTHING = "\u200b"
"""Holds the place of a footnote or picture, so that its line is not taken for a paragraph break."""
MARK = re.compile("([\ue000-\ue003\U000f0000-\U0010ffff])")
LINE_END = re.compile(f"[\n{BREAK}{ROW}{GAP}]")

_ENTITY = re.compile(r"&#?\w{1,10};")
_INVISIBLE = re.compile("[\0-\x08\u00ad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff]")
_FOOTNOTE = re.compile(
    r"\[(?:\d{1,3}|[a-z]|(?:not[ae]|nb|n|Anm\.?) ?\d{1,3}|[a-z ]{3,30} needed)\](?::\s?\d[\d–-]{0,10}(?!\w))?"
)
_STRETCH = re.compile(".{1,300}$|.{1,300} |.{1,300}")  # normalising takes quadratic time in a run of accents
_BREAKS = re.compile(f"([.!?,;:]?) ?[{BREAK}{ROW}{GAP}][{BREAK}{ROW}{GAP} ]*")


def without_marks(text: str) -> str:
    """A page's own private-use characters would be taken for marks."""
    return MARK.sub(OPAQUE, text)


def tidy(marked: str) -> str:
    """One line, with entities read, and without footnote marks, invisible characters and extra space."""
    text = _ENTITY.sub(lambda entity: without_marks(html.unescape(entity[0])), marked)
    text = " ".join(_FOOTNOTE.sub("", _INVISIBLE.sub("", text)).split())
    if not text.isascii():
        text = _STRETCH.sub(lambda stretch: unicodedata.normalize("NFC", stretch[0]), text)
    if BREAK in text or ROW in text or GAP in text:
        return _BREAKS.sub(lambda end: f"{end[1] or ','} ", text.strip(f" {BREAK}{ROW}{GAP}"))
    return text
