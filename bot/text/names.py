"""Words, and the forms in which place names are compared."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

_WORD = re.compile(
    r"(?:[A-Z]\.){2,}(?![-–])|(?:Ste?|Mt|Ft|Co)\."
    r"|[A-Z]\w+(?<![Oo]rth)(?<!outh)(?<!ast)(?<!est)(?=[-–](?:north|south|east|west)(?:east|west)?\b)"  # "Dray-north"
    r"|\w+(?:(?:\.?[-–‐‑]|['’ʻ](?!s\b)|[.,](?=\d))\w+)*|['’]s\b|\S"
)
_QUALIFIER = re.compile(r" \(.*|, .*")

Key = tuple[str, ...]


class Word(NamedTuple):
    text: str
    start: int
    end: int


def words(text: str) -> list[Word]:
    return [Word(match[0], *match.span()) for match in _WORD.finditer(text)]


@lru_cache(50_000)
def _pieces(word: str) -> Key:
    """A word without accents, case and punctuation. An abbreviation keeps its capitals: "IN" is not "In"."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", word) if not unicodedata.combining(c) and c not in ".'’ʻ")
    return tuple(piece if piece.isupper() else piece.casefold() for piece in re.findall(r"[\w,]+", bare))


@dataclass(frozen=True, eq=False)
class Naming:
    """How a language builds place names. All words are in lower case."""

    language: str
    generic: frozenset[str]
    """Words such as "province" that a name may have or lack."""
    distinguishing: frozenset[str]
    """Generic words that make another place of a name: Kansas City is not Kansas."""
    particles: frozenset[str]
    """Small words that join the parts of one name."""
    conjunctions: frozenset[str]
    spellings: Mapping[str, str]
    """Words to compare as other words, or (where empty) to ignore."""
    is_ordinary: Callable[[str, bool], bool]
    """Whether a capitalised word is no name by itself, given whether it opens the sentence."""
    is_bearing: Callable[[str], bool]
    is_about_a_border: Callable[[str], bool]
    """Whether an article title is like "France–Spain border", which is linked under the neighbour's name."""

    def key(self, name: Sequence[Word]) -> Key:
        pieces = (self.spellings.get(piece, piece) for word in name for piece in _pieces(word.text))
        return tuple(filter(None, pieces))

    def core(self, key: Key) -> Key:
        """A name without the generic words at its ends."""
        first, stop = 0, len(key)
        while first < stop and (key[first] in self.generic or (first and key[first] in self.particles)):
            first += 1
        while stop > first and (key[stop - 1] in self.generic or key[stop - 1] in self.particles):
            stop -= 1
        return key[first:stop]

    @lru_cache(20_000)  # noqa: B019 (there is one Naming a language)
    def keys(self, names: tuple[str, ...], aliases: tuple[str, ...]) -> list[tuple[int, Key]]:
        """The forms of a place's name with their rank: 0 for its names, 1 for aliases, 2 for shortened ones."""
        forms = []
        for rank, group in enumerate((names, aliases)):
            for name in (name for name in group if len(name) < 200 and not name.islower()):
                plain = self.key(words(_QUALIFIER.sub("", name)))
                forms += [(rank, self.key(words(name))), (rank, plain), (2, self.core(plain))]
        # "North Province" is a name, but neither "North" nor "Province" is.
        return [
            (rank, key)
            for rank, key in forms
            if (rank < 2 and len(key) > 1) or not all(map(self.is_bearing, self.core(key)))
        ]

    @lru_cache(5_000)  # noqa: B019
    def pieces_of(self, text: str) -> frozenset[str]:
        return frozenset(self.key(words(text)))
