"""Lines of CSV and of JSON in which outside text stays text."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from types import SimpleNamespace

import msgspec

_FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@＝＋－＠])")
"""Also after a semicolon, where a spreadsheet in another locale would start a new cell."""
_MAY_HOLD_A_FORMULA = re.compile(r"[;\t\r\n][\s\"]*+[=+\-@＝＋－＠]")
_CSV = csv.writer(SimpleNamespace(write=str))
"""Its `writerow` returns the line."""
MARK = "\ufeff"
"""Without it, Excel takes UTF-8 for a Windows code page."""


def json_lines(values: Iterable[object]) -> Iterator[str]:
    for value in values:
        line = msgspec.json.encode(value).decode()
        # JSON allows these unescaped, but many readers take them for the end of a line
        yield line.replace("\x85", r"\u0085").replace("\u2028", r"\u2028").replace("\u2029", r"\u2029") + "\n"


def csv_lines(header: Sequence[str], values: Iterable[Iterable[object]]) -> Iterator[str]:
    yield MARK + csv_line(header)
    yield from map(csv_line, values)


def csv_line(cells: Iterable[object]) -> str:
    """Text that a spreadsheet would take for a formula gets an apostrophe."""
    texts = [*map(str, cells)]
    if _MAY_HOLD_A_FORMULA.search("\n" + "\n".join(texts)):
        texts = [_FORMULA.sub(r"\1'", text) for text in texts]
    return str(_CSV.writerow(texts))
