"""The columns that the filters search in: what a proposal puts there, and how it is found again."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import sqlalchemy as sa

from bot.domain.proposals import Proposal
from bot.store.schema import proposals

MOST_WORDS = 12

_PLAIN = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"})
_SEPARATORS = re.compile(r"[\s|\-‐‑–—'’ʼ.,;/&()]+")
_QID = re.compile(r"q\d+$")
_BETWEEN_NAMES = re.compile(r"[,;/&]|\s(?:and|or|[-–]|belongs to|lies\s.{1,80}?\sof)\s", re.IGNORECASE)
"""Also the words of a claim, so that a heading can be pasted."""


@lru_cache(4096)
def fold(text: str) -> str:
    """Without case, accents and punctuation, so that "Neuchatel" finds "Neuchâtel"."""
    if not text.isascii():
        text = "".join(each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each))
    return _SEPARATORS.sub(" ", text.casefold().translate(_PLAIN)).strip()


def searchable(proposal: Proposal) -> dict[str, str]:
    """The values of those columns."""
    places = [place for place in (proposal.subject, proposal.target) if place]
    units = (*proposal.regions, proposal.subject)
    values = {
        "names": _listed(fold(place.label) for place in places),
        "regions": _listed(fold(name) for place in units for name in (place.id, place.label)),
        "doubts": _listed(dict.fromkeys(doubt.kind for doubt in proposal.doubts)) if proposal.doubts else "",
        "language": proposal.quotes[0].language if proposal.quotes else "",
    }
    return {name: value[: proposals.c[name].type.length] for name, value in values.items()}  # type: ignore[attr-defined]


def has_entry(column: sa.ColumnElement[str], entry: str) -> sa.ColumnElement[bool]:
    return sa.func.instr(column, f"|{entry}|") > 0


def entries(listed: str) -> list[str]:
    return listed.split("|")[1:-1]


def matching_names(search: str) -> sa.ColumnElement[bool]:
    """The proposals that have every word. If no proposal does, those of either of two places that it names."""
    names = [words for name in _BETWEEN_NAMES.split(search) if (words := fold(name).split())]
    words = [word for name in names for word in name][:MOST_WORDS]

    def every_word(table: Any) -> sa.ColumnElement[bool]:
        # "Niger and Nigeria" has "niger" twice, and so must the names.
        typed = " ".join(word for word in words if not _QID.match(word))
        repeated = {word: typed.count(word) for word in words if typed.count(word) > 1}
        often = (_occurrences(table.c.names, word) >= times for word, times in repeated.items())
        return sa.and_(sa.true(), *(_has(table, word, whole=False) for word in words), *often)

    if len(words) < 2:
        return every_word(proposals)
    halves = [half for cut in range(1, len(words)) for half in (words[:cut], words[cut:])]
    either = (_has(proposals, " ".join(name), whole=True) for name in (names[:MOST_WORDS] if names[1:] else halves))
    others = proposals.alias()
    return every_word(proposals) | (~sa.exists().where(every_word(others), others.c.proposes) & sa.or_(*either))


def _has(table: Any, text: str, *, whole: bool) -> sa.ColumnElement[bool]:
    if _QID.match(text):
        return sa.or_(table.c.subject == text.upper(), table.c.target == text.upper())
    return has_entry(table.c.names, text) if whole else sa.func.instr(table.c.names, text) > 0


def _occurrences(text: Any, word: str) -> sa.ColumnElement[int]:
    """Each is made one byte longer."""
    return sa.func.length(sa.func.replace(text, word, f"{word}|")) - sa.func.length(text)


def _listed(names: Iterable[str]) -> str:
    return "".join(f"|{name}" for name in names) + "|"
