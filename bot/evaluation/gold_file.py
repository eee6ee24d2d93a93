"""The labels of a snapshot."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import msgspec

from bot.domain.compass import Direction, opposites
from bot.util.errors import UsageError
from bot.util.input_files import read_text


class Label(msgspec.Struct, frozen=True):
    """A line of gold.jsonl: what the subject's article says of one neighbour."""

    subject: str
    neighbour: str
    directions: tuple[Direction, ...]
    unsure: bool = False
    supported: tuple[Direction, ...] = ()
    """What may be written: these directions, or where there are none, the opposite of the neighbour's."""
    snapshot: str = ""
    language: str = ""
    """The language of the labelled article. By default, the first in which the snapshot has the subject's article."""

    @property
    def stated(self) -> bool:
        return bool(self.directions) and not self.unsure

    @property
    def held_out(self) -> bool:
        """Whether the subject is in the third that is kept for testing, and that no rule is tuned to."""
        return hashlib.sha256(self.subject.encode()).digest()[0] % 3 == 0


def read_labels(snapshot: Path) -> list[Label]:
    path = snapshot / "gold.jsonl"
    if not path.is_file():
        raise UsageError(f"{path}: no such file; a snapshot needs labels to be evaluated")
    labels = []
    for number, line in enumerate(read_text(path).encode().splitlines(), 1):  # text also splits at U+2028
        try:
            labels += [msgspec.json.decode(line, type=Label)] if line.strip() else []
        except msgspec.DecodeError as error:
            raise UsageError(f"{path}, line {number}: {error}") from None
    back = {(label.neighbour, label.subject): opposites(label.directions) for label in labels}
    return [
        msgspec.structs.replace(
            label, supported=label.directions or back.get((label.subject, label.neighbour), ()), snapshot=str(snapshot)
        )
        for label in labels
    ]


def sample(labels: Sequence[Label], size: int) -> list[Label]:
    """Some stated pairs: the same ones for every method, wherever the snapshots lie."""

    def lot(label: Label) -> bytes:
        return hashlib.sha256(f"{Path(label.snapshot).name} {label.subject} {label.neighbour}".encode()).digest()

    return sorted((label for label in labels if label.stated), key=lot)[:size]
