"""What a language's file tells the readers. bot/languages/en.toml explains each table."""

import re
from functools import cache, lru_cache
from itertools import filterfalse, starmap

from msgspec import Struct

from bot.borders.readers.patterns import kinds, with_implied
from bot.borders.readers.rules import Rule, WrittenRule, shared_rules
from bot.domain.compass import Direction
from bot.languages import table

LEVELS = kinds("COUNTRY", "REGION", "TOWN")


class Compass(Struct, frozen=True, forbid_unknown_fields=True):
    north: str = ""
    east: str = ""
    south: str = ""
    west: str = ""
    endings: str = ""
    adjective_endings: str = ""
    letters: str = "NESW"
    lone_letters: bool = False
    named: dict[str, str] = {}
    also_places: list[str] = []


class Spelling(Struct, frozen=True, forbid_unknown_fields=True):
    same: dict[str, str] = {}
    endings: str = ""
    base_endings: str = ""
    fleeting: dict[str, str] = {}
    own_letters: str = ""
    linkers: str = ""
    capitalises_nouns: bool = False
    city_prefixes: bool = False


class SurroundingWords(Struct, frozen=True, forbid_unknown_fields=True):
    location: str = ""
    general: str = ""
    past: str = ""
    plain: str = ""

    def is_location(self, word: str) -> bool:
        return _is_among(self.location, word)

    def is_general(self, word: str) -> bool:
        return _is_among(self.general, word)

    def is_past(self, word: str) -> bool:
        return _is_among(self.past, word)

    def is_listed(self, word: str) -> bool:
        """As harmless."""
        return any(_is_among(entries, word) for entries in (self.plain, self.location, self.general))


class Boxes(Struct, frozen=True, forbid_unknown_fields=True):
    templates: list[str] = []
    centre: list[str] = []
    title: list[str] = []
    prefixed: dict[str, str] = {}
    doubted: list[str] = []
    fields: dict[str, str] = {}


def either(patterns: str) -> str:
    """One regular expression for several that are separated by spaces."""
    return f"(?:{'|'.join(patterns.split()) or '(?!)'})"


@cache
def _words(entries: str) -> re.Pattern[str]:
    return re.compile(either(entries))


def _is_among(entries: str, word: str) -> bool:
    return bool(_words(entries).fullmatch(word))


class Language:
    def __init__(self, code: str) -> None:
        self.code, self.site = code, f"{code}wiki"
        self.compass, self.spelling = table(code, "compass", Compass), table(code, "spelling", Spelling)
        self.boxes, self.surroundings = table(code, "boxes", Boxes), table(code, "surroundings", SurroundingWords)
        self.own_rules = [*starmap(Rule, table(code, "rules", dict[str, WrittenRule]).items())]
        self.rules = [*self.own_rules, *shared_rules()]
        self.endings = tuple(self.spelling.endings.split())
        self.linkers = [tuple(entry.split("_")) for entry in self.spelling.linkers.split()]

        self.phrases: dict[tuple[str, ...], frozenset[str]] = {}
        """The entries of several words, with their kinds."""
        self._entries: dict[str, str] = {}
        for kind, entries in table(code, "words", dict[str, str]).items():
            kinds(kind)
            self._entries[kind] = " ".join(entry for entry in entries.split() if "_" not in entry)
            for phrase in (tuple(entry.split("_")) for entry in entries.split() if "_" in entry):
                self.phrases[phrase] = with_implied({*self.phrases.get(phrase, ()), kind})
        self._plain_words: dict[str, list[str]] = {}
        """The kinds of each entry that is no pattern. Looking one up is far quicker than matching."""
        self._patterns: list[tuple[str, re.Pattern[str]]] = []
        for kind, entries in self._entries.items():
            for word in filter(str.isalpha, entries.split()):
                self._plain_words.setdefault(word, []).append(kind)
            if patterns := " ".join(filterfalse(str.isalpha, entries.split())):
                self._patterns.append((kind, _words(patterns)))
        self.phrase_openers = {phrase[0] for phrase in self.phrases}
        self.has_prose = "BORDERS" in self._entries
        """Whether its sentences are read, and not only its boxes."""

        compass = self.compass
        cardinals = [either(each) for each in (compass.north, compass.east, compass.south, compass.west)]
        ending = f"(?:({either(compass.adjective_endings)})|{either(compass.endings)}|)"
        self._cardinals = [re.compile(cardinal) for cardinal in cardinals]
        part = f"({'|'.join(cardinals)}){ending}"
        self._compass_word = re.compile(f"{part}(?:{part}(?:{part})?)?")
        self._box_names = {*self.boxes.templates, *self.boxes.doubted, *self.boxes.prefixed}
        in_wikitext = [re.escape(name).replace(r"\ ", "[ _]") for name in self._box_names]
        of_borders = (either(self._entries.get(kind, "")) for kind in sorted(kinds("BORDER_WORD")))
        self._any_border_word = re.compile(rf"\b(?:{'|'.join([*of_borders, *in_wikitext])})")
        self._any_cardinal = re.compile(
            rf"\b(?:{'|'.join([*cardinals, *map(either, compass.named.values()), *in_wikitext])})"
        )
        self._any_letters = re.compile(rf"\b[{compass.letters}W]{{1,3}}\b(?![’'])")

    @lru_cache(100_000)  # noqa: B019 (there is one Language a code)
    def kinds(self, word: str) -> frozenset[str]:
        """The kinds that the table [words] gives a word in lower case."""
        matched = [kind for kind, pattern in self._patterns if pattern.fullmatch(word)]
        return with_implied([*self._plain_words.get(word, ()), *matched])

    @lru_cache(10_000)  # noqa: B019
    def kind_of_place(self, word: str) -> str:
        """The entry for the kind of place that a word names: the same for "county" and "counties"."""
        entries = (entry for kind in sorted(self.kinds(word) & LEVELS) for entry in self._entries[kind].split())
        return next((entry for entry in entries if _is_among(entry, word)), "")

    @lru_cache(100_000)  # noqa: B019
    def cardinals(self, word: str) -> tuple[str, bool]:
        """The cardinal points in a lower-case word as English letters, and whether it is an adjective.

        "südwestlichen" gives ("SW", True); a word that is no compass word gives no letters.
        """
        for letters, entries in self.compass.named.items():
            if _is_among(entries, word):
                return letters, False
        if not (match := self._compass_word.fullmatch(word)):
            return "", False
        parts = [(stem, ending) for stem, ending in zip(match.groups()[::2], match.groups()[1::2], strict=True) if stem]
        numbers = (next(n for n, c in enumerate(self._cardinals) if c.fullmatch(stem)) for stem, _ in parts)
        return "".join("NESW"[n] for n in numbers), bool(parts[-1][1])

    @lru_cache(100_000)  # noqa: B019
    def abbreviated(self, word: str) -> Direction | None:
        """The point that capital letters stand for: "NO" is northeast in German, northwest in French. W is west."""
        if word.strip(self.compass.letters + "W"):
            return None
        return Direction.__members__.get(word.translate(str.maketrans(self.compass.letters, "NESW")))

    def may_give_direction(self, text: str) -> bool:
        """A quick test that most text fails."""
        return bool(self._any_cardinal.search(text.lower()) or self._any_letters.search(text))

    def may_speak_of_borders(self, text: str) -> bool:
        return bool(self._any_border_word.search(text.lower()))

    def is_box(self, template: str) -> bool:
        return template in self._box_names


@cache
def language_of(code: str) -> Language:
    return Language(code)
