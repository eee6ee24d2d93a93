"""The kinds of token, which kinds.toml declares."""

import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

_FILE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_IMPLIED: dict[str, str] = _FILE.pop("implied")
_GROUPS: dict[str, str] = _FILE.pop("groups")

KINDS: tuple[str, ...] = tuple(kind for table in _FILE.values() for kind in table)


@cache
def kinds(*names: str) -> frozenset[str]:
    """The kinds that these names of kinds and groups stand for."""
    found = frozenset(kind for name in names for kind in _GROUPS.get(name, name).split())
    if unknown := found.difference(KINDS):
        raise ValueError(f"kinds.toml declares no kind {', '.join(sorted(unknown))}")
    return found


def with_implied(some: Iterable[str]) -> frozenset[str]:
    found = kinds(*some)
    return found | {_IMPLIED[kind] for kind in found if kind in _IMPLIED}
