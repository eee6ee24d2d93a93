"""Files that a person gives: text and tables, however their editor or spreadsheet saved them, and dumps."""

import bz2
import csv
import gzip
import io
import lzma
import re
import warnings
import zipfile
import zlib
from codecs import BOM_UTF16
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import IO, Any, NamedTuple

from bot.util.errors import UsageError

STANDARD_INPUT = Path("-")
LARGEST = 2**30
"""Bytes."""
DELIMITERS = "\t;,|"
HEADER_WITHIN = 50
"""Lines. Titles and notes may stand above the header."""


class NotText(UsageError):
    """The file holds something else, such as a picture or an archive."""


def read_text(path: Path, largest: int = LARGEST) -> str:
    """UTF-8, UTF-16 with its byte-order mark, or Windows-1252. `-` is standard input."""
    try:
        with open(0 if path == STANDARD_INPUT else path, "rb", closefd=path != STANDARD_INPUT) as file:
            data = file.read(largest + 1)
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    if len(data) > largest:
        raise UsageError(f"{path}: larger than the limit of {largest:,} bytes")
    text = _decoded(data)
    if text is None or "\0" in text:
        raise NotText(f"{path}: not a text file; save it as text (in a spreadsheet: as CSV)")
    return text


def _decoded(data: bytes) -> str | None:
    with suppress(UnicodeDecodeError):
        return data.decode("utf-8-sig")
    from bs4.dammit import UnicodeDammit  # slow to import, and every command reads its settings through here

    return UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup if data.strip(BOM_UTF16) else ""


@contextmanager
def open_dump(path: Path) -> Iterator[IO[bytes]]:
    """A file that may be compressed. Damage that shows while it is read is a `UsageError` too."""
    openers: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
    try:
        with openers.get(path.suffix.lower(), open)(path, "rb") as file:
            yield file
    except (EOFError, OSError, lzma.LZMAError, zlib.error) as error:
        raise UsageError(f"{path}: {getattr(error, 'strerror', None) or error}") from None


class CsvRow(NamedTuple):
    line: int
    cells: list[str]
    """Stripped, and one for each column."""


class CsvTable(NamedTuple):
    where: str
    """The file and the line of the header."""
    header: list[str]
    """In small letters."""
    rows: Iterator[CsvRow]
    """Those that are not empty. They are read as they are asked for."""

    def records(self, required: Iterable[str], optional: Iterable[str] = ()) -> Iterator[tuple[int, dict[str, str]]]:
        """The line of each row, and its cells in the named columns."""
        if missing := [name for name in required if name not in self.header]:
            raise UsageError(f"{self.where}: the column “{missing[0]}” is missing")
        columns = {name: self.header.index(name) for name in (*required, *optional) if name in self.header}
        if twice := [name for name in columns if self.header.count(name) > 1]:
            raise UsageError(f"{self.where}: there are two columns “{twice[0]}”")
        return ((row.line, {name: row.cells[at] for name, at in columns.items()}) for row in self.rows)


def read_sheet(path: Path, largest: int = LARGEST) -> str:
    """A text file as it is; of an Excel workbook, the sheet that was open when it was saved, as CSV."""
    if path.suffix.lower() != ".xlsx" or not zipfile.is_zipfile(path):
        return read_text(path, largest)
    from openpyxl import load_workbook

    text, too_large = io.StringIO(), UsageError(f"{path}: larger than the limit of {largest:,} bytes when unpacked")
    try:
        with zipfile.ZipFile(path) as packed, path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            if sum(member.file_size for member in packed.infolist()) > largest:
                raise too_large
            sheet: Any = load_workbook(file, read_only=True, data_only=True).active
            for row in sheet.values:
                csv.writer(text, delimiter="\t").writerow(row)
                if text.tell() > largest:
                    raise too_large
    except UsageError:
        raise
    except Exception as error:  # a damaged workbook can fail in any way
        raise UsageError(f"{path}: not a workbook that can be read ({error}); save it as CSV") from None
    return text.getvalue()


def read_table(path: Path, is_header: Callable[[list[str]], object]) -> CsvTable | None:
    lines = re.finditer(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]+", read_sheet(path))
    return find_table((line[0] for line in lines), path, is_header)


def find_table(lines: Iterable[str], path: Path, is_header: Callable[[list[str]], object]) -> CsvTable | None:
    """The table under the first line that is a header. Its delimiter is the one that gives the header most columns."""
    lines = iter(lines)
    for number, line in enumerate(islice(lines, HEADER_WITHIN), 1):
        delimiter, cells = split(line)
        if is_header(header := _names(cells)):
            return CsvTable(f"{path}, line {number}", header, _rows(lines, path, number, delimiter, header))
    return None


def split(line: str, delimiters: str = DELIMITERS) -> tuple[str, list[str]]:
    """The delimiter that one line seems to use, and its cells."""
    try:
        ways = [
            (each, next(csv.reader([line], delimiter=each, skipinitialspace=True), []))
            for each in delimiters
            if each in line
        ]
    except csv.Error:
        ways = []
    return max(ways, key=lambda way: len(way[1]), default=("\t", [line.strip().strip('"')]))


def _rows(lines: Iterator[str], path: Path, above: int, delimiter: str, header: list[str]) -> Iterator[CsvRow]:
    reader, start = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True), above + 1
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells[len(header) :]):
                raise UsageError(f"{path}, line {start}: more cells than the header has columns")
            cells = (cells + [""] * len(header))[: len(header)]
            if any(cells) and _names(cells) != header:  # files that were joined repeat their header
                yield CsvRow(start, cells)
            start = above + reader.line_num + 1
    except csv.Error as error:
        raise UsageError(f"{path}, line {start}: not valid CSV ({error}); check its quotation marks") from None


def _names(cells: Iterable[str]) -> list[str]:
    """A spreadsheet that opened a file in another encoding has made letters of its byte-order mark."""
    return [cell.removeprefix("ï»¿").strip().lower() for cell in cells]
