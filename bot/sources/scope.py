"""Which items a live command looks at."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Scope:
    """As the user typed it. With nothing set, the task's default."""

    items: tuple[str, ...] = ()
    items_file: Path | None = None
    within: str | None = None
    of_class: str | None = None
    everything: bool = False
    dump: Path | None = None
