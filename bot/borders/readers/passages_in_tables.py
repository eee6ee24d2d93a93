"""Cutting a table into passages. A cell holds its own side, or has it beside, above or below it, or by its position."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from bot.borders import doubts
from bot.borders.readers.language import Language
from bot.borders.readers.passages import Form, Passage, Surroundings, joined
from bot.borders.readers.tokenizer import has_a_point, is_a_side
from bot.borders.readers.word_splitting import words
from bot.domain.compass import Direction
from bot.text.page import Cell, Table, Text

WIDEST = 30
"""Columns. A wider table is not read."""
ROSE = ("NW", "N", "NE", "W", None, "E", "SW", "S", "SE")
"""The cells of a table of three by three, row by row."""

Row = Sequence[Text]
_EMPTY = Text("")


def cells(table: Table, around: Surroundings, language: Language) -> Iterator[Passage]:
    around, rows = around.under(table.caption), [row for row in table.rows if any(cell.text.text for cell in row)]
    everything = [cell for row in table.rows for cell in row]
    has_sides = any(has_a_point(cell.text, language) for cell in everything)
    if has_sides and max(map(len, rows)) > WIDEST:
        yield Passage(Form.TABLE, Text("", is_too_long=True), around)
    elif has_sides:
        yield from _Grid(rows, language).passages(around)
    elif [*map(len, table.rows)] == [3, 3, 3] and not any(cell.header for cell in (*everything[:4], *everything[5:])):
        yield from _rose([cell.text for cell in everything], around)


def _rose(texts: Row, around: Surroundings) -> Iterator[Passage]:
    """Only a name or a compass rose in the middle shows that the table is a map. With none, a person must look."""
    centre = texts[4]
    if centre.text or texts[1].text or texts[7].text:
        around = around._replace(centres=(centre,) if words(centre.text) else ())
        for point, text in zip(ROSE, texts, strict=True):
            if point and text.text:
                passage = Passage.placed(Form.TABLE, Direction[point].value, Direction[point], text, around)
                yield passage if centre.text else passage._replace(doubt=doubts.UNCLEAR_LIST)


class _Grid:
    def __init__(self, rows: list[tuple[Cell, ...]], language: Language) -> None:
        self._rows, self._language, self._width = rows, language, max(map(len, rows))
        if self._holds_only_sides(rows[-1]) and not self._holds_only_sides(rows[0]):
            self._lift_sides()

    def passages(self, around: Surroundings) -> Iterator[Passage]:
        sides: Row = ()
        headers: list[Row] = []
        divider = _EMPTY
        for number, cells_ in enumerate(self._rows):
            row = [cell.text for cell in cells_]
            if self._holds_only_sides(cells_):
                sides = row * self._width if len(row) == 1 else row
            elif self._is_a_divider(cells_, bool(sides)):
                divider = row[0]
            elif self._is_a_header(cells_, is_first=not number):
                headers = [*headers[-2:], row]
            else:
                yield from self._row(row, sides, headers, around.under(divider))

    def _row(self, row: Row, sides_above: Row, headers: Sequence[Row], around: Surroundings) -> Iterator[Passage]:
        def labels(column: int) -> list[Text]:
            return [*dict.fromkeys(each[column] for each in headers if column < len(each) and each[column].text)]

        beside = self._sides_beside(row)
        sides = [own or above or _EMPTY for own, above in zip_longest(beside, sides_above[: len(row)])]
        filled = [at for at, text in enumerate(row) if text.text and not self._is_a_side(text)]
        bare = [at for at in filled if sides[at].text or not has_a_point(row[at], self._language)]
        for at in (at for at in filled if sides[at].text or at not in bare):
            others = (other for other in bare if row[other] != row[at] and sides[other] in (sides[at], _EMPTY))
            notes = tuple(joined(*labels(other), row[other]) for other in others)
            of_its_side = [label for column, text in enumerate(row) if text == sides[at] for label in labels(column)]
            own = around.under(*labels(at), *(of_its_side if sides[at].text else ()))._replace(notes=notes)
            yield Passage(Form.TABLE, joined(sides[at], row[at]) if sides[at].text else row[at], own)

    def _sides_beside(self, row: Row) -> list[Text | None]:
        """One side is that of the whole row. Of several, each follows its places if the row ends with one."""
        sides = [text if self._is_a_side(text) else None for text in row]
        distinct = [*dict.fromkeys(filter(None, sides))]
        if len(distinct) == 1:
            return [distinct[0]] * len(row)
        step = 1 if sides[0] else -1 if sides[-1] else 0
        spread: list[Text | None] = []
        for side in sides[::step] if step else ():
            spread.append(side or spread[-1])
        return spread[::step] if step else [None] * len(row)

    def _lift_sides(self) -> None:
        """Where each row of sides stands below its places, put it above them."""
        for at in range(1, len(self._rows)):
            if self._holds_only_sides(self._rows[at]):
                self._rows[at - 1], self._rows[at] = self._rows[at], self._rows[at - 1]

    def _is_a_side(self, text: Text) -> bool:
        return is_a_side(text, self._language)

    def _holds_only_sides(self, row: Sequence[Cell]) -> bool:
        return all(self._is_a_side(cell.text) for cell in row if cell.text.text)

    def _is_a_divider(self, row: Sequence[Cell], is_under_sides: bool) -> bool:
        """One cell for the whole row. Under a row of sides, one that is no header may be a place."""
        first = row[0]
        is_alone = all(cell is first or not cell.text.text for cell in row)
        spans = len(row) > 1 and row[-1] is first
        stands_out = first.header or (not first.text.links and (spans or not is_under_sides))
        return is_alone and stands_out and not has_a_point(first.text, self._language)

    def _is_a_header(self, row: Sequence[Cell], *, is_first: bool) -> bool:
        if any(has_a_point(cell.text, self._language) for cell in row):
            return False
        return is_first or all(cell.header for cell in row if cell.text.text)
