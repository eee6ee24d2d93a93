"""`doctor`: checks of the set-up, and what each comes to."""

from collections.abc import Sequence
from typing import Literal, NamedTuple


class Diagnosis(NamedTuple):
    check: str
    result: Literal["ok", "warning", "FAILED", "skipped"]
    """After a warning the bot works, but not as well as it could."""
    detail: str
    notes: Sequence[str] = ()
    """Further lines: what was found, or how to mend it."""
