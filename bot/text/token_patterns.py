"""Patterns over tokens, and rules that rewrite what they match. Each task has its own kinds of token.

A pattern is a regular expression whose letters are kinds of token:

    PLACE          a token of that kind             ANY        any token
    COMMA|AND      of either kind                   ( a / b )  either sequence
    POINT&CAPITAL  of both kinds                    ? * + *? {0,2} ^ $ (?= ) (?! )   as usual
    !PLACE|THING   of neither kind                  <sides>    a shorthand, as if in round brackets

A rule is "PATTERN -> RESULT". The result replaces the part in square brackets, and the rest is only its context:

    AT [THE POINT] -> SIDE BARE      one token of both kinds
    AT [THE] POINT ->                nothing
    AT [] POINT -> THE               a token where there was none
    [[SIDE] [PLACE]] -> 2, OF, 1     several; a number stands for what that pair of inner brackets matched
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from itertools import accumulate, count
from typing import Any, Generic, Protocol, TypeVar

_ATOM = r"!?[A-Z_]+(?:[|&][A-Z_]+)*"
_PIECE = re.compile(rf"\(\?[=!]|{_ATOM}|[(/\[\]\s]")
_SIGNS = {"(": "(?:", "/": "|", "[": "(", "]": ")", "(?=": "(?=", "(?!": "(?!"}
_STRAY_SIGN = re.compile(r"[|&](?![A-Z])|(?<![A-Z])[|&]|(?<!\?)!(?![A-Z])|(?<!\?)![A-Z_|]+&")

# `re` does the matching. It sees a token as a semicolon, and then a letter for each of its kinds.
_LETTERS: dict[str, str] = {}
_FREE_LETTERS = map(chr, count(0x80))
_TOKEN_ENDS = "(?![^;])"


class Kinds:
    """The kinds that a task declares in the tables of its kinds.toml, and the groups that stand for several."""

    def __init__(self, tables: Mapping[str, Mapping[str, str]]) -> None:
        self._groups = tables["groups"]
        self._declared = [kind for title, table in tables.items() if title != "groups" for kind in table]
        for kind in self._declared:
            _LETTERS.setdefault(kind, next(_FREE_LETTERS))

    def named(self, *names: str) -> frozenset[str]:
        """The kinds that these names of kinds and groups stand for."""
        found = frozenset(kind for name in names for kind in self._groups.get(name, name).split())
        if unknown := found.difference(self._declared):
            raise ValueError(f"kinds.toml declares no kind {', '.join(sorted(unknown))}")
        return found


class Pattern:
    def __init__(self, source: str, kinds: Kinds, shorthands: Mapping[str, str]) -> None:
        source = _written_out(source, shorthands)
        if _STRAY_SIGN.search(source):
            raise ValueError(f"|, & and ! go with kinds only, and ! not with &; write (a / b) for sequences: {source}")
        self.source, self._kinds = source, kinds
        for atom in re.findall(_ATOM, source):
            _conditions(atom.removeprefix("!"), kinds)  # an unknown kind is an error now, and not at the first use

    @cached_property
    def regex(self) -> re.Pattern[str]:
        """What follows the bracketed part is only looked at, so that the next match may begin there."""
        before, bracket, after = self.source.rpartition("]")
        source = f"{before}] (?= {after})" if bracket else after
        return re.compile(f"(?:{_PIECE.sub(lambda piece: self._translated(piece[0]), source)}){_TOKEN_ENDS}")

    @cached_property
    def needs(self) -> list[frozenset[str]]:
        """Every match has a letter of each of these sets. They are those of the kinds outside round brackets."""
        plain = self.source.replace("[", " ").replace("]", " ")
        while plain != (plain := re.sub(r"\([^()]*\)", " ", plain)):
            pass
        atoms = [] if "/" in plain else re.findall(rf"({_ATOM})\s*([?*{{]?)", plain)
        needed = (atom for atom, is_optional in atoms if not (is_optional or atom.startswith("!")))
        return sorted((frozenset(each) for atom in needed for each in _conditions(atom, self._kinds)), key=len)

    def _translated(self, piece: str) -> str:
        if piece in _SIGNS or piece.isspace():
            return _SIGNS.get(piece, "")
        first, *more = _conditions(piece.removeprefix("!"), self._kinds) or [""]
        if piece == "ANY" or piece.startswith("!"):
            return f"(?:;[^;{first}]*+{_TOKEN_ENDS})"
        return "(?:;" + "".join(f"(?=[^;{each}]*+[^;])" for each in more) + f"[^;{first}]*+[^;]++)"


def _written_out(source: str, shorthands: Mapping[str, str]) -> str:
    return re.sub(r"<(\w+)>", lambda name: f"({_written_out(shorthands[name[1]], shorthands)})", source)


@cache
def _conditions(atom: str, kinds: Kinds) -> list[str]:
    """For each side of an &, the letters of which a token must have one."""
    return [] if atom == "ANY" else [_letters(kinds.named(*each.split("|"))) for each in atom.split("&")]


def _letters(kinds: frozenset[str]) -> str:
    return "".join(_LETTERS[kind] for kind in sorted(kinds))


@cache
def _code(kinds: frozenset[str]) -> str:
    return f";{_letters(kinds)}"


class Token(Protocol):
    @property
    def kinds(self) -> frozenset[str]: ...


T = TypeVar("T", bound=Token)


class Tokens(tuple[T, ...]):
    """A row of tokens that patterns can be tried on."""

    def __init__(self, _: Iterable[T] = ()) -> None:
        self.code = "".join([_code(token.kinds) for token in self])

    def fit(self, pattern: Pattern, first: int = 0, stop: int | None = None) -> bool:
        """Whether the pattern matches exactly the tokens from `first` up to `stop`."""
        return bool(pattern.regex.fullmatch(self._part(first, stop)))

    def hold(self, pattern: Pattern, first: int = 0, stop: int | None = None) -> bool:
        """Whether it matches anywhere among them; ^ and $ stand for their ends."""
        return bool(pattern.regex.search(self._part(first, stop)))

    def begin(self, pattern: Pattern) -> bool:
        return bool(pattern.regex.match(self.code))

    def find(self, pattern: Pattern) -> list[list[slice]]:
        """For each match, the tokens in each pair of square brackets."""
        found, count = [], self.code.count
        for match in pattern.regex.finditer(self.code):
            found.append([slice(count(";", 0, start), count(";", 0, end)) for start, end in match.regs[1:]])
        return found

    @cached_property
    def _offsets(self) -> list[int]:
        return [0, *accumulate(len(token.kinds) + 1 for token in self)]

    def _part(self, first: int, stop: int | None) -> str:
        if not first and stop is None:
            return self.code
        return self.code[self._offsets[first] : self._offsets[len(self) if stop is None else min(stop, len(self))]]


Row = TypeVar("Row", bound=Tokens[Any])


class Rule(ABC, Generic[T]):
    """One that is `repeated` is applied until it changes nothing more."""

    def __init__(self, name: str, source: str, kinds: Kinds, shorthands: Mapping[str, str], repeated: bool) -> None:
        pattern, result = source.split("->")
        self.name, self.pattern, self._repeated = name, Pattern(pattern, kinds, shorthands), repeated
        pieces = filter(None, map(str.strip, result.split(",")))
        self._result = [int(piece) if piece.isdigit() else kinds.named(*piece.split()) for piece in pieces]
        if pattern.count("[") <= max((piece for piece in self._result if isinstance(piece, int)), default=0):
            raise ValueError(f"a rule needs square brackets, and a pair inside them for each number: {source}")

    @abstractmethod
    def new_token(self, kinds: frozenset[str], old: Sequence[T]) -> T:
        """The token for these kinds in the result. `old` is the part that is replaced."""

    def apply(self, tokens: Row) -> Row:
        while matches := tokens.find(self.pattern):
            before, tokens = tokens, type(tokens)(self._replaced(tokens, matches))
            if not self._repeated or tokens == before:
                break
        return tokens

    def _replaced(self, tokens: Tokens[T], matches: list[list[slice]]) -> list[T]:
        changed: list[T] = []
        done = 0
        for parts in matches:
            changed += tokens[done : parts[0].start]
            for piece in self._result:
                changed += tokens[parts[piece]] if isinstance(piece, int) else [self.new_token(piece, tokens[parts[0]])]
            done = parts[0].stop
        changed += tokens[done:]
        return changed


def rewrite(tokens: Row, rules: Iterable[Rule[T]]) -> Row:
    """Each rule in turn."""
    rules, at = tuple(rules), -1
    while (at := _next_match(rules, at + 1, tokens.code)) < len(rules):
        tokens = rules[at].apply(tokens)
    return tokens


@lru_cache(4096)
def _next_match(rules: tuple[Rule[Any], ...], first: int, code: str) -> int:
    """The number of the next rule that matches. Sentences have the same kinds more often the more they are folded."""
    lacks = set(code).isdisjoint
    for at in range(first, len(rules)):
        pattern = rules[at].pattern
        for needed in pattern.needs:
            if lacks(needed):
                break
        else:
            if pattern.regex.search(code):
                return at
    return len(rules)
