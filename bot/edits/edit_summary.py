"""Edit summaries."""

import re
from collections.abc import Sequence

from bot.edits.change_interface import Change

ROOM = 380
"""The wiki keeps 500 characters, its own prefix included, and cuts at the end, where the batch's link is."""
LONGEST_NAME = 85

REMOVING = "Remove this bot's own addition to"

_UNDO = re.compile(rf"; undoes batch [0-9a-f]+ \(\[\[:toolforge:editgroups/|{REMOVING} ")


def credit(reviewer: str | None, *, seen: bool = True) -> str:
    verb = "reviewed" if seen else "accepted after a random sample"
    return f"{verb} by {_shortened(_plain(reviewer), LONGEST_NAME)}" if reviewer else ""


def adding(changes: Sequence[Change], credits: Sequence[str], batch: str) -> str:
    """A reviewer is named for just what they approved. `credits` has an entry for each change."""
    if len(set(credits)) == 1:
        return _listing(changes[0].heading, [each.entry for each in changes], credits[0] and f"; {credits[0]}", batch)
    entries = [each.entry + (credit and f" ({credit})") for each, credit in zip(changes, credits, strict=True)]
    return _listing(changes[0].heading, entries, "", batch)


def undoing(changes: Sequence[Change], undone: str, batch: str) -> str:
    """The summary of an undo. It may need several headings, since a batch of release 0.1.0 may hold several tasks."""
    heading = "; ".join(dict.fromkeys(each.undo_heading for each in changes))
    return _listing(heading, [each.entry for each in changes], f"; undoes batch {undone}", batch)


def is_undo(summary: str) -> bool:
    return bool(_UNDO.search(summary))


def repairing(revision: int, batch: str) -> str:
    return f"Reconcile revision {revision} with an edit that was made at the same moment{_link(batch)}"


def _listing(heading: str, entries: Sequence[str], ending: str, batch: str) -> str:
    """A summary with as many whole entries as fit."""
    ending += _link(batch)
    for shown in range(len(entries), 0, -1):
        rest = [f"and {len(entries) - shown} more"] * (shown < len(entries))
        text = f"{heading}: {'; '.join([*entries[:shown], *rest])}"
        if len(text + ending) <= ROOM:
            break
    return _shortened(text, ROOM - len(ending)) + ending


def _link(batch: str) -> str:
    return f" ([[:toolforge:editgroups/b/CB/{batch}|details]])"


def _plain(name: str) -> str:
    """A name that makes no link and no section marker."""
    return " ".join(re.sub(r"[\[\]{}<>|/\x00-\x1f]", " ", name).split())


def _shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"
