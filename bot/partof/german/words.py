"""The kinds of each word, from words.toml."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path

from bot.text.token_patterns import Kinds

KINDS = Kinds(tomllib.loads(Path(__file__).with_name("kinds.toml").read_text("utf-8")))
UNITS = KINDS.named("UNIT")
NO_NOUN: frozenset[str] = frozenset()

CAPITAL_ADJECTIVE = re.compile(r"(Frei|Groß|Kreisfrei|Ehemalig|Selb(st)?ständig|Mittler|Amtsfrei|Statistisch)e[nr]?")
_UMLAUT_PLURALS = {"städte": "stadt", "städten": "stadt", "dörfer": "dorf", "dörfern": "dorf"}


@cache
def kinds(text: str) -> frozenset[str]:
    return KINDS.named(*text.split())


_FILE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
CONTRACTIONS: dict[str, str] = _FILE["contractions"]
_WORDS = {word: kinds(key) for key, words in _FILE["words"].items() for word in words.split()}
_SHAPES = [(re.compile(shape, re.VERBOSE), kinds(key)) for key, shape in _FILE["shapes"].items()]
_NOUNS = {word: kinds(f"NOUN {key}") for key, words in _FILE["nouns"].items() for word in words.split()}
_LONGEST = max(map(len, _NOUNS))


def plainest(wanted: frozenset[str]) -> frozenset[str]:
    """The kinds of the plainest word that has these; only these, if no word has them."""
    listed = (*map(kinds, _FILE["words"]), *(its for _, its in _SHAPES), *_NOUNS.values())
    return min((its for its in listed if wanted <= its), key=len, default=wanted)


def is_closed(word: str) -> bool:
    return word in _WORDS or word in CONTRACTIONS


@lru_cache(maxsize=50_000)
def kinds_of(word: str) -> frozenset[str]:
    if word in _WORDS:
        return _WORDS[word]
    if word[0].isupper() and not CAPITAL_ADJECTIVE.fullmatch(word):
        return noun_of(word) or kinds("NOUN THING")
    return next((found for shape, found in _SHAPES if shape.fullmatch(word.lower())), kinds("WORD"))


@lru_cache(maxsize=20_000)
def noun_of(word: str, compounds: bool = True) -> frozenset[str]:
    """The kinds of a noun in any case and number; none unless it is listed."""
    lower = word.lower()
    forms = [
        (lower.removesuffix(plural) + one, True) for plural, one in _UMLAUT_PLURALS.items() if lower.endswith(plural)
    ]
    forms += [(lower.removesuffix(end), end in ("n", "e", "en")) for end in ("", "s", "es", "n", "e", "en")]
    for stem, is_plural in forms:
        endings = (f"-{stem[-length:]}" for length in range(min(len(stem), _LONGEST), 2, -1))
        if found := next(filter(None, map(_NOUNS.get, (stem, f"-{stem}", *(endings if compounds else ())))), None):
            is_old_dative = "COUNTY" in found and lower.endswith("e")  # "im Kreise"
            return found | {"PLURAL"} if is_plural and not is_old_dative else found
    return NO_NOUN
