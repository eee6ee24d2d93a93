"""Sentences as JSON Lines: the input of `read`, and with labels the output of `annotate` and the input of `train`."""

import codecs
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import TypeVar

import msgspec

from bot.domain.errors import UsageError
from bot.partof.relations import Level, Opening

LONGEST_LINE = 2**20
"""In bytes."""

T = TypeVar("T")


class Label(msgspec.Struct, frozen=True):
    type: Level
    object: str


class Question(msgspec.Struct):
    subject: str
    text: str
    mentions: list[str]

    @property
    def opening(self) -> Opening:
        return Opening(self.subject, self.text, self.mentions)


class Example(Question):
    relations: list[Label]
    title: str = ""


def json_lines(path: Path, kind: type[T], longest: int = LONGEST_LINE) -> Iterator[T]:
    """The rows of a file, or of standard input for "-". Empty lines do not count."""
    decode = msgspec.json.Decoder(kind).decode
    try:
        opened = nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb")
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    with opened as file:
        for number, line in enumerate(iter(partial(file.readline, longest + 1), b""), 1):
            if len(line) > longest:
                raise UsageError(f"{path}, line {number}: longer than the limit of {longest:,} bytes")
            if line := line.removeprefix(codecs.BOM_UTF8).strip():
                try:
                    yield decode(line)
                except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
                    raise UsageError(
                        f"{path}, line {number}: {error} (expected a JSON object a line, in UTF-8)"
                    ) from None


def json_line(row: object) -> str:
    return msgspec.json.encode(row).decode() + "\n"
