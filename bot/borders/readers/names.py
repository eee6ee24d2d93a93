"""The forms that the name of a known place can take, and which place a run of words names."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from functools import cached_property, lru_cache
from itertools import takewhile
from typing import NamedTuple

from bot.borders.readers.language import Language
from bot.borders.readers.word_splitting import Word, words
from bot.domain.places import Item
from bot.text.page import Link

_QUALIFIER = re.compile(r" \(.*|, .*| [A-Z]{2}$")
_SUFFIX = re.compile(r"-[a-zè]{2,4}-[A-ZÉ].*")  # its own article calls Dray-sur-Loire "Dray"
_LONGEST_ABBREVIATION = 3
_LONGEST_NAME = 200
_SHORTEST_STEM = 3
_CLUE = 6
_ACCENTS = re.compile("[\u0300-\u036f]")


class Rank(IntEnum):
    """How surely a form of a name means the place."""

    NAME = 0
    ALIAS = 1
    SHORTENED = 2
    INFLECTED = 3
    CLIPPED = 4
    """The first part of a long name, as "Frankfurt" is of "Frankfurt am Main"."""


Key = tuple[str, ...]


def _bare(text: str) -> str:
    return text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", text))


@lru_cache(200_000)
def _folded(word: str, language: Language) -> str:
    """Without case, and without accents that make no other letter. "IN" keeps its capitals, since it is not "In"."""
    bare = "".join(each if each.lower() in language.spelling.own_letters else _bare(each) for each in word)
    if bare.isupper() and 1 < len(bare) <= _LONGEST_ABBREVIATION:
        return bare
    return language.spelling.same.get(bare.lower(), bare.casefold())


@lru_cache(200_000)
def _stems(folded: str, language: Language, *, is_a_label: bool = False) -> frozenset[str]:
    """A word without each ending that it may have. Only a label loses those of the base form, and a fleeting vowel."""
    spelling = language.spelling
    changes = [(ending, "") for ending in (*language.endings, *(spelling.base_endings.split() if is_a_label else ()))]
    changes += spelling.fleeting.items() if is_a_label else ()
    endings = ((_folded(ending, language), _folded(rest, language)) for ending, rest in changes)
    stems = (folded.removesuffix(ending) + rest for ending, rest in endings if folded.endswith(ending))
    return frozenset({folded, *(stem for stem in stems if len(stem) >= _SHORTEST_STEM)})


@lru_cache(50_000)
def _forms(names: tuple[str, ...], aliases: tuple[str, ...], language: Language) -> list[tuple[Key, Rank]]:
    """A name as it is, without its qualifier ("Dray, Wend") and without words for its kind ("Dray County")."""
    found: dict[Key, Rank] = {}
    for rank, name in [*((Rank.NAME, name) for name in names), *((Rank.ALIAS, name) for name in aliases)]:
        if len(name) < _LONGEST_NAME and (rank is Rank.NAME or not name.islower()):
            whole, plain = words(name), words(_QUALIFIER.sub("", name))
            core = _core(plain, language)
            for form, its_rank in (
                (whole, rank),
                (plain, rank),
                (core, Rank.SHORTENED),
                (_head(core, language), Rank.CLIPPED),
            ):
                key = tuple(_folded(word.text, language) for word in form)
                if key and not all(_is_common(word.text, language, len(key) == 1, its_rank) for word in form):
                    found[key] = min(its_rank, found.get(key, its_rank))
    return [*found.items()]


def _core(name: Sequence[Word], language: Language) -> Sequence[Word]:
    kinds = [language.kinds(word.text.lower()) for word in name]
    first, stop = 0, len(name)
    while first < stop and kinds[first] & ({"KIND", "WHOLE", "OF", "THE"} if first else {"KIND", "WHOLE", "THE"}):
        first += 1
    while stop > first and kinds[stop - 1] & {"KIND", "WHOLE"}:
        stop -= 1
    return name[first:stop]


def _head(name: Sequence[Word], language: Language) -> Sequence[Word]:
    """What stands before the first small word of a name, if that is a preposition or an article."""
    small = next((at for at, word in enumerate(name) if at and word.text.islower()), 0)
    is_cut = small and not name[small].joined and language.kinds(name[small].text) & {"OF", "AT", "BY", "THE"}
    return name[:small] if is_cut and not language.cardinals(name[-1].text.lower())[0] else []


def _is_common(word: str, language: Language, alone: bool, rank: Rank) -> bool:
    """ "North Province" is a name, and so is the label "Nord"; but the alias "North" and "Province" are none."""
    if rank is Rank.NAME or (rank is Rank.ALIAS and not alone):
        return False
    return bool(language.cardinals(word.lower())[0] or language.abbreviated(word) or language.kinds(word.lower()))


class Fit(NamedTuple):
    """The known places that some words name."""

    stop: int
    """Where the words end."""
    neighbours: tuple[str, ...]
    subject: bool
    rank: Rank = Rank.NAME


class KindsOfPlace(NamedTuple):
    """What an item is called, as entries of the language's file: "county", "municipality"."""

    in_its_name: set[str]
    anywhere: set[str]
    """In its aliases and description too."""


