"""The kinds of token, which kinds.toml declares."""

import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from bot.text.token_patterns import Kinds

_FILE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_IMPLIED: dict[str, str] = _FILE.pop("implied")

KINDS = Kinds(_FILE)
kinds = cache(KINDS.named)


def with_implied(some: Iterable[str]) -> frozenset[str]:
    found = kinds(*some)
    return found | {_IMPLIED[kind] for kind in found if kind in _IMPLIED}
