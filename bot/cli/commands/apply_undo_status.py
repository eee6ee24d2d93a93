"""`apply`, `undo`, `reopen` and `status`."""

from typing import Annotated

import typer

from bot.cli.options import filters
from bot.cli.options.common import Config, MaxEdits, MaxTime, Write, settings_from, stop_on_signals
from bot.util.errors import UsageError

commands = typer.Typer()

BATCH_OR_ITEMS = typer.Argument(
    metavar="BATCH|ITEM...",
    help="A batch (the id that `status` shows, or its EditGroups URL), items, or a batch and some of its items.",
)


@commands.command()
@filters.filtered
def apply(
    choice: filters.Choice,
    sample: Annotated[int | None, typer.Option(metavar="N", min=1, help="Only N edits, drawn at random.")] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed draws the same sample.")] = 1,
    write: Write = False,
    max_edits: MaxEdits = None,
    max_time: MaxTime = None,
    config: Config = None,
) -> None:
    """Write the stored proposals that a person approved, or that are ready under the current settings.

    Without --write it lists what the same command would write, and contacts no wiki.

    \b
    Examples:
      borderbot apply
      borderbot apply --sample 50 --write
      borderbot apply --region Bavaria --decision approved --write
    """
    stop = stop_on_signals(max_time) if write else None

    from bot.cli.perform_edits import apply_pending
    from bot.edits.due_edits import Sample
    from bot.store.database import open_database
    from bot.store.write_policy import WRITABLE

    engine = open_database(settings := settings_from(config))
    wanted = choice.filter(engine, WRITABLE, WRITABLE)
    apply_pending(engine, settings, wanted, max_edits, sample=Sample(sample, seed) if sample else None, stop=stop)


@commands.command()
def undo(
    names: Annotated[list[str] | None, BATCH_OR_ITEMS] = None,
    run: Annotated[
        int | None, typer.Option("--run", metavar="N", min=1, max=2**31 - 1, help="Only what this run proposed.")
    ] = None,
    write: Write = False,
    max_edits: MaxEdits = None,
    max_time: MaxTime = None,
    config: Config = None,
) -> None:
    """Remove exactly what the bot wrote in a batch, on some items or from a run. Others' edits stay.

    Without --write it lists what it would remove, and contacts no wiki.

    \b
    Examples:
      borderbot undo 3f9c2a71b0de
      borderbot undo 3f9c2a71b0de --write
      borderbot undo Q142 Belgium --write
      borderbot undo --run 3 --write
    """
    if not (names or run):
        raise UsageError("name a batch, some items, or a run with --run; `borderbot status` lists batches and runs")
    stop = stop_on_signals(max_time) if write else None

    from bot.cli.perform_edits import undo_written
    from bot.store.database import open_database

    settings = settings_from(config)
    undo_written(open_database(settings), settings, names or (), max_edits, stop, run)


@commands.command()
def reopen(names: Annotated[list[str], BATCH_OR_ITEMS], config: Config = None) -> None:
    """Let the bot write again what you removed with `undo`. What another person removed stays removed.

    It edits no wiki: the next `apply` lists the proposals, and `apply --write` writes them.

    \b
    Examples:
      borderbot reopen 3f9c2a71b0de
      borderbot reopen Q142
    """
    from bot.cli.perform_edits import batch_and_items
    from bot.cli.printing.edits import show_reopened
    from bot.store import edits
    from bot.store.database import open_database

    engine = open_database(settings := settings_from(config))
    batch, items = batch_and_items(engine, settings.wikis.wikibase, names)
    show_reopened(edits.reopen(engine, settings.wikis.wikibase, batch, items, settings.review.name))


@commands.command()
def status(
    last: Annotated[int, typer.Option("--last", metavar="N", min=1, help="How many of each to list.")] = 10,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    config: Config = None,
) -> None:
    """Show the runs, batches, queues, outcomes and reverts. Contacts no wiki.

    \b
    Examples:
      borderbot status
      borderbot status --last 100 --json
    """
    import msgspec

    from bot.cli.printing.edits import show_status
    from bot.store.database import open_database
    from bot.store.statistics import read_status
    from bot.store.write_policy import Policy

    settings = settings_from(config)
    found = read_status(open_database(settings), Policy.of(settings), last)
    if as_json:
        print(msgspec.json.encode(found).decode())
    else:
        show_status(found)
