"""`coverage`."""

import sys
from dataclasses import replace
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.options import filters
from bot.cli.options.common import Config, settings_from
from bot.cli.options.output_file import Force, Output, format_for, write_output
from bot.cli.options.scopes import scoped
from bot.util.stopping import Stop
from bot.util.terminal_text import printable

if TYPE_CHECKING:
    from bot.scope.options import Scope

commands = typer.Typer()


class CoverageFormat(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSONL = "jsonl"
    WIKITABLE = "wikitable"


SUFFIXES = dict(zip((".txt", ".csv", ".jsonl", ".wiki"), CoverageFormat, strict=True))


@commands.command()
@scoped
def coverage(
    scope: "Scope",
    run: filters.Run = None,
    gaps: Annotated[bool, typer.Option("--gaps", help="List instead what the runs found lacking on Wikidata.")] = False,
    form: Annotated[
        CoverageFormat | None,
        typer.Option("--format", case_sensitive=False, help=f"Default: by the suffix ({' '.join(SUFFIXES)})."),
    ] = None,
    output: Output = None,
    force: Force = False,
    config: Config = None,
) -> None:
    """Show for each place that runs have read how many borders are done, ready, waiting, unstated and left.

    `apply` writes the ready ones, and waiting ones need a review. For unstated ones no article gives
    a direction; `run --task map` proposes one.
    Only --sparql, --category and --class contact a wiki.

    \b
    Examples:
      borderbot coverage --within Bavaria
      borderbot coverage --run 3 --format wikitable
      borderbot coverage --gaps -o gaps.csv
    """
    from bot.exchange import coverage_tables as listings
    from bot.review.card_data import percent
    from bot.scope.options import Scope
    from bot.sources.base import Wanted
    from bot.sources.live_or_snapshot import open_source
    from bot.store import statistics
    from bot.store.coverage_counting import OF_BORDERS, refresh
    from bot.store.coverage_queries import Coverage, all_gaps, count_missing
    from bot.store.database import open_database
    from bot.store.write_policy import WRITABLE, Policy

    form, settings = format_for(output, form, SUFFIXES, CoverageFormat.TABLE), settings_from(config)
    engine = open_database(settings)
    if scope.of_class or scope.dump or scope.queries or scope.categories:
        listed = open_source(scope, Wanted.ANY_BORDERS, None, settings, Stop()).subjects(Wanted.ANY_BORDERS)
        wanted = replace(filters.Choice(Scope(), run=run).filter(engine, (), ()), items=tuple(listed))
    else:
        wanted = filters.Choice(scope, scope.within, run).filter(engine, (), ())
    wanted_borders = replace(wanted, statuses=WRITABLE)
    refresh(engine, policy := Policy.of(settings))
    with engine.connect() as connection:
        chosen = Coverage(connection, wanted.regions, wanted.items, wanted.run)
        missing = count_missing(connection, policy, wanted)
        if gaps:
            listing = listings.gaps(all_gaps(connection, policy, wanted, chosen))
        else:
            listing = listings.progress(chosen.places(), chosen.totals())
        writers = {
            CoverageFormat.TABLE: lambda rows: (printable(line) + "\n" for line in listings.as_table(rows)),
            CoverageFormat.CSV: listings.as_csv,
            CoverageFormat.JSONL: listings.as_json_lines,
            CoverageFormat.WIKITABLE: listings.as_wikitable,
        }
        write_output(writers[form](listing), output, force)
        for why, number in statistics.unwritable(
            connection, policy, OF_BORDERS, *wanted_borders.conditions(policy)
        ).items():
            note = f"{number:,} of the proposals that count as ready cannot be written: {why}"
            print(printable(note), file=sys.stderr)
        if chosen.size() and not gaps:
            totals = chosen.totals()
            print(f"{percent(totals.share_done)} done; left for a person: {totals.left:,}.", file=sys.stderr)
        if missing and not gaps:
            print(f"Missing border statements that are proposed: {missing:,}. --gaps lists them.", file=sys.stderr)
        if not chosen.size() and not (gaps and missing):
            print("No run has read the borders of such a place. `borderbot run` reads them.", file=sys.stderr)
        elif wanted.items and not missing and (unread := len(wanted.items) - chosen.size()):
            print(f"Left out, since no run in this selection has read them: {unread:,} of the places.", file=sys.stderr)
