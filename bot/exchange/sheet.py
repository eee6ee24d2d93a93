"""The CSV that a person fills in with a spreadsheet: writing it, and reading it back."""

import csv
import hashlib
import io
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, TextIO

from bot.domain.errors import UsageError
from bot.review.cards import Card

HEADER_WITHIN = 50
"""Lines. Titles and notes may stand above the header."""

_KEY = re.compile(r"p(?P<id>[0-9]{1,10})-(?P<version>[0-9]{1,10})-(?P<digest>[0-9a-f]{8})")
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@＝＋－＠])")
"""Also after a semicolon, where a spreadsheet in another locale would start a new cell."""

COLUMNS = (
    *("key", "claim", "decision", "directions", "comment", "sentence", "held_back", "evidence", "confidence"),
    *("status", "reviewer", "task", "subject", "subject_label", "target", "target_label", "source"),
)
READ = ("key", "decision", "directions", "comment", "subject", "target", "status")


class Row(NamedTuple):
    line: int
    cells: dict[str, str]
    """Of those columns in `READ` that the file has."""

    @property
    def key(self) -> re.Match[str] | None:
        return _KEY.fullmatch(self.cells["key"].lower())


def digest(card: Card) -> str:
    """Part of a row's key, beside id and version, so that a file from another database decides nothing here."""
    what = (card.wiki, card.task, card.subject.id, card.target.id, card.statement, *card.proposed)
    return hashlib.sha256("|".join(what).encode()).hexdigest()[:8]


def write(cards: Iterable[Card]) -> Iterator[str]:
    yield "\ufeff" + line(COLUMNS)  # without the mark, Excel takes UTF-8 for a Windows code page
    for card in cards:
        key = f"p{card.seen.replace('.', '-')}-{digest(card)}"
        evidence = " ".join(f"{each.evidence.stance}: {each.summary}" for each in card.findings)
        yield line(
            (
                *(key, card.claim, "", ", ".join(card.directions), "", card.sentence),
                *("; ".join(card.reasons), evidence, f"{card.confidence:.4f}", card.status, card.reviewer or ""),
                *(card.task, card.subject.id, card.subject.label, card.target.id, card.target.label),
                card.source_url or "",
            )
        )


def line(cells: Iterable[str]) -> str:
    text = io.StringIO()
    csv.writer(text).writerow(_FORMULA.sub(r"\1'", cell) for cell in cells)
    return text.getvalue()


def read(path: Path) -> Iterator[Row]:
    """The rows below the header that are not empty."""
    start = 1
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            above, delimiter, header = _find_header(file, path)
            rows = csv.reader(file, delimiter=delimiter, skipinitialspace=True, strict=True)
            start = above + 1
            for row in rows:
                cells = [cell.strip() for cell in row]
                if any(cells[len(header) :]):
                    raise UsageError(f"{path}, line {start}: more cells than the header has columns")
                if any(cells) and _names(cells)[: len(header)] != header:
                    padded = zip(header, cells + [""] * len(header), strict=False)
                    yield Row(start, {name: cell for name, cell in padded if name in READ})
                start = above + rows.line_num + 1
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise UsageError(f"{path}: not UTF-8 text; save it as “CSV UTF-8”") from None
    except csv.Error as error:
        raise UsageError(f"{path}, line {start}: not valid CSV ({error}); check its quotation marks") from None


def _find_header(file: TextIO, path: Path) -> tuple[int, str, list[str]]:
    """Its line number, the delimiter that it uses, and its names."""
    for number, text in zip(range(1, HEADER_WITHIN + 1), file, strict=False):
        for delimiter in ",;\t|":
            names = _names(next(csv.reader([text], delimiter=delimiter, skipinitialspace=True)))
            if {"key", "decision"} <= set(names):
                if twice := [name for name in READ if names.count(name) > 1]:
                    raise UsageError(f"{path}, line {number}: there are two columns “{twice[0]}”")
                if "directions" not in names:
                    raise UsageError(f"{path}, line {number}: the column “directions” is missing")
                return number, delimiter, names
    raise UsageError(f"{path}: no header with the columns “key” and “decision”; start from `borderbot export`")


def _names(cells: Iterable[str]) -> list[str]:
    return [cell.strip().lower() for cell in cells]
