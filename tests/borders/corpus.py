"""Written examples, and what the readers and the model make of them. docs/reading.md explains the format."""

import re
from pathlib import Path
from typing import NamedTuple

from bot.borders.readers import Wording, read
from bot.domain.compass import Direction
from bot.domain.places import Article, Item

MARKS = {*Direction.__members__, "?", "-"}
FILES = {path.name: path for path in sorted(Path(__file__).with_name("examples").glob("*.txt"))}
OPENINGS = {
    "en": "Kelmar is a county in the state of Aland.",
    "de": "Kelmar ist eine Gemeinde in Aland.",
    "fr": "Kelmar est une commune de l'Aland.",
    "es": "Kelmar es un municipio de Aland.",
    "it": "Kelmar è un comune di Aland.",
    "pt": "Kelmar é um município de Aland.",
    "nl": "Kelmar is een gemeente in Aland.",
    "pl": "Kelmar jest gminą w Alandii.",
    "ru": "Kelmar — район в Аланде.",
    "ca": "Kelmar és un municipi d'Aland.",
}
"""What stands before the example of a rule."""


class Example(NamedTuple):
    language: str
    subject: str
    text: str
    neighbours: tuple[str, ...]
    expected: dict[str, set[str]]
    """The letters of each neighbour's directions, and "?" where the reading must go to a person."""
    may_be_missed: bool = False
    line: int = 0

    @property
    def article(self):
        return Article(f"{self.language}wiki", self.subject, self.subject, 1, self.text)

    def claims(self):
        subject, *neighbours = (self._place(name) for name in (self.subject, *self.neighbours))
        return read(self.article, subject, neighbours, {}).claims

    def _place(self, name):
        return Item(name, labels={self.language: name}, sitelinks={f"{self.language}wiki": name})


def answers(text):
    """Reads "Dray N NE; Sill S ?; Wend -"."""
    expected = {}
    for answer in filter(None, map(str.strip, text.split(";"))):
        name, marks = answer.split(), set()
        while name[-1] in MARKS and len(name) > 1:
            marks.add(name.pop())
        expected[" ".join(name)] = marks - {"-"}
    return expected


def example(line, language="en", subject="Kelmar", opening=None, others=()):
    """One line, such as "It borders Dray to the north. => Dray N". It may begin with its language, as "de: "."""
    if re.match("[a-z]{2}: ", line):
        language, line = line[:2], line[4:]
    text, arrow, said = line.rpartition(" ~>" if " ~>" in line else " =>")
    text, expected = text.replace("\\n", "\n"), answers(said)
    gap = "\n" if text.startswith(("=", "{", "*")) else " "
    whole = text[1:] if text.startswith("^") else (OPENINGS[language] if opening is None else opening) + gap + text
    neighbours = tuple(dict.fromkeys([*expected, *others]))
    return Example(language, subject, whole, neighbours, {k: v for k, v in expected.items() if v}, "~" in arrow)


def examples(path):
    """Those of a file, whose name begins with its language."""
    subject, opening, others = "", "", ()
    for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
        if line.startswith("@ "):
            subject, _, opening = line[2:].partition(": ")
        elif line.startswith("& "):
            others = tuple(line[2:].split("; "))
        elif line.strip() and not line.startswith("#"):
            yield example(line, path.stem[:2], subject, opening, others)._replace(line=number)


def readings(some, checker=None):
    """For each example, what the readers give each neighbour. A doubted or unconfirmed reading has a "?"."""
    claims = [[claim for claim in example.claims() if claim.wording is not Wording.UNREAD] for example in some]
    sure = [claim for each in claims for claim in each if not claim.doubt and not claim.link]
    if checker and sure:
        [checked] = checker.check({some[0].language: sure}).values()
        sure = [claim for claim, result in zip(sure, checked, strict=True) if not result.doubts]
    return [directions_of(each, set(sure)) for each in claims]


def directions_of(claims, sure):
    found = {}
    for neighbour in dict.fromkeys(claim.neighbour for claim in claims):
        own = [claim for claim in claims if claim.neighbour == neighbour]
        trusted = [claim for claim in own if claim in sure]
        found[neighbour] = {each.name for claim in trusted or own for each in claim.directions}
        found[neighbour] |= set() if trusted else {"?"}
    return found


def is_misread(example, found):
    """Whether a neighbour gets, without a doubt, a direction that the text does not surely give it."""
    expected = example.expected
    return any("?" not in got and ("?" in expected.get(n, "?") or not got <= expected[n]) for n, got in found.items())


def is_exact(example, found):
    return all(found.get(name) == marks for name, marks in example.expected.items()) and not is_misread(example, found)
