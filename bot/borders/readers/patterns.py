"""The readers' tokens, their kinds, and patterns over them.

bot/text/token_patterns.py explains the notation, and kinds.toml the kinds.
"""

import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from bot.domain.compass import Direction
from bot.text import token_patterns
from bot.text.token_patterns import Kinds

_FILE = tomllib.loads(Path(__file__).with_name("kinds.toml").read_text("utf-8"))
_IMPLIED: dict[str, str] = _FILE.pop("implied")

KINDS = Kinds(_FILE)
kinds = cache(KINDS.named)


def with_implied(some: Iterable[str]) -> frozenset[str]:
    found = kinds(*some)
    return found | {_IMPLIED[kind] for kind in found if kind in _IMPLIED}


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


class Pattern(token_patterns.Pattern):
    def __init__(self, source: str) -> None:
        super().__init__(source, KINDS, shorthands={})


class Tokens(token_patterns.Tokens[Token]):
    def where(self, *names: str) -> list[int]:
        wanted = kinds(*names)
        return [at for at, token in enumerate(self) if not token.kinds.isdisjoint(wanted)]

    @property
    def neighbours(self) -> tuple[Name, ...]:
        """The names that fit a known neighbour."""
        return tuple(name for token in self for name in token.names if name.items)
