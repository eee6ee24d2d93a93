"""Tokens, and patterns over them, which the rules and the readers use.

A pattern is a regular expression whose letters are kinds of token:

    PLACE          a token of that kind             ANY        any token
    COMMA|AND      of either kind                   ( a / b )  either sequence
    POINT&CAPITAL  of both kinds                    ? * + {0,2} ^ $ (?= ) (?! )   as usual
    !PLACE|THING   of neither kind                  [ ... ]    the part that a rule changes
    <sides>        a shorthand of rules.toml, as if in round brackets

kinds.toml declares the kinds, and groups such as FINITE that stand for several.
"""

import re
from functools import cache, cached_property
from itertools import accumulate
from typing import NamedTuple

from bot.borders.readers.kinds import KINDS, kinds
from bot.domain.compass import Direction

_ATOM = re.compile(r"!?[A-Z_]+(?:[|&][A-Z_]+)*")
_LETTERS = {kind: chr(0x100 + number) for number, kind in enumerate(KINDS)}
_STRAY_SIGN = re.compile(r"[|&](?![A-Z])|(?<![A-Z])[|&]|(?<!\?)!(?![A-Z])")


class Name(NamedTuple):
    """A name in a text."""

    start: int
    end: int
    items: tuple[str, ...] = ()
    """The neighbours that it fits equally well."""
    link: str = ""
    """The target of its link, where that is not known to lead to one of them."""
    loose: bool = False
    """Whether it only resembles their name, as "Kansas City" does "Kansas"."""


class Point(NamedTuple):
    """A compass point in a text."""

    start: int
    end: int
    direction: Direction


class Token(NamedTuple):
    """A word, or a phrase with the names and compass points in it."""

    kinds: frozenset[str]
    start: int
    end: int
    names: tuple[Name, ...] = ()
    points: tuple[Point, ...] = ()

    def is_(self, *names: str) -> bool:
        """Whether it is of any of these kinds."""
        return not self.kinds.isdisjoint(kinds(*names))


@cache
def _letters(some: frozenset[str]) -> str:
    """A token as the regular expressions see it is a letter for each of its kinds, and a semicolon."""
    return "".join(_LETTERS[kind] for kind in sorted(some))


@cache
def _atom(atom: str) -> str:
    if atom == "ANY":
        return "(?:[^;]*+;)"
    first, *more = (_letters(kinds(*each.split("|"))) for each in atom.removeprefix("!").split("&"))
    if atom.startswith("!"):
        return f"(?:[^;{first}]*+;)"
    return "(?:" + "".join(f"(?=[^;{each}]*+[^;])" for each in more) + f"[^;{first}]*+[^;]++;)"


class Pattern:
    def __init__(self, source: str) -> None:
        if _STRAY_SIGN.search(source):
            raise ValueError(f"|, & and ! go with kinds only; write (a / b) for sequences: {source}")
        self.source = source
        for atom in _ATOM.findall(source):
            _atom(atom)  # an unknown kind is an error now, and not when a text first needs the pattern

    @cached_property
    def regex(self) -> re.Pattern[str]:
        """What follows the bracketed part is only looked at, so that the next match may begin there."""
        source = re.sub(r"\((?!\?)", "(?:", self.source).replace("(?!", "(?! ").replace("/", " | ")
        if "[" in source:
            source = source.replace("[", "(").replace("]", ")(?=") + ")"
        return re.compile("(?<![^;])(?:" + "".join(_ATOM.sub(lambda atom: _atom(atom[0]), source).split()) + ")")


class Tokens(tuple[Token, ...]):
    """A row of tokens that patterns can be tried on."""

    @cached_property
    def code(self) -> str:
        return "".join([_letters(token.kinds) + ";" for token in self])

    @cached_property
    def _offsets(self) -> list[int]:
        return [0, *accumulate(len(token.kinds) + 1 for token in self)]

    def fit(self, pattern: Pattern, first: int = 0, stop: int | None = None) -> bool:
        """Whether the pattern matches exactly the tokens from `first` up to `stop`."""
        return bool(pattern.regex.fullmatch(self._part(first, stop)))

    def hold(self, pattern: Pattern, first: int = 0, stop: int | None = None) -> bool:
        """Whether it matches anywhere among them; ^ and $ stand for their ends."""
        return bool(pattern.regex.search(self._part(first, stop)))

    def where(self, *names: str) -> list[int]:
        wanted = kinds(*names)
        return [at for at, token in enumerate(self) if not token.kinds.isdisjoint(wanted)]

    @property
    def neighbours(self) -> tuple[Name, ...]:
        """The names that fit a known neighbour."""
        return tuple(name for token in self for name in token.names if name.items)

    def _part(self, first: int, stop: int | None) -> str:
        return self.code[self._offsets[first] : self._offsets[len(self) if stop is None else min(stop, len(self))]]
