"""`watch`, `acknowledge` and `spot-check`."""

import sys
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import common, filters
from bot.cli.options.output_file import Force, Output, check_output, format_for, write_output
from bot.util.errors import Failure, UsageError
from bot.util.stopping import Stopped
from bot.util.terminal_text import printable

commands = typer.Typer()


class DigestFormat(StrEnum):
    TEXT = "text"
    WIKITEXT = "wikitext"
    JSON = "json"


SUFFIXES = dict(zip((".txt", ".wiki", ".json"), DigestFormat, strict=True))


@commands.command()
def watch(
    form: Annotated[
        DigestFormat | None,
        typer.Option("--format", case_sensitive=False, help=f"Default: by the suffix ({' '.join(SUFFIXES)}), or text."),
    ] = None,
    output: Output = None,
    force: Force = False,
    max_time: common.MaxTime = None,
    config: common.Config = None,
) -> None:
    """Check all that the bot has written for reverts and changed sources, and print a digest.

    It never edits. What should be corrected or removed is queued for review. It exits with 1 when a
    person is needed.

    \b
    Examples:
      borderbot watch
      borderbot watch --format json
      borderbot watch -o digest.wiki --force
    """
    from bot.exchange.watch_digest import WRITERS
    from bot.store.database import open_database
    from bot.store.watch import end_round, mark_told
    from bot.watch.digest import make_digest
    from bot.watch.round import Round

    form = format_for(output, form, SUFFIXES, DigestFormat.TEXT)
    check_output(output, force)
    settings, stop = common.settings_from(config), common.stop_on_signals(max_time)
    engine, failure = open_database(settings), ""
    this_round = Round(engine, settings, stop)
    try:
        this_round.run()
    except Stopped:
        failure = "it was stopped by a signal" if stop.requested else "--max-time was reached"
    except UsageError:
        raise
    except Failure as error:
        failure = str(error)
    digest, shown = make_digest(engine, settings, failure)
    write_output(WRITERS[form](digest, settings), output, force)
    sys.stdout.flush()
    mark_told(engine, shown)
    end_round(engine, digest.wiki, digest.until)
    if digest.needs_a_person:
        raise Failure(printable(f"a person is needed: {'; '.join(digest.needs_a_person)}"))


@commands.command()
def acknowledge(config: common.Config = None) -> None:
    """Say that you have seen the messages on the bot's talk page, so that unreviewed edits go on.

    It lists the messages that `watch` or `apply` has found. One that has come since will stop the bot again.

    \b
    Example:
      borderbot acknowledge
    """
    from bot.domain.watch_notices import Happening
    from bot.exchange.watch_digest import notice_line
    from bot.store.database import open_database
    from bot.store.watch import mark_told, untold

    settings = common.settings_from(config)
    engine = open_database(settings)
    with engine.connect() as connection:
        messages = untold(connection, settings.wikis.wikibase, Happening.MESSAGE)
    for message in messages.values():
        print(printable(" ".join(filter(None, notice_line(message, settings)))))
    mark_told(engine, messages)
    print(
        f"Acknowledged: {len(messages):,}." if messages else "No message waits. `borderbot watch` looks for new ones."
    )


@commands.command("spot-check")
def spot_check(
    size: Annotated[
        int | None, typer.Argument(metavar="[N]", min=1, max=10_000, help="Draw this many more statements.")
    ] = None,
    task: filters.Task = None,
    written: Annotated[
        bool | None, typer.Option("--written/--ready", help="Draw only from one of these. Default: from both.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Save those not yet judged as a CSV.")
    ] = None,
    force: Force = False,
    config: common.Config = None,
) -> None:
    """Draw unreviewed edits at random to be judged, and show the error rate so far.

    Judge them under “Spot check” on the review page, or in the sheet: write right or wrong in its column `verdict`, and
    give it to `borderbot import`. Neither shows the bot's confidence.

    \b
    Examples:
      borderbot spot-check 100
      borderbot spot-check 50 --written -o check.csv
      borderbot spot-check
    """
    from bot.exchange.spot_check_sheet import lines
    from bot.store import spot_checks
    from bot.store.database import open_database
    from bot.store.write_policy import Policy

    settings = common.settings_from(config)
    engine, policy = open_database(settings), Policy.of(settings)

    def drawn() -> Iterator[spot_checks.Drawn]:
        """Lazily, so that nothing is drawn if the file cannot be written."""
        if size:
            number = spot_checks.draw(engine, policy, size, task, written)
            short = f" No more of {policy.wiki} are ready, or written without review." * (number < size)
            print(f"Drawn: {number:,}.{short}")
        with engine.connect() as connection:
            waiting = spot_checks.unjudged(connection, policy.wiki)
        how = f"in {output}" if output else "under “Spot check” in `borderbot review`, or save them with -o FILE"
        print(f"Not yet judged: {len(waiting):,}." + f" Judge them {how}." * bool(waiting))
        yield from waiting

    if output:
        write_output(lines(drawn(), settings), output, force)
    else:
        list(drawn())
    with engine.connect() as connection:
        for name, rates in spot_checks.rates(connection, policy.wiki).items():
            print(f"{name}: {rates.total}")
