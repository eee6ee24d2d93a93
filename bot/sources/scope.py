"""Which items a live command looks at, and the ways that people name them."""

import csv
import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qs, unquote, urlsplit

from bot.domain.errors import UsageError

LARGEST_ID = 2**31 - 1
LARGEST_LIST = 64 * 2**20

QID = re.compile(r"(?:(?:wd:|d:|item:)?Q|\{\{Q\|Q?)(?P<number>[0-9]+)(?:\}\})?", re.IGNORECASE)
WIKI_LINK = re.compile(r"\[\[:?(?P<target>[^\[\]|]+)(?:\|[^\[\]]*)?\]\]")
URL = re.compile(r"https?://|(?:[\w-]+\.){0,2}wiki(?:pedia|data)\.org/", re.IGNORECASE)
WIKIPEDIA = re.compile(r"(?P<language>[a-z-]+)\.(?:m\.)?wikipedia\.org")
LANGUAGE_PREFIX = re.compile(r"(?P<language>[a-z]{2,3}):(?P<title>.+)")
ID_COLUMNS = ("item", "items", "qid", "qids", "wikidata", "wikidata id", "subject", "entity")
COLUMNS = (*ID_COLUMNS, "url", "article", "title", "titles", "place", "name")
"""What the column of items may be headed, the surest first."""
COMMENT = re.compile(r"\s*(?:#(?![A-Z/0]{3,}[!?]?[\t;,])|sep=|```)")
"""But not a row whose first cell is a spreadsheet's error, such as #N/A."""
SEPARATORS = "\t;,"


def as_item_id(text: str) -> str | None:
    """`Q42` for `q42`, `wd:Q42` or `{{Q|42}}`; None for anything that Wikibase would not take as an item's id."""
    number = match["number"] if (match := QID.fullmatch(text)) else "0"
    return f"Q{number}" if number[0] != "0" and len(number) <= 10 and int(number) <= LARGEST_ID else None


class Name(NamedTuple):
    """An item by its id, or else by the title of its article."""

    where: str
    item: str = ""
    title: str = ""
    site: str = ""
    """Empty for the task's own Wikipedia."""

    @classmethod
    def parse(cls, text: str, where: str) -> "Name":
        text = _bare(text)
        if URL.match(text):
            return cls._from_url(text, where)
        if item := as_item_id(text):
            return cls(where, item)
        if not text or QID.fullmatch(text) or re.fullmatch(r"[PL]?[0-9]+", text):
            raise UsageError(f"{where}: {text!r} is no QID; one looks like Q142")
        if prefixed := LANGUAGE_PREFIX.fullmatch(text):
            return cls(where, title=_title(prefixed["title"]), site=f"{prefixed['language']}wiki")
        return cls(where, title=_title(text))

    @classmethod
    def _from_url(cls, text: str, where: str) -> "Name":
        try:
            url = urlsplit(text if "://" in text else f"https://{text}")
        except ValueError as error:
            raise UsageError(f"{where}: {text!r}: {error}") from None
        page = parse_qs(url.query).get("title", [unquote(url.path).removeprefix("/wiki/")])[0]
        if (wikipedia := WIKIPEDIA.fullmatch(url.hostname or "")) and page.strip("/") and not page.startswith("/"):
            return cls(where, title=_title(page), site=f"{wikipedia['language'].replace('-', '_')}wiki")
        if item := as_item_id(page.rstrip("/").rpartition("/")[2]):
            return cls(where, item)
        raise UsageError(f"{where}: {text!r} is the address of neither an item nor a Wikipedia article")


