"""Finding the names in a sentence, and which of some known places they stand for."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from bot.domain.places import Item
from bot.text.sentences import Link, Sentence

_WORD = re.compile(
    r"(?:[A-Z]\.){2,}(?![-–])|(?:Ste?|Mt|Ft|Co)\.|\w+(?:(?:\.?[-–‐‑]|['’ʻ](?!s\b)|[.,](?=\d))\w+)*|['’]s\b|\S"
)
_QUALIFIER = re.compile(r" \(.*|, .*")
_LONGEST_NAME = 12  # words

Key = tuple[str, ...]


class Naming(NamedTuple):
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


class Word(NamedTuple):
    text: str
    start: int
    end: int


class Mention(NamedTuple):
    """A name, as a range of words."""

    first: int
    stop: int
    items: tuple[str, ...] = ()
    """The known places that it fits equally well."""
    link: str = ""
    """The target of its link, where that is not known to lead to one of those places."""


def words(text: str) -> list[Word]:
    return [Word(match[0], *match.span()) for match in _WORD.finditer(text)]


@lru_cache(50_000)
def _pieces(word: str) -> Key:
    """A word without accents, case and punctuation. An abbreviation keeps its capitals: "IN" is not "In"."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", word) if not unicodedata.combining(c) and c not in ".'’ʻ")
    return tuple(piece if piece.isupper() else piece.casefold() for piece in re.findall(r"[\w,]+", bare))


