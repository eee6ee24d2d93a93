"""A text as a row of words, before any is taken for a name or a compass point."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from bot.borders.readers.language import Language
from bot.borders.readers.patterns import Token
from bot.text.page import OPAQUE, Link, Text

PUNCTUATION = {
    **dict.fromkeys(",\n•·", "COMMA"),
    **dict.fromkeys("&/+", "AND"),
    **dict.fromkeys("-–—‐‑−", "DASH"),
    **dict.fromkeys("([", "OPEN"),
    **dict.fromkeys(")]", "CLOSE"),
    **dict.fromkeys(("'s", "’s"), "POSSESSIVE"),
    ";": "STOP",
    ":": "COLON",
    "°": "PARALLEL",
    OPAQUE: "UNSEEN",
}
_WORD = re.compile(r"\b(?:[A-Z]\.){2,}|\d+(?:[.,]\d+)*\w*|(?<=\w)['’]s\b|[\w\u0301]+|[^\w\s.'’ʻ\"“”„«»❝❞✥]|\n")
_HYPHENS = "-–‐‑"
_TIE = re.compile(r"(?:(?<=[^\W_])|(?<=[^\W\d_]\.)).[^\W_]")

KindsOf = Callable[[str], frozenset[str]]
"""Gives the kinds of a word in lower case."""
NextToken = tuple[int, Token]
"""The number of the word after a token, and that token."""


class Word(NamedTuple):
    text: str
    start: int
    end: int
    joined: bool = False
    """Whether a hyphen ties it to the word before."""


def words(text: str) -> list[Word]:
    """Words and punctuation, without full stops, quotation marks and the hyphens inside compounds."""
    found, joined = [], False
    for match in _WORD.finditer(text):
        start, end = match.span()
        if match[0] in _HYPHENS and _TIE.match(text, start):
            joined = True
        else:
            found.append(Word(match[0].replace(".", "").replace("\u0301", ""), start, end, joined))
            joined = False
    return found


_NO_WORD = Word("", 0, 0)


class Line:
    def __init__(self, text: Text, language: Language, kinds_of: KindsOf) -> None:
        self.text, self.language, self.words = text.text, language, words(text.text)
        self.lower = [self._spelled(word) for word in self.words]
        self._kinds = [frozenset({PUNCTUATION[w]}) if w in PUNCTUATION else kinds_of(w) for w in self.lower]
        self.links = {at: found for link in text.links for at, found in _words_of(link, self.words)}
        """By the first word of each link: the link, and the word after it."""

    def __getitem__(self, at: int) -> Word:
        """An empty word beyond either end."""
        return self.words[at] if 0 <= at < len(self.words) else _NO_WORD

    def kinds(self, at: int) -> frozenset[str]:
        return self._kinds[at] if 0 <= at < len(self.words) else frozenset()

    def is_dotted(self, at: int) -> bool:
        """Whether a dot follows the word in the middle of the text, as it does an abbreviation."""
        return 0 <= at < len(self.words) - 1 and self.text.startswith(".", self.words[at].end)

    def has_capital(self, first: int, stop: int) -> bool:
        return any(not word.text.islower() for word in self.words[first:stop] if word.text[0].isalpha())

    def token(self, first: int, stop: int, kinds: set[str] | frozenset[str]) -> Token:
        word = self.words[first]
        marks = _marks(word.text[0].isupper() and first > 0, word.joined, first in self.links)
        return Token(marks.union(kinds), word.start, self.words[stop - 1].end)

    def _spelled(self, word: Word) -> str:
        """In lower case, and with its dot if the language lists it so: Russian "с." is a village, "с" is "with"."""
        dotted = self.text[word.start : word.end + 1].lower()
        return dotted if dotted.endswith(".") and self.language.kinds(dotted) else word.text.lower()


@cache
def _marks(has_capital: bool, is_joined: bool, is_linked: bool) -> frozenset[str]:
    marks = {"CAPITAL": has_capital, "JOINED": is_joined, "LINKED": is_linked}
    return frozenset(filter(marks.get, marks))


def _words_of(link: Link, found: Sequence[Word]) -> Iterator[tuple[int, tuple[Link, int]]]:
    if inside := [at for at, word in enumerate(found) if link.start <= word.start < link.end]:
        yield inside[0], (link, inside[-1] + 1)
