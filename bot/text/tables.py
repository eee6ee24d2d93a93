"""Tables in marked text."""

import re
from dataclasses import dataclass, field

from bot.text.marked_text import ROW
from bot.text.page_blocks import Cell, Table, Text
from bot.text.templates_and_links import Renderer

MAX_SPAN = 30
"""Spans are filled in up to this column and for this many rows, so that a short page cannot ask for a huge table."""

_SPAN = re.compile(r"(row|col)span\s*+=\s*+[\"']?\s*+(\d{1,4})", re.IGNORECASE)
_LIST_ROW = re.compile(f"^[*#]|{ROW}")


@dataclass
class _Written:
    """A cell as the page has it."""

    header: bool
    spans: dict[str, int]
    lines: list[str]


@dataclass
class OpenTable:
    """A table that is being read line by line."""

    is_implied: bool = False
    """A template opened it, so only its rows show where it ends."""
    caption: str = ""
    rows: list[list[_Written]] = field(default_factory=lambda: [[]])

    def add(self, line: str) -> None:
        if line.startswith("|-"):
            self.rows.append([])
        elif line.startswith("|+"):
            self.caption = line[2:].rpartition("|")[2]
        elif line.startswith(("|", "!")):
            header = line[0] == "!"
            for cell in (line[1:].replace("!!", "||") if header else line[1:]).split("||"):
                attributes, content = cell.split("|", 1) if "|" in cell else ("", cell)
                spans = {kind.lower(): min(max(int(count), 1), MAX_SPAN) for kind, count in _SPAN.findall(attributes)}
                self.rows[-1].append(_Written(header, spans, [content]))
        elif self.rows[-1]:
            self.rows[-1][-1].lines.append(line)
        elif line:
            self.rows[-1].append(_Written(False, {}, [line]))

    def columns_of_a_list(self) -> list[str]:
        """The lines of a table whose one row only sets a list in columns; none for any other table."""
        rows = [row for row in self.rows if row]
        lines = [line for row in rows for cell in row for line in (*cell.lines, "")]
        return lines if len(rows) == 1 and any(map(_LIST_ROW.search, lines)) else []

    def closed(self, headings: tuple[str, ...], renderer: Renderer) -> Table:
        grid: list[tuple[Cell, ...]] = []
        above: dict[int, tuple[Cell, int]] = {}  # by column: a cell, and the row before which it ends
        for row in filter(None, self.rows):
            cells = {column: cell for column, (cell, end) in above.items() if end > len(grid)}
            column = 0
            for written in row:
                cell = Cell(renderer.lines("\n".join(written.lines)), written.header)
                while column in cells:
                    column += 1
                for spanned in range(column, max(column + 1, min(column + written.spans.get("col", 1), MAX_SPAN))):
                    cells[spanned] = cell
                    if spanned < MAX_SPAN:
                        above[spanned] = cell, len(grid) + written.spans.get("row", 1)
            grid.append(tuple(cells.get(column, Cell(Text(""))) for column in range(max(cells) + 1)))
        return Table(headings, renderer.lines(self.caption), tuple(grid))
