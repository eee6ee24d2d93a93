"""Edit summaries."""

import re
from collections.abc import Iterable, Sequence

from bot.edits.changes import Change

ROOM = 380
"""The wiki keeps 500 characters, its own prefix included, and cuts at the end, where the batch's link is."""


def adding(changes: Sequence[Change], reviewers: Iterable[str | None], batch: str) -> str:
    names = ", ".join(dict.fromkeys(_plain(name) for name in reviewers if name))
    credit = _shortened(f"; reviewed by {names}", 120) if names else ""
    return _listing("Add", changes, credit, batch)


def undoing(changes: Sequence[Change], undone: str, batch: str) -> str:
    return _listing("Take back the addition of", changes, f"; undoes batch {undone}", batch)


def repairing(revision: int, batch: str) -> str:
    return f"Reconcile revision {revision} with an edit that was made at the same moment{_link(batch)}"


def _listing(verb: str, changes: Sequence[Change], ending: str, batch: str) -> str:
    """As many whole entries as fit."""
    for shown in range(len(changes), 0, -1):
        groups: dict[str, list[str]] = {}
        for change in changes[:shown]:
            groups.setdefault(change.heading, []).append(change.entry)
        listed = "; ".join(f"{heading}: {'; '.join(entries)}" for heading, entries in groups.items())
        text = f"{verb} {listed}" + (f"; and {len(changes) - shown} more" if shown < len(changes) else "")
        if len(text + ending + _link(batch)) <= ROOM:
            break
    return _shortened(text, ROOM - len(ending + _link(batch))) + ending + _link(batch)


def _link(batch: str) -> str:
    return f" ([[:toolforge:editgroups/b/CB/{batch}|details]])"


def _plain(name: str) -> str:
    """A name that makes no link and no section marker."""
    return " ".join(re.sub(r"[\[\]{}<>|/\x00-\x1f]", " ", name).split())


def _shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"
