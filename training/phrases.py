"""The phrases of a language. phrases/en.toml explains them."""

import random
import re
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path

import msgspec

from bot.domain.compass import PRINCIPAL_POINTS, Direction

FOLDER = Path(__file__).with_suffix("")
LANGUAGES = sorted(file.stem for file in FOLDER.glob("*.toml"))
_CHOICE = re.compile(r"\[([^][]*)\]")
_SYLLABLES = "al an ar bel bor ca dal en fa gor hel in ka lo mar ne or pol ri sa tor ul va wen zi".split()  # noqa: SIM905


class Pieces(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    earlier: str
    openings: str
    endings: str
    headings: str
    lead_ins: str
    groups: str
    remarks: str
    subjects: str
    relatives: str


class Phrases(msgspec.Struct, dict=True, forbid_unknown_fields=True):
    points: str
    things: str
    sentences: str
    other_sentences: str
    kinds: tuple[str, str]
    conjunction: str
    pronouns: str
    columns: tuple[str, str, str]
    verbs: dict[str, str]
    keeps: Pieces
    spoils: Pieces
    verb_second: bool = False
    elides: bool = False

    @cached_property
    def forms(self) -> list[dict[Direction, str]]:
        rows = ([word.replace("_", " ") for word in line.split()] for line in self.points.splitlines())
        return [dict(zip(PRINCIPAL_POINTS, row, strict=True)) for row in rows]

    def listed(self, parts: Sequence[str], comma: str = ", ", last: str = " ") -> str:
        return f"{comma.join(parts[:-1])}{last}{self.conjunction} {parts[-1]}" if parts[1:] else parts[0]


@cache
def phrases_of(language: str) -> Phrases:
    return msgspec.toml.decode((FOLDER / f"{language}.toml").read_bytes(), type=Phrases)


def drawn(phrases: str, chance: random.Random) -> str:
    """One of the lines, with its choices made and all but <S> filled in. A long line holds more, so it is likelier."""
    lines = phrases.splitlines()
    [line] = chance.choices(lines, [2 + min(line.count("|"), 6) for line in lines])
    line = _CHOICE.sub(lambda choice: chance.choice(choice[1].split("|")), line)
    years = iter(sorted(chance.randint(chance.choice([1200, 1800, 1940]), 2023) for _ in range(line.count("<Y>"))))
    line = re.sub("<Y>", lambda _: str(next(years)), line).replace("<F>", str(chance.randint(2028, 2045)))
    return re.sub("<X>", lambda _: invented_name(chance), line)


def noun_of(kind: str) -> str:
    """Of "The town" it is "town", as an excerpt gives the subject's kind."""
    return re.split("[ ']", kind)[-1].lower()


def invented_name(chance: random.Random) -> str:
    return "".join(chance.choices(_SYLLABLES, k=chance.randint(2, 3))).capitalize()
