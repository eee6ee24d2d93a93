"""The text of a file that a person made, however their editor or spreadsheet saved it."""

from codecs import BOM_UTF16
from pathlib import Path

from bot.domain.errors import UsageError

STANDARD_INPUT = Path("-")
LARGEST = 2**30
"""Bytes."""


class NotText(UsageError):
    """The file holds something else, such as a picture or an archive."""


def read_text(path: Path, largest: int = LARGEST) -> str:
    """UTF-8, UTF-16 with its byte-order mark, or Windows-1252. `-` is standard input."""
    from bs4.dammit import UnicodeDammit  # slow to import, and most commands read no such file

    try:
        with open(0 if path == STANDARD_INPUT else path, "rb", closefd=path != STANDARD_INPUT) as file:
            data = file.read(largest + 1)
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    if len(data) > largest:
        raise UsageError(f"{path}: larger than the limit of {largest:,} bytes")
    text = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup if data.strip(BOM_UTF16) else ""
    if text is None or "\0" in text:
        raise NotText(f"{path}: not a text file; save it as text (in a spreadsheet: as CSV)")
    return text
