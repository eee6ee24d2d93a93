"""What a text claims about its subject: what it is, and what it lies in."""

from dataclasses import dataclass, field
from typing import NamedTuple

from bot.partof.german.nouns import Kind
from bot.partof.german.tokens import Token


class Container(NamedTuple):
    """A place that the subject is said to lie in."""

    kind: Kind | None
    """None where the text gives only a name."""
    name: Token | None
    loose: bool
    """Said with a mere "in", which suits a landscape as well as a municipality."""
    remote: bool
    """Another place was named in between, and the words might be about that one."""


@dataclass
class Claims:
    kinds: set[Kind] = field(default_factory=set)
    containers: list[Container] = field(default_factory=list)
    former: set[Kind] = field(default_factory=set)
    """What it once was."""
    dissolved: bool = False
    abandoned: bool = False
    no_county: bool = False
    is_urban: bool = False
    is_of_a_town: bool = False
    is_county_town: bool = False
    gender: str = ""
    """That of the noun last used for the subject."""
