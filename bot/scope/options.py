"""Which places a command looks at."""

import re
from dataclasses import dataclass, fields
from pathlib import Path

from bot.scope.item_lists import read_list
from bot.scope.name_parsing import URL, ItemName, bare, is_id
from bot.util.errors import UsageError

OPTIONS = {
    "items_files": "--items",
    "column": "--column",
    "queries": "--sparql",
    "categories": "--category",
    "depth": "--depth",
    "within": "--within",
    "of_class": "--class",
    "dump": "--dump",
}


@dataclass(frozen=True)
class Scope:
    """The scope options as the user typed them.

    With none, the task's default applies. A repeated option adds places.
    """

    items: tuple[str, ...] = ()
    items_files: tuple[Path, ...] = ()
    column: str | None = None
    queries: tuple[Path, ...] = ()
    categories: tuple[str, ...] = ()
    depth: int = 0
    within: tuple[str, ...] = ()
    of_class: tuple[str, ...] = ()
    everything: bool = False
    dump: Path | None = None

    def __post_init__(self) -> None:
        kinds = {
            "named items": self.items or self.items_files,
            "--sparql": self.queries,
            "--category": self.categories,
            "--within or --class": self.within or self.of_class,
            "--dump" if self.dump else "--all": self.everything or self.dump,
        }
        if len(given := [kind for kind, value in kinds.items() if value]) > 1:
            raise UsageError(f"{given[0]} and {given[1]} are different scopes; give one of them")
        if self.column is not None and not (self.items_files or self.queries):
            raise UsageError("--column goes with --items or --sparql")
        if self.depth and not self.categories:
            raise UsageError("--depth goes with --category")

    def __bool__(self) -> bool:
        return any(getattr(self, field.name) for field in fields(self))

    def __str__(self) -> str:
        given = [*self.items, *["--all"] * self.everything]
        for name, option in OPTIONS.items():
            value = getattr(self, name)
            given += [f"{option} {each}" for each in (value if isinstance(value, tuple) else [value]) if each]
        return " ".join(given) or "the default scope"

    def names(self) -> list[ItemName]:
        """The items that were named, on the command line and in files. Standard input can be read only once."""
        typed = [ItemName.parse(part, "ITEM") for text in self.items for part in _parts(text)]
        return typed + [name for path in self.items_files for name in read_list(path, self.column)]


def _parts(argument: str) -> list[str]:
    """`Q142,Germany` names two places, and `Paris, Texas` one."""
    words = argument.split()
    if words and all(is_id(word) or URL.match(word) for word in words) and "," not in argument:
        return words
    parts = [part for part in re.split("[,;\t\n]", argument) if bare(part)]
    return parts if any(map(is_id, parts)) else [argument]
