"""Rules, which fold the tokens that a pattern matches into one."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from msgspec import Struct, convert

from bot.borders.readers.patterns import KINDS, Name, Token
from bot.text import token_patterns
from bot.text.token_patterns import rewrite

__all__ = ["Rule", "WrittenRule", "rewrite", "shared_rules"]

_FILE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_SHORTHANDS: dict[str, str] = _FILE.pop("shorthands")


class WrittenRule(Struct, forbid_unknown_fields=True):
    rule: str
    example: str
    """A line as in the files of examples, which is read rightly with the rule and not without it."""


class Rule(token_patterns.Rule[Token]):
    """ "PATTERN -> KINDS" folds the bracketed part of each match into one token of those kinds, until none is left.

    With no kinds the part is dropped. With "+" before them, the new token keeps the kinds of the first old one too.
    A PLACE keeps the names that it was made from. A NAME is a new name, of no known place.
    """

    def __init__(self, name: str, written: WrittenRule) -> None:
        source, additions = re.subn(r"->\s*\+", "->", written.rule)
        super().__init__(name, source, KINDS, _SHORTHANDS, repeated=True)
        self.example, self._adds = written.example, bool(additions)

    def new_token(self, kinds: frozenset[str], old: Sequence[Token]) -> Token:
        new, start, end = kinds | old[0].kinds if self._adds else kinds, old[0].start, old[-1].end
        kept = tuple(name for token in old for name in token.names) if "PLACE" in new else ()
        names = (Name(start, end),) if "NAME" in kinds else kept
        new = new | {"KNOWN"} if any(name.items for name in names) else new
        return Token(new, start, end, names, tuple(point for token in old for point in token.points))


@cache
def shared_rules() -> list[Rule]:
    """Those of rules.toml, in order."""
    groups = convert(_FILE, dict[str, dict[str, WrittenRule]])
    return [Rule(name, written) for group in groups.values() for name, written in group.items()]
