"""What a language's file tells the readers. bot/languages/en.toml explains each table."""

import re
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from itertools import starmap

from msgspec import Struct

from bot.borders.readers.patterns import Rule, shared_rules
from bot.domain.compass import POINTS, Direction
from bot.languages import table

KINDS_OF_PLACE = frozenset({"COUNTRY", "REGION", "TOWN", "AREA"})
BORDER_WORDS = ("BORDERS", "BORDERED", "BORDER", "NEIGHBOUR")


class Compass(Struct, frozen=True, forbid_unknown_fields=True):
    north: str = ""
    east: str = ""
    south: str = ""
    west: str = ""
    endings: str = ""
    adjective_endings: str = ""
    letters: str = "NESW"
    lone_letters: bool = False


class Spelling(Struct, frozen=True, forbid_unknown_fields=True):
    same: dict[str, str] = {}
    endings: str = ""
    capitalises_nouns: bool = False
    city_prefixes: bool = False


class Headings(Struct, frozen=True, forbid_unknown_fields=True):
    location: str = "(?!)"
    past: str = "(?!)"


class Boxes(Struct, frozen=True, forbid_unknown_fields=True):
    templates: list[str] = []
    centre: list[str] = []
    title: list[str] = []
    prefixed: dict[str, str] = {}
    doubted: list[str] = []


class Hypotheses(Struct, frozen=True, forbid_unknown_fields=True):
    confirmed_from: float = 1.0
    stand_ins: str = ""
    conjunction: str = ""
    as_written: bool = False
    points: str = ""
    pronoun: str = ""
    wordings: dict[str, str] = {}
    appeals: dict[str, dict[str, tuple[float, float]]] = {}


def either(patterns: str) -> str:
    """One regular expression for several that are separated by spaces."""
    return f"(?:{'|'.join(patterns.split()) or '(?!)'})"


class Language:
    def __init__(self, code: str) -> None:
        self.code, self.site = code, f"{code}wiki"
        self.compass, self.spelling = table(code, "compass", Compass), table(code, "spelling", Spelling)
        self.boxes, self.hypotheses = table(code, "boxes", Boxes), table(code, "hypotheses", Hypotheses)
        self._headings = table(code, "headings", Headings)
        self.rules = [*starmap(Rule, table(code, "rules", dict[str, str]).items()), *shared_rules()]

        self.phrases: dict[tuple[str, ...], frozenset[str]] = {}
        """The entries of several words, with their kinds."""
        self._words: dict[str, re.Pattern[str]] = {}
        for kind, entries in table(code, "words", dict[str, str]).items():
            self._words[kind] = re.compile(either(" ".join(entry for entry in entries.split() if "_" not in entry)))
            for phrase in (tuple(entry.split("_")) for entry in entries.split() if "_" in entry):
                self.phrases[phrase] = _with_implied(self.phrases.get(phrase, frozenset()) | {kind})
        self.phrase_openers = {phrase[0] for phrase in self.phrases}

        compass = self.compass
        cardinals = [either(each) for each in (compass.north, compass.east, compass.south, compass.west)]
        ending = f"(?:({either(compass.adjective_endings)})|{either(compass.endings)}|)"
        self._cardinals = [re.compile(cardinal) for cardinal in cardinals]
        part = f"({'|'.join(cardinals)}){ending}"
        self._compass_word = re.compile(f"{part}(?:{part}(?:{part})?)?")
        self._box_names = {*self.boxes.templates, *self.boxes.doubted, *self.boxes.prefixed}
        in_wikitext = [re.escape(name).replace(r"\ ", "[ _]") for name in self._box_names]
        of_borders = (self._words[kind].pattern for kind in BORDER_WORDS if kind in self._words)
        self._any_border_word = re.compile(rf"\b(?:{'|'.join([*of_borders, *in_wikitext])})")
        self._any_cardinal = re.compile(rf"\b(?:{'|'.join([*cardinals, *in_wikitext])})")
        self._any_letters = re.compile(rf"\b[{compass.letters}]{{1,3}}\b(?![’'])")
        self.endings = tuple(self.spelling.endings.split())

    @lru_cache(100_000)  # noqa: B019 (there is one Language a code)
    def kinds(self, word: str) -> frozenset[str]:
        """The kinds that the table [words] gives a word in lower case."""
        return _with_implied(frozenset(kind for kind, pattern in self._words.items() if pattern.fullmatch(word)))

    @lru_cache(100_000)  # noqa: B019
    def cardinals(self, word: str) -> tuple[str, bool]:
        """The cardinal points in a lower-case word as English letters, and whether it is an adjective.

        "südwestlichen" gives ("SW", True); a word that is no compass word gives no letters.
        """
        if not (match := self._compass_word.fullmatch(word)):
            return "", False
        parts = [(stem, ending) for stem, ending in zip(match.groups()[::2], match.groups()[1::2], strict=True) if stem]
        letters = (next(n for n, c in enumerate(self._cardinals) if c.fullmatch(stem)) for stem, _ in parts)
        return "".join("NESW"[n] for n in letters), bool(parts[-1][1])

    def abbreviated(self, word: str) -> Direction | None:
        """The point that capital letters stand for: "NO" is northeast in German and northwest in French."""
        if word.strip(self.compass.letters):
            return None
        return Direction.__members__.get(word.translate(str.maketrans(self.compass.letters, "NESW")))

    def may_give_direction(self, text: str) -> bool:
        """A quick test that most text fails."""
        return bool(self._any_cardinal.search(text.lower()) or self._any_letters.search(text))

    def may_speak_of_borders(self, text: str) -> bool:
        return bool(self._any_border_word.search(text.lower()))

    def is_box(self, template: str) -> bool:
        return template in self._box_names

    def word_for(self, direction: Direction) -> str:
        """As it stands in a hypothesis."""
        return self.hypotheses.points.split()[POINTS.index(direction)].replace("_", " ")

    def is_about_location(self, headings: Sequence[str]) -> bool:
        """The lead is, too."""
        return not headings or bool(re.search(self._headings.location, headings[-1].lower()))

    def is_about_the_past(self, headings: Sequence[str]) -> bool:
        """By its words, or by a year in it."""
        return bool(re.search(rf"{self._headings.past}|\b\d{{4}}\b", " ".join(headings).lower()))


@cache
def language_of(code: str) -> Language:
    return Language(code)


_IMPLIED: Mapping[str, str] = {
    **dict.fromkeys(KINDS_OF_PLACE, "KIND"),
    "FEATURES": "FEATURE",
    "IN": "AT",
    "WITH": "BY",
    "FORM": "HAS",
}


def _with_implied(kinds: frozenset[str]) -> frozenset[str]:
    return kinds | {_IMPLIED[kind] for kind in kinds if kind in _IMPLIED}