@dataclass(frozen=True)
class Scope:
    """As the user typed it. With nothing set, the task's default."""

    items: tuple[str, ...] = ()
    items_file: Path | None = None
    within: str | None = None
    of_class: str | None = None
    everything: bool = False
    dump: Path | None = None

    def __post_init__(self) -> None:
        kinds = {
            "named items": self.items or self.items_file,
            "--within or --class": self.within is not None or self.of_class is not None,
            "--dump" if self.dump else "--all": self.everything or self.dump,
        }
        if len(given := [kind for kind, value in kinds.items() if value]) > 1:
            raise UsageError(f"{given[0]} and {given[1]} are different scopes; give one of them")

    def __str__(self) -> str:
        options = {"--items": self.items_file, "--within": self.within, "--class": self.of_class, "--dump": self.dump}
        given = [
            *self.items,
            *(f"{option} {value}" for option, value in options.items() if value),
            *["--all"] * self.everything,
        ]
        return " ".join(given) or "the default scope"

    def names(self) -> list[Name]:
        """The items that were named, on the command line and in the file."""
        typed = [Name.parse(part, "ITEM") for text in self.items for part in _without_header(text)]
        return typed + (_read_list(self.items_file) if self.items_file else [])


def _read_list(path: Path) -> list[Name]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(LARGEST_LIST + 1)
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise UsageError(f"{path}: not UTF-8 text; save it as UTF-8") from None
    if len(text) > LARGEST_LIST:
        raise UsageError(f"{path}: longer than {LARGEST_LIST:,} characters; for a dump, use --dump")
    try:
        names = [Name.parse(entry, f"{path}, line {number}") for number, entry in _entries(text.split("\n"))]
    except csv.Error as error:
        raise UsageError(f"{path}: {error}") from None
    if not names:
        raise UsageError(f"{path}: names no item")
    return names


def _entries(lines: list[str]) -> Iterator[tuple[int, str]]:
    """From a table, the column that its header marks as the items; from a plain list, what each line names."""
    lines = ["" if COMMENT.match(line) else line for line in lines]
    rows = [(number, line) for number, line in enumerate(lines, 1) if _bare(line)]
    for number, line in takewhile(lambda row: not any(map(_is_id, _cells(row[1]))), rows[:10]):
        header = [_bare(cell).lower().removeprefix("?") for cell in _cells(line)]
        if column := next((name for name in COLUMNS if name in header), None):
            separator = _separator(line) if len(header) > 1 else "\t"
            table = csv.reader(lines[number:], delimiter=separator, skipinitialspace=True)
            for cells in table:
                ids = [] if column in ID_COLUMNS else [cell for cell in cells if _is_id(cell)]
                chosen = (ids or cells[header.index(column) :])[:1]
                yield from ((number + table.line_num, cell) for cell in chosen if _bare(cell))
            return
    yield from ((number, entry) for number, line in rows for entry in _without_header(line))


def _without_header(line: str) -> list[str]:
    """A row of ids gives them all, and an id beside a label gives the id. All else is one title, commas and all."""
    if len(words := re.sub(f"[{SEPARATORS}]", " ", line).split()) > 1 and all(map(_is_id, words)):
        return words
    if URL.match(_bare(line)) and words and not _is_id(words[0]):
        return _bare(line).split()[:1]
    cells = [*_bare(line).split()[:1], *_cells(line)]
    return [next(filter(_is_id, cells), line)]


def _is_id(cell: str) -> bool:
    return bool(QID.fullmatch(_bare(cell).rpartition("/")[2]))


def _separator(line: str) -> str:
    return next((separator for separator in SEPARATORS if separator in line), ",")


def _cells(line: str) -> list[str]:
    return next(csv.reader(line.splitlines()[:1], delimiter=_separator(line), skipinitialspace=True), [])


def _bare(text: str) -> str:
    """Without the bullet, quotes, brackets and empty cells around it."""
    text = text.strip().strip(f'{SEPARATORS}"“”<>*\ufeff\u200b\u200e\xa0 ').removeprefix("- ")
    return link["target"] if (link := WIKI_LINK.fullmatch(text)) else text


def _title(text: str) -> str:
    return " ".join(html.unescape(text).partition("#")[0].replace("_", " ").split())
