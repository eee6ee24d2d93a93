"""The files that `--items` takes: plain lists, wiki lists, tables and query results.

Every entry is taken, or a warning says what was left out. Where two columns could be meant, the user is asked.
"""

import logging
import re
from collections.abc import Mapping, Sequence
from itertools import starmap
from pathlib import Path
from typing import Any

import msgspec

from bot.scope.name_parsing import URL, ItemName, bare, is_id
from bot.util.errors import UsageError
from bot.util.input_files import HEADER_WITHIN, CsvRow, CsvTable, find_table, read_sheet, split

log = logging.getLogger(__name__)

LARGEST = 64 * 2**20
"""Bytes."""

ID_COLUMNS = ("item", "items", "qid", "qids", "wikidata", "wikidataid", "subject", "entity")
CODE_COLUMNS = ("id", "code", "q")
TITLE_COLUMNS = ("url", "article", "title", "titles", "place", "name")
"""The surest first."""
ABOUT_ANOTHER_COLUMN = ("label", "description", "note", "notes", "comment")

_JSON = re.compile(r'\s*(\[\s*)?\{\s*"|\s*\[\s*"')
_LINK = re.compile(r"\[\[[^\[\]]+\]\]|\{\{Q\|[^{}]+\}\}", re.IGNORECASE)
_NO_ENTRY = re.compile(r"""\s*(?:\#(?![A-Z/0]{3,}[!?]?[\t;,]|[#*:\s]*(?:\[\[|\{\{))|"?sep=|```|==|\{\||\|[-}+]|!\s)""")
"""A comment or markup. But `#N/A,` starts a row of a spreadsheet, and `# [[` one of a numbered wiki list."""
_NUMBERING = re.compile(r"^\s*[0-9]{1,3}[.)] +(?=\S*Q[0-9]|http)")
_RDF_LITERAL = re.compile(r'(?<![^\t])"((?:[^"\\\t]|\\.)*+)"(?:@[\w-]+|\^\^<[^<>]*>)')
_TITLE_WITH_COMMA = re.compile(r'[^,;\t"]+(, [^\W\d][^,;\t"]*)+')

Entry = tuple[int, str]
"""The number of its line, and its text."""


def read_list(path: Path, column: str | None = None) -> list[ItemName]:
    """`column` is a header or a number from 1."""
    text = read_sheet(path, LARGEST)
    if _JSON.match(text):
        names = names_in_records(_json_records(text, path), path, column)
    else:
        where, lines = f"{path}, line", re.split(r"\r\n|\r|\n", text)
        _left_out(where, [(n, x) for n, x in enumerate(lines, 1) if x[:1] == "#" and is_id(x[1:])], "as a comment")
        lines = ["" if _NO_ENTRY.match(line) else _RDF_LITERAL.sub(_as_cell, line) for line in lines]
        table = _table(lines, path, column)
        names = _parsed(where, _in_table(table, where, column) if table else _in_lines(lines, where, column))
    if not names:
        raise UsageError(f"{path}: names no item")
    return names


def names_in_records(records: Sequence[Mapping[str, object]], path: Path, column: str | None) -> list[ItemName]:
    """From the rows of a query's result."""
    header = [*dict.fromkeys(name for record in records for name in record)]
    cells = ([value if isinstance(value := record.get(name), str) else "" for name in header] for record in records)
    table = CsvTable(str(path), header, starmap(CsvRow, enumerate(cells, 1)))
    return _parsed(f"{path}, row", _in_table(table, f"{path}, row", column))


def _json_records(text: str, path: Path) -> list[dict[str, object]]:
    """A query's result in either of its JSON forms, a list of names, or JSON Lines."""
    try:
        lines = text.lstrip().startswith("{") and re.search(r"\}\s*\n\{", text)
        data: Any = msgspec.json.Decoder().decode_lines(text) if lines else msgspec.json.decode(text)
        if isinstance(data, dict):
            bindings = data["results"]["bindings"] if "results" in data else None
            data = [data] if bindings is None else [{k: term["value"] for k, term in row.items()} for row in bindings]
        return [row if isinstance(row, dict) else {"item": row} for row in data]
    except (msgspec.DecodeError, RecursionError) as error:
        raise UsageError(f"{path}: not valid JSON ({error})") from None
    except (AttributeError, KeyError, TypeError):
        raise UsageError(f"{path}: expected a list of items, or the result of a query") from None


