"""Sentences as JSON Lines: the input of `read`, and with labels the output of `annotate` and the input of `train`."""

import codecs
import io
import os
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import BinaryIO, TypeVar

import msgspec

from bot.partof.german.mentions import mentions_in, subject_of
from bot.partof.german.tokens import plain
from bot.partof.relations import Level, Opening
from bot.text.page import MAX_SENTENCE, Text
from bot.util.errors import UsageError
from bot.util.input_files import read_text

LONGEST_LINE = 2**20
"""The longest line that is read, in bytes."""

_SENTENCE = re.compile(r"(?!.*\.(jsonl?|ndjson|txt)$)\w\S*( \S+){2,}")

T = TypeVar("T")


class StatedRelation(msgspec.Struct, frozen=True):
    type: Level
    object: str


class Question(msgspec.Struct):
    """What `read` is asked. A subject or mentions that are left out are found in the text."""

    text: str
    subject: str | None = None
    mentions: list[str] | None = None

    @property
    def opening(self) -> Opening:
        mentions = self.mentions
        if mentions is None:
            mentions = [each.text for each in mentions_in(Text(plain(self.text[:MAX_SENTENCE])))]
        return Opening(subject_of(plain(self.text)) if self.subject is None else self.subject, self.text, mentions)


class Example(msgspec.Struct):
    subject: str
    text: str
    mentions: list[str]
    relations: list[StatedRelation]
    title: str = ""

    @property
    def opening(self) -> Opening:
        return Opening(self.subject, self.text, self.mentions)


def questions(given: Path) -> Iterator[Question]:
    """The questions in a file, each line a JSON object or a sentence. `given` may also be a sentence itself."""
    if _SENTENCE.fullmatch(str(given)) and not os.path.exists(given):  # noqa: PTH110 (Path.exists fails on a long name)
        return iter([Question(str(given))])
    return json_lines(given, Question, of_text=Question)


def json_lines(path: Path, kind: type[T], of_text: Callable[[str], T] | None = None) -> Iterator[T]:
    """The rows of a file that a person may have saved, or of standard input for "-"."""
    return rows_in(io.BytesIO(read_text(path).encode()), path, kind, LONGEST_LINE, of_text)


def rows_in(
    file: BinaryIO, path: Path, kind: type[T], longest: int, of_text: Callable[[str], T] | None = None
) -> Iterator[T]:
    """Empty lines do not count. The file is closed at the end.

    `of_text` makes a row of a line that is a plain sentence. After a line of JSON, such a line is an error.
    """
    decode = msgspec.json.Decoder(kind).decode
    with file:
        for number, line in enumerate(iter(partial(file.readline, longest + 1), b""), 1):
            if len(line) > longest:
                raise UsageError(f"{path}, line {number}: longer than the limit of {longest:,} bytes")
            if line := line.removeprefix(codecs.BOM_UTF8).strip():
                try:
                    if of_text and line[:1] not in b"{[" and not line[:1].islower():
                        yield from map(of_text, line.decode().split("\r"))
                    else:
                        of_text = None
                        yield decode(line)
                except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
                    raise UsageError(f"{path}, line {number}: {error} (expected a JSON object a line)") from None


def json_line(row: object) -> str:
    return msgspec.json.encode(row).decode() + "\n"
