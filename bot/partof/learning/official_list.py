"""How well the labels agree with an official list of municipalities."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from bot.partof.german import names
from bot.partof.german.infoboxes import Infobox
from bot.partof.relations import Level
from bot.partof.sentence_files import Example
from bot.util.errors import UsageError
from bot.util.input_files import read_table

COLUMNS = ("ags", "name", "kreis")
SHOWN = 20


class Audit:
    """The list has the columns `ags`, `name` and `kreis`, and may have `land`."""

    def __init__(self, path: Path) -> None:
        self._by_key: dict[str, dict[str, str]] = {}
        self._by_name: dict[str, list[dict[str, str]]] = defaultdict(list)
        self._counts: Counter[tuple[Level, bool | None]] = Counter()
        self._wrong: list[str] = []
        for row in _rows(path):
            self._by_key[row["ags"].zfill(8)] = row  # a spreadsheet drops the leading zero
            self._by_name[names.short_form(row["name"])].append(row)

    def check(self, example: Example, infobox: Infobox) -> None:
        if infobox.is_independent:
            return
        if infobox.level is Level.SUBURB_OF:
            right, official = bool(self._named(infobox.parent, infobox.state)), "no such municipality"
        else:
            rows = (
                [self._by_key[infobox.key]]
                if infobox.key in self._by_key
                else self._named(example.title, infobox.state)
            )
            if len(rows) != 1:
                self._counts[infobox.level, None] += 1
                return
            official = rows[0]["kreis"]
            right = names.same_place(official, infobox.parent) and not rows[0]["ags"].endswith("000")
        self._counts[infobox.level, right] += 1
        if not right and len(self._wrong) < SHOWN:
            self._wrong.append(f"  {example.title}: labelled {infobox.parent}; the list has {official}")

    def report(self) -> Iterator[str]:
        what = {
            Level.MUNICIPALITY_IN: "Counties that agree with the list",
            Level.SUBURB_OF: "Suburbs whose municipality is on the list",
        }
        for level, heading in what.items():
            right, wrong, unknown = (self._counts[level, verdict] for verdict in (True, False, None))
            if right + wrong + unknown:
                share = f" ({right / (right + wrong):.1%})" if right + wrong else ""
                rest = f"; {unknown:,} not found on the list" if unknown else ""
                yield f"{heading}: {right:,} of {right + wrong:,}{share}{rest}"
        yield from self._wrong

    def _named(self, name: str, state: str) -> list[dict[str, str]]:
        rows = self._by_name.get(names.short_form(names.without_designation(name)), [])
        return [row for row in rows if not state or row.get("land", state) == state]


def _rows(path: Path) -> Iterator[dict[str, str]]:
    if not (table := read_table(path, lambda header: {*COLUMNS} <= {*header})):
        raise UsageError(f"{path}: no header with the columns {', '.join(COLUMNS)}")
    for line, row in table.records(COLUMNS, ["land"]):
        if all(row[name] for name in COLUMNS):
            yield row
        elif row["name"]:
            raise UsageError(f"{path}, line {line}: a row needs {', '.join(COLUMNS)}")