def _table(lines: list[str], path: Path, column: str | None) -> CsvTable | None:
    """The header stands above the first QID. It has a known name in it, or words above QIDs or numbers."""
    top = [(n, split(line)[1]) for n, line in enumerate(lines[:HEADER_WITHIN]) if bare(line)]
    above = next((at for at, (n, cells) in enumerate(top) if any(map(is_id, cells)) or _LINK.search(lines[n])), None)
    known = {_key(column)} if column and not column.isdecimal() else {*ID_COLUMNS, *TITLE_COLUMNS}
    named = [(n, cells) for n, cells in top[:above] if known & {*map(_key, cells)}]
    if above is None and not column:  # `Place, New Hampshire` is a title, unless it comes first
        named = [(n, cells) for n, cells in named if n == top[0][0] or not _TITLE_WITH_COMMA.fullmatch(lines[n])]
        if named and _TITLE_WITH_COMMA.fullmatch(line := lines[named[0][0]]):
            raise UsageError(
                f"{path}, line {named[0][0] + 1}: {line!r} could be a header or a title. "
                "For a header, give --column NAME; for a title, put a line with the word `title` above it"
            )
    # A note above the header has fewer cells than it.
    if not (widest := max(named or top[:above], key=lambda row: sum(map(bool, row[1])), default=None)):
        return None
    if not named and not any(_heads(lines[widest[0]], lines[n]) for n, _ in top if n > widest[0]):
        return None
    at = widest[0]
    if not named and above is None:
        _left_out(f"{path}, line", [(at + 1, lines[at])], "as the header")
    _left_out(f"{path}, line", [(n + 1, lines[n]) for n, _ in top if n < at], "above the header")
    return find_table((f"{line}\n" if n >= at else "" for n, line in enumerate(lines)), path, any)


def _heads(line: str, below: str) -> bool:
    delimiter, names = split(line)
    if len(cells := split(below, delimiter)[1]) == 1:  # a query's only variable
        return bool(re.fullmatch(r"\??[a-z]\w*", line.strip())) and "/entity/" in below
    is_words = not (URL.match(bare(line)) or _TITLE_WITH_COMMA.fullmatch(line) or any(map(_is_number, names)))
    heads = [name for name, cell in zip(names, cells, strict=False) if is_id(cell) or _is_number(cell)]
    return is_words and len(names) == len(cells) and any(map(bare, heads))


def _in_table(table: CsvTable, where: str, column: str | None) -> list[Entry]:
    """A row without a QID is taken by its title."""
    header, rows = [*map(_key, table.header)], [*table.rows]
    if not rows:
        return []
    options = [
        name if header.count(_key(name)) == 1 and _key(name) else str(n) for n, name in enumerate(table.header, 1)
    ]
    if column:
        meant = [at for at, name in enumerate(header) if _key(column) in (name, str(at + 1))]
    else:
        meant = _columns_of_places(header, rows)
    if len(meant) != 1:
        trouble = (
            f"--column {column} does not name one column" if column else "more than one column could hold the places"
        )
        raise _ask(table.where, trouble, [options[at] for at in meant] or options)
    [chosen] = meant
    titles = TITLE_COLUMNS if header[chosen] in (*ID_COLUMNS, *CODE_COLUMNS, *TITLE_COLUMNS) else ()
    usable = [chosen, *(header.index(name) for name in (f"{header[chosen]}label", *titles) if name in header)]
    cells = [next((row.cells[at] for at in usable if bare(row.cells[at])), "") for row in rows]
    empty = [(row.line, ", ".join(filter(None, row.cells))) for row, cell in zip(rows, cells, strict=True) if not cell]
    _left_out(where, empty, f"since it has nothing in the column “{table.header[chosen]}”")
    return [(row.line, each) for row, cell in zip(rows, cells, strict=True) if cell for each in _ids(cell) or [cell]]