class Gazetteer:
    """The names of a subject and its neighbours, and where links lead."""

    def __init__(
        self, subject: Item, neighbours: Sequence[Item], language: Language, linked: Mapping[str, str]
    ) -> None:
        self.language, self.subject = language, subject.id
        self.places = {place.id: place for place in (*neighbours, subject)}
        titled = (place for place in self.places.values() if language.site in place.sitelinks)
        self._linked = {**linked, **{place.sitelinks[language.site]: place.id for place in titled}}
        self._in_lower_case = {
            id_ for id_, place in self.places.items() if any(map(_lacks_capitals, place.names(language.code)))
        }
        """Places such as "powiat łękawski". The name of any other has a capital in a text."""
        self._by_opening: dict[str, list[tuple[Key, Rank, str]]] = {}
        # The districts of a city may all begin with its name: "Frankfurt-Praunheim" is "Praunheim" to its neighbours.
        city = next(iter(subject.names(language.code)), "").partition("-")[0] + "-"
        for place in self.places.values():
            names = place.names(language.code)
            local = (
                name.removeprefix(city) for name in names if name.startswith(city) and language.spelling.city_prefixes
            )
            self.add(place.id, names, (*place.other_names(language.code), *local))
        self.add(subject.id, (), tuple(_SUFFIX.sub("", name) for name in subject.names(language.code)))

    def add(self, item: str, names: tuple[str, ...], aliases: tuple[str, ...] = ()) -> None:
        for key, rank in _forms(names, aliases, self.language):
            self._by_opening.setdefault(key[0][:_SHORTEST_STEM], []).append((key, rank, item))

    def may_name_a_neighbour(self, text: str) -> bool:
        """A quick test by the beginning of each name's longest word. With no neighbours, every text passes."""
        bare = _bare(text).casefold()
        return not self._clues or any(clue in bare for clue in self._clues)

    @cached_property
    def _clues(self) -> set[str]:
        keys = (key for named in self._by_opening.values() for key, _, item in named if item != self.subject)
        longest = (max(key, key=lambda word: (not self.language.kinds(word), len(word))) for key in keys)
        stems = (stem for word in longest for stem in _stems(word, self.language, is_a_label=True))
        return {_bare(stem)[:_CLUE].casefold() for stem in stems}

    def kinds_of(self, item: str) -> KindsOfPlace:
        place, language = self.places[item], self.language

        def kinds(*texts: str) -> set[str]:
            return {language.kind_of_place(word.text.lower()) for text in texts for word in words(text)} - {""}

        names = [name.partition(",")[0] for name in place.names(language.code)]
        description = words(place.descriptions.get(language.code, ""))
        what_it_is = takewhile(lambda word: not language.kinds(word.text) & {"IN", "OF"}, description)
        others = *place.other_names(language.code), *(word.text for word in what_it_is)
        return KindsOfPlace(kinds(*names), kinds(*names, *others))

    def fit(self, found: Sequence[Word], first: int) -> Fit | None:
        """The longest known name that begins with this word. Of equally long ones, the surest counts."""
        named = self._by_opening.get(_folded(found[first].text, self.language)[:_SHORTEST_STEM])
        if not (named and (fits := [*self._fits(found, first, named)])):
            return None
        stop = max(stop for stop, _, _ in fits)
        longest = [(rank, item) for end, rank, item in fits if end == stop]
        best = min((rank for rank, item in longest if item != self.subject), default=Rank.NAME)
        neighbours = tuple(dict.fromkeys(item for rank, item in longest if rank == best and item != self.subject))
        return Fit(stop, neighbours, any(item == self.subject for _, item in longest), best)

    def target(self, link: Link) -> str | None:
        """The item that a link leads to, if that is known."""
        return self._linked.get(link.target)

    def has_article(self, item: str) -> bool:
        return self.language.site in self.places[item].sitelinks

    def _fits(
        self, found: Sequence[Word], first: int, named: list[tuple[Key, Rank, str]]
    ) -> Iterator[tuple[int, Rank, str]]:
        language = self.language
        for key, rank, item in named:
            written = found[first : first + len(key)]
            if len(written) < len(key) or not (_has_capital(written) or item in self._in_lower_case):
                continue
            folded = tuple(_folded(word.text, language) for word in written)
            if folded == key:
                yield first + len(key), rank, item
            elif all(
                _stems(a, language) & _stems(b, language, is_a_label=True) for a, b in zip(folded, key, strict=True)
            ):
                yield first + len(key), max(rank, Rank.INFLECTED if rank else Rank.ALIAS), item


def _has_capital(written: Sequence[Word]) -> bool:
    return any(not _lacks_capitals(word.text) for word in written)


def _lacks_capitals(text: str) -> bool:
    return text == text.lower()
