"""The time and peak memory of each command as a whole process, on a small and a large generated input.

    python -m benchmarks.commands [--only proposals] [--scale 0.1] > tables.md

`run`, `watch` and `part-of` have benchmarks of their own, and so have `apply --write` and `undo --write` of many edits.
All wikis are stand-ins on loopback, with no limit on the pace.
"""

import argparse
import csv
import os
import shlex
import tempfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from unittest import mock

from benchmarks import scale
from benchmarks.databases import Database, item
from benchmarks.processes import measure
from benchmarks.rehearsal.__main__ import serving
from benchmarks.rehearsal.world import World
from benchmarks.tables import print_table
from bot.settings import Settings
from bot.store.database import open_database
from bot.store.statistics import read_status
from bot.store.write_policy import Policy
from tests.servers.practice import practice_wikis

ROWS = 1000
"""Those of a sheet that are filled in."""

Rows = Iterator[tuple[str, str]]


def timed(command: str, name: str = "", *, typed: str = "", **settings: str) -> tuple[str, str]:
    cost = measure(shlex.split(command), {f"BORDERBOT_{key.upper()}": it for key, it in settings.items()}, typed)
    return name or f"`{command}`", f"{cost.seconds:.1f} s, {cost.mebibytes:,.0f} MiB"


@contextmanager
def empty_home(environment: dict[str, str] | None = None) -> Iterator[None]:
    """It is also the current folder. None of the user's own settings or databases takes part."""
    kept = {name: it for name, it in os.environ.items() if not name.upper().startswith(("BORDERBOT_", "TOOL_"))}
    with (
        tempfile.TemporaryDirectory() as home,
        chdir(home),
        mock.patch.dict(os.environ, kept | (environment or {}) | {"BORDERBOT_HOME": home}, clear=True),
    ):
        yield


def fill_in(exported: str, filled: str, **cells: str) -> None:
    """As a person with a spreadsheet would."""
    with (
        Path(exported).open(encoding="utf-8-sig", newline="") as old,
        Path(filled).open("w", encoding="utf-8", newline="") as new,
    ):
        reader = csv.DictReader(old)
        writer = csv.DictWriter(new, reader.fieldnames or ())
        writer.writeheader()
        writer.writerows(row | cells if number < ROWS else row for number, row in enumerate(reader))


def on_proposals(count: int) -> Rows:
    with practice_wikis() as (environment, _), empty_home(environment | {"BORDERBOT_EDITING__PER_MINUTE": "600000"}):
        database = Database(count)
        yield "Storing them, without a process of its own", f"{database.add_unwritten():.1f} s"
        measure(["run"])  # run 4, on the countries that the practice wiki has
        yield timed("doctor")
        yield timed("apply --run 4 --max-edits 10 --write", "`apply --write` of 10 edits")
        yield timed("undo --run 4 --write", "`undo --write` of those")
        database.add_written()
        batch = read_status(open_database(Settings()), Policy.of(Settings()), 1).batches[0].id

        yield timed("status")
        yield timed("report")
        yield timed(f"explain {item(1)}", "`explain`, from the database")
        yield timed("coverage")
        yield timed("apply", "`apply`, as a preview")
        yield timed(f"undo {batch}", "`undo`, as a preview of all that is written")
        yield timed("acknowledge")
        yield timed("review --terminal", "`review --terminal`, with 10 approvals", typed="a\n" * 10)
        for suffix in ("csv", "jsonl", "wiki", "html", "qs"):
            yield timed(f"export -o all.{suffix}" + " --offline" * (suffix == "qs"))
        measure(["export", "--run", "1", "-o", "waiting.csv"])
        fill_in("waiting.csv", "decided.csv", decision="approve")
        yield timed("import decided.csv --as Ada", f"`import` of all that wait, with up to {ROWS:,} decisions")
        yield timed("bar Ada", "`bar`, which withdraws those")
        yield timed(f"spot-check {ROWS} -o drawn.csv")
        fill_in("drawn.csv", "judged.csv", verdict="right")
        yield timed("import judged.csv --as Bob", "`import` of their verdicts")
        yield timed("backup copy.db")
        yield timed("restore copy.db", database="sqlite:///restored.db")
        database.add_old_run()
        Path("grid").mkdir()
        scale.generate(Path("grid"), 8, stating=0)
        yield timed("run --snapshot grid", "A `run` on four places that prunes an old run of all", keep_days="30")
        yield timed("reopen " + " ".join(map(item, range(0, count // 5, 50))), "`reopen` of one place in 50")
        yield timed("discard 1", "`discard` of all that wait")
        yield timed("demo")


def on_places(count: int) -> Rows:
    with empty_home():
        Database(0).add_places(count)
        for suffix in ("txt", "csv", "jsonl", "wiki"):
            yield timed(f"coverage -o all.{suffix}")
        yield timed("coverage --gaps")
        yield timed("coverage --within 'Country 2'", "`coverage --within` a country that holds a seventh of them")
        yield timed("coverage -o again.csv", "`coverage`, the first time after a threshold changed", gate__write="0.8")


def on_a_snapshot(count: int) -> Rows:
    with empty_home():
        for name in ("plain", "directed"):
            Path(name).mkdir()
            scale.generate(Path(name), count, stating=0.1, directed=name == "directed")
        yield timed("explain Q1 --snapshot plain", "`explain --snapshot`")
        yield timed("evaluate plain", "`evaluate`")
        yield timed("audit --snapshot directed --propose -o audit.wiki", "`audit --propose`")


def on_the_wikis(count: int) -> Rows:
    with serving(World(count)) as (_, settings), empty_home(settings):
        yield timed("snapshot saved --all")


TABLES = {
    "proposals": ("With so many waiting proposals", (100, 100_000), on_proposals),
    "places": ("With so many places, of one border each", (200, 200_000), on_places),
    "snapshot": ("On a snapshot of so many statements", (200, 10_000), on_a_snapshot),
    "wikis": ("On wikis with so many places", (50, 500), on_the_wikis),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", choices=TABLES, action="append", help="one of the tables")
    parser.add_argument("--scale", type=float, default=1, help="a factor on the size of the large inputs")
    options = parser.parse_args()
    for title, (small, large), rows in map(TABLES.__getitem__, options.only or TABLES):
        print_table(title, [small, round(large * options.scale)], rows)


if __name__ == "__main__":
    main()
