"""Rules, which fold the tokens that a pattern matches into one."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from msgspec import Struct, convert

from bot.borders.readers.kinds import kinds
from bot.borders.readers.patterns import Name, Pattern, Token, Tokens

_FILE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_SHORTHANDS: dict[str, str] = _FILE.pop("shorthands")


class WrittenRule(Struct, forbid_unknown_fields=True):
    rule: str
    example: str
    """A line as in the files of examples, which is read rightly with the rule and not without it."""


class Rule:
    """ "PATTERN -> KINDS" folds the bracketed part of each match into one token of those kinds.

    With no kinds the part is dropped. With "+" before them, the new token keeps the kinds of the first old one too.
    A PLACE keeps the names that it was made from. A NAME is a new name, of no known place.
    """

    def __init__(self, name: str, written: WrittenRule) -> None:
        pattern, becomes = map(str.strip, written.rule.split("->"))
        self.name, self.example = name, written.example
        self._pattern = Pattern(re.sub(r"<(\w+)>", lambda match: f"({_SHORTHANDS[match[1]]})", pattern))
        self._adds, self._becomes = becomes.startswith("+"), kinds(*becomes.removeprefix("+").split())

    def apply(self, tokens: Tokens) -> Tokens:
        """Until it changes nothing more."""
        while tokens != (tokens := self._once(tokens)):
            pass
        return tokens

    def _once(self, tokens: Tokens) -> Tokens:
        code, done, changed = tokens.code, 0, list[Token]()
        for match in self._pattern.regex.finditer(code):
            first, stop = (code.count(";", 0, at) for at in match.span(1))
            changed += [*tokens[done:first], *self._folded(tokens[first:stop])]
            done = stop
        return Tokens([*changed, *tokens[done:]]) if done else tokens

    def _folded(self, old: Sequence[Token]) -> Iterator[Token]:
        if new := self._becomes | old[0].kinds if self._adds else self._becomes:
            start, end = old[0].start, old[-1].end
            kept = tuple(name for token in old for name in token.names) if "PLACE" in new else ()
            names = (Name(start, end),) if "NAME" in self._becomes else kept
            new = new | {"KNOWN"} if any(name.items for name in names) else new
            yield Token(new, start, end, names, tuple(point for token in old for point in token.points))


@cache
def shared_rules() -> list[Rule]:
    """Those of rules.toml, in order."""
    groups = convert(_FILE, dict[str, dict[str, WrittenRule]])
    return [Rule(name, written) for group in groups.values() for name, written in group.items()]


def rewrite(tokens: Tokens, rules: Iterable[Rule]) -> Tokens:
    for rule in rules:
        tokens = rule.apply(tokens)
    return tokens
