"""An excerpt as the model reads it."""

from collections.abc import Iterable
from typing import NamedTuple

from bot.borders.readers import Excerpt
from bot.text.nli import Mark, Premise

SUBJECT = "Alba"
STAND_INS = "Bern Ford Gent Kent Lima Milan Oslo Paris Rome York Cork Dover Essex Hull Iowa Troy Utah".split()  # noqa: SIM905


class Disguised(NamedTuple):
    premise: Premise
    stand_ins: dict[str, str]
    """By the neighbour's item."""


def disguised(excerpt: Excerpt, stand_ins: Iterable[str] = STAND_INS) -> Disguised:
    """The whole excerpt under the subject's kind, as "Alba (county)".

    The names become stand-ins, so that the model cannot go by what it knows of the places.
    """
    free = (name for name in stand_ins if name not in excerpt.text)
    by_items: dict[tuple[str, ...], str] = {}
    shown = {Mark(start, end, is_subject=True): SUBJECT for start, end in excerpt.subject}
    for name in excerpt.names:
        if name.items not in by_items:
            by_items[name.items] = next(free, excerpt.text[name.start : name.end])
        shown[Mark(name.start, name.end)] = by_items[name.items]
    shown |= {
        Mark(each.start, each.end, each.direction): excerpt.text[each.start : each.end] for each in excerpt.points
    }
    text, marks = (
        (f"{SUBJECT} ({excerpt.kind})\n", [Mark(0, len(SUBJECT), is_subject=True)]) if excerpt.kind else ("", [])
    )
    done = 0
    for mark in sorted(shown, key=lambda mark: mark.start):
        if mark.start >= done:
            text += excerpt.text[done : mark.start]
            marks.append(mark._replace(start=len(text), end=len(text) + len(shown[mark])))
            text, done = text + shown[mark], mark.end
    premise = Premise(text + excerpt.text[done:], tuple(marks))
    return Disguised(premise, {item: stand_in for items, stand_in in by_items.items() for item in items})
