"""A premise in the numbers that our own model reads."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from bot.domain.compass import POINTS
from bot.text.nli.questions import Premise

START, LINE_END, UNKNOWN = 0, 2, 3
PLAIN, SUBJECT, PLACE, POINT = range(4)
IN_PASSAGE = 4
"""Added to the role of a token in the last line."""


class Encoded(NamedTuple):
    tokens: Sequence[int]
    roles: Sequence[int]
    names: Sequence[Sequence[int]]
    """For each name: the number of its place, the index of its first token, and counts of what stands before it."""
    points: Sequence[Sequence[int]]
    """Likewise for each compass word, with the number of its direction."""


class Encoder:
    def __init__(self, base: Path) -> None:
        from sentencepiece import SentencePieceProcessor

        self._pieces = SentencePieceProcessor(str(base / "sentencepiece.bpe.model"))

    def __call__(self, premise: Premise) -> tuple[Encoded, list[str]]:
        """The premise in numbers, and its places in the order of theirs."""
        text, places = premise.text, list[str]()
        passage = text.rfind("\n") + 1
        tokens, roles, done, breaks = [START], [PLAIN], 0, 0
        names, points = list[list[int]](), list[list[int]]()
        changes, alike = 0, names

        def add(end: int, role: int) -> None:
            nonlocal done, breaks
            for line in text[done:end].splitlines(keepends=True):
                # The base numbers its pieces one higher than sentencepiece, whose 0 is an unknown one.
                new = [piece + 1 if piece else UNKNOWN for piece in self._pieces.encode(line)]
                tokens.extend([*new, LINE_END] if line.endswith("\n") else new)
                roles.extend([role + IN_PASSAGE * (done >= passage)] * (len(tokens) - len(roles)))
                done, breaks = done + len(line), breaks + sum(map(line.count, ",;:()\n"))

        for mark in premise.marks:
            add(mark.start, PLAIN)
            if mark.is_subject:
                add(mark.end, SUBJECT)
                continue
            before, alike = alike, points if mark.direction else names
            changes += alike is not before
            if not mark.direction and text[mark.start : mark.end] not in places:
                places.append(text[mark.start : mark.end])
            number = POINTS.index(mark.direction) if mark.direction else places.index(text[mark.start : mark.end])
            counts = len(names), len(points), len(alike), changes, breaks, len(tokens) // 3
            alike.append([number, len(tokens), *counts])
            add(mark.end, POINT if mark.direction else PLACE)
        add(len(text), PLAIN)
        return Encoded([*tokens, LINE_END], [*roles, PLAIN], names, points), places