def _columns_of_places(header: list[str], rows: list[CsvRow]) -> list[int]:
    """The columns that could be meant, by the first rule that finds any."""
    worded = [at for at in range(len(header)) if any(row.cells[at] and not _is_number(row.cells[at]) for row in rows)]
    with_ids = [at for at in worded if any(is_id(row.cells[at]) for row in rows)]
    titled = [at for name in (*ID_COLUMNS, *TITLE_COLUMNS) for at in worded if header[at] == name][:1]
    is_query_result = "/entity/" in rows[0].cells[0]  # its texts say something about its items
    others = [] if is_query_result else [at for at in worded if not header[at].endswith(ABOUT_ANOTHER_COLUMN)]
    return (
        [at for at in with_ids if header[at] in ID_COLUMNS]
        or (with_ids if len(with_ids) == 1 and header[with_ids[0]] in (*CODE_COLUMNS, *TITLE_COLUMNS) else [])
        or sorted({*with_ids, *(titled or others)})
    )


def _in_lines(lines: list[str], where: str, column: str | None) -> list[Entry]:
    if column and not (column.isdecimal() and int(column)):
        raise UsageError(f"{where} 1: --column {column}: no header has that name; without a header, give a number")
    entries, beside = list[Entry](), list[Entry]()
    for number, line in enumerate(lines, 1):
        if bare(line):
            cell = [*filter(bare, split(line)[1][int(column) - 1 : int(column)])] if column else []
            found, rest = (cell, "" if cell else line) if column else _on_line(line, f"{where} {number}")
            entries += [(number, each) for each in found]
            beside += [(number, rest)] if rest else []
    why = "since that column is empty" if column else "as a label or note (put each place on its own line)"
    _left_out(where, beside, why)
    return entries


def _on_line(line: str, where: str) -> tuple[list[str], str]:
    """What a line names, and the rest of it."""
    if links := _LINK.findall(line):
        return links, _LINK.sub("", line).strip(" \t*#:;,|-")
    line = _NUMBERING.sub("", line.partition(" #")[0]).strip()
    words, cells = line.split(), [*map(str.strip, split(line)[1])]
    if found := _ids(line) or (words if all(URL.match(bare(word)) for word in words) else []):
        return found, ""
    ids = [*filter(is_id, cells)] or [word for word in words if is_id(words[0]) and is_id(word)]
    found = ids or [word for word in words[:1] if URL.match(word)]
    if not found and _TITLE_WITH_COMMA.fullmatch(bare(line)):
        return [line], ""
    found = found or [cell for cell in cells if bare(cell) and not _is_number(cell)] or [line]
    if len(found) > 1:
        numbers = [str(n) for n, cell in enumerate(cells, 1) if cell in found]
        raise _ask(where, "more than one place is on the line, among other text or in columns", numbers or ["N"])
    return found, bare(line.replace(found[0], "", 1))


def _ask(where: str, question: str, options: list[str]) -> UsageError:
    return UsageError(f"{where}: {question}; give " + " or ".join(f"--column {option}" for option in options))


def _left_out(where: str, entries: list[Entry], why: str) -> None:
    if entries:
        more = f", and {len(entries) - 1:,} more like it" if entries[1:] else ""
        log.warning("%s %d: left out %r %s%s", where, entries[0][0], entries[0][1][:80], why, more)


def _parsed(where: str, entries: list[Entry]) -> list[ItemName]:
    return [ItemName.parse(text, f"{where} {number}") for number, text in entries]


def _as_cell(literal: re.Match[str]) -> str:
    """The query service's TSV has `"Luxembourg"@en`."""
    return '"{}"'.format(literal[1].replace('\\"', '""'))


def _key(header: str) -> str:
    return re.sub(r"[\W_]", "", header.lower())


def _is_number(cell: str) -> bool:
    """Or a date."""
    return bool(re.fullmatch(r"\W*+\d[\d\WETZ]*", cell))


def _ids(text: str) -> list[str]:
    """The QIDs in a text that holds nothing else."""
    words = [word for word in re.split(r"[\s,;|]+", text) if bare(word)]
    return words if all(map(is_id, words)) else []