class Gazetteer:
    """The names of a few places. Labels and titles outrank aliases, and those outrank shortened names."""

    def __init__(self, places: Sequence[Item], naming: Naming, linked: Mapping[str, str]) -> None:
        self._naming = naming
        self._ids = {place.id for place in places}
        site = f"{naming.language}wiki"
        self._linked = {**linked, **{place.sitelinks[site]: place.id for place in places if site in place.sitelinks}}
        ranked: dict[Key, dict[str, int]] = {}
        for place in places:
            for rank, key in self._keys(place):
                ranks = ranked.setdefault(key, {})
                ranks[place.id] = min(rank, ranks.get(place.id, rank))
        self._known: dict[Key, tuple[str, ...]] = {}
        for key, ranks in ranked.items():
            best = min(ranks.values())
            fitting = tuple(id_ for id_, rank in ranks.items() if rank == best)
            if best < 2 or len(fitting) == 1:
                self._known[key] = fitting
        self._openings = {key[:length] for key in self._known for length in range(1, len(key) + 1)}

    def _keys(self, place: Item) -> Iterator[tuple[int, Key]]:
        language = self._naming.language
        for rank, names in enumerate((place.names(language), place.other_names(language))):
            for name in names:
                if len(name) > 200 or name.islower():
                    continue
                plain = self._key(words(_QUALIFIER.sub("", name)))
                for each, key in ((rank, self._key(words(name))), (rank, plain), (2, self._core(plain))):
                    core = self._core(key)
                    if (core and not all(map(self._naming.is_bearing, core))) or (each < 2 and len(key) > 1):
                        yield each, key

    def _key(self, name: Sequence[Word]) -> Key:
        pieces = (self._naming.spellings.get(piece, piece) for word in name for piece in _pieces(word.text))
        return tuple(filter(None, pieces))

    def _core(self, key: Key) -> Key:
        """A name without the generic words at its ends."""
        spare = self._naming.generic | self._naming.particles
        first = 0
        while first < len(key) and key[first] in spare and (first or key[0] in self._naming.generic):
            first += 1
        stop = len(key)
        while stop > first and key[stop - 1] in spare:
            stop -= 1
        return key[first:stop]

    def mentions(self, sentence: Sentence, found: Sequence[Word]) -> list[Mention]:
        """Every name among the words of a sentence, known or not. The longest name wins."""
        links = {link.start: link for link in sentence.links}
        mentions, at = [], 0
        while at < len(found):
            link = links.get(found[at].start)
            mention = (link and self._linked_name(found, at, link)) or self._name(found, at)
            mentions += [mention] if mention else []
            at = mention.stop if mention else at + 1
        return self._with_shared_words(found, mentions)

    def _linked_name(self, found: Sequence[Word], first: int, link: Link) -> Mention | None:
        stop = next((at + 1 for at in range(first, len(found)) if found[at].end == link.end), 0)
        name = found[first:stop]
        if not any(word.text[0].isupper() for word in name):
            return None
        if (item := self._linked.get(link.target, "")) in self._ids:
            return Mention(first, stop, (item,))
        if not name[0].text[0].isupper() or (unlinked := self._name(found, first)) is None:
            return None
        items = unlinked.items if unlinked.stop >= stop else ()
        by_title = self._fit(self._key(words(link.target)))
        if (not item and set(by_title) & set(items)) or self._naming.is_about_a_border(link.target):
            return Mention(first, max(stop, unlinked.stop) if items else stop, items)
        if not item and by_title and not items:
            return Mention(first, stop, by_title, link.target)
        return Mention(first, unlinked.stop if items else stop, items, link.target)

    def _name(self, found: Sequence[Word], first: int) -> Mention | None:
        text = found[first].text
        if not text[0].isupper():
            return None
        stop = known = self._longest_known(found, first)
        if known <= first + 1 and self._naming.is_ordinary(text, first == 0):
            return None
        stop = max(stop, first + 1)
        while following := self._continues(found, first, stop, stop == known):
            stop = following
        if all(self._naming.is_bearing(word.text) for word in found[first:stop]):
            return None
        return Mention(first, stop, self._fit(self._key(found[first:stop])))

    def _longest_known(self, found: Sequence[Word], first: int) -> int:
        longest: int = first
        key: Key = ()
        for at in range(first, min(first + _LONGEST_NAME, len(found))):
            pieces = self._key(found[at : at + 1])
            if (key := key + pieces) not in self._openings:
                break
            if pieces and key in self._known and (found[at].text[0].isupper() or pieces[-1] in self._naming.generic):
                longest = at + 1
        return longest

    def _continues(self, found: Sequence[Word], first: int, stop: int, known: bool) -> int:
        """Where a name goes on to: over another capitalised word, or over the "of" in "Gulf of Finland"."""
        at, last = stop, found[stop - 1].text.lower()
        if not (known or last in self._naming.generic or self._naming.is_bearing(last)):
            while at < min(stop + 2, len(found)) and found[at].text in self._naming.particles:
                at += 1
            if at > stop and found[stop].text in self._naming.spellings:  # an article alone joins nothing
                return 0
        if at == len(found) or not found[at].text[0].isupper() or self._naming.is_ordinary(found[at].text, False):
            return 0
        return max(at + 1, self._longest_known(found, at) if at - first < _LONGEST_NAME else 0)

    def _fit(self, key: Key) -> tuple[str, ...]:
        if key in self._known:
            return self._known[key]
        if key and key[-1] not in self._naming.distinguishing and (core := self._core(key)) in self._known:
            return self._known[core]
        return ()

    def _with_shared_words(self, found: Sequence[Word], mentions: list[Mention]) -> list[Mention]:
        """Add the first of two names that share their ending, as in "North and South Dakota"."""
        by_first = {mention.first: mention for mention in mentions}
        inside = {at for mention in mentions for at in range(mention.first + 1, mention.stop)}
        for mention in mentions:
            ending, at = self._key(found[mention.first + 1 : mention.stop]), mention.first - 2
            while ending and at >= 0 and found[at + 1].text in self._naming.conjunctions and at not in inside:
                items = self._known.get(self._key(found[at : at + 1]) + ending)
                if found[at].text[0].isupper() and items and not by_first.get(at, Mention(0, 0)).items:
                    by_first[at] = Mention(at, at + 1, items)
                at -= 2
        return sorted(by_first.values())
