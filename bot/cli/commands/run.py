"""`run` and `demo`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.options import common
from bot.cli.options.boundaries import bounded, show_matches, with_boundaries
from bot.cli.options.scopes import scoped
from bot.domain.tasks import DEFAULT_TASK, TaskName
from bot.util.errors import Failure, UsageError

if TYPE_CHECKING:
    from bot.scope.options import Scope
    from bot.sources.boundary_matching import BoundaryFiles

commands = typer.Typer()

DEMO = Path(__file__).parents[2] / "demo"


@commands.command()
@scoped
@bounded
def run(
    scope: "Scope",
    boundaries: "BoundaryFiles | None",
    limit: common.Limit = None,
    snapshot: common.SnapshotFolder = None,
    task: Annotated[TaskName, typer.Option(help="The kind of edit.")] = DEFAULT_TASK,
    shard: Annotated[str, typer.Option(metavar="K/N", help="Do the Kth of N parts of the scope.")] = "1/1",
    max_time: common.MaxTime = None,
    write: common.Write = False,
    max_edits: common.MaxEdits = None,
    log: common.Log = None,
    force: common.Force = False,
    config: common.Config = None,
) -> None:
    """Find statements that lack a direction, read Wikipedia, and propose edits.

    Without a scope it reads today's countries.

    \b
    Examples:
      borderbot run --limit 10
      borderbot run France Q183 https://en.wikipedia.org/wiki/Spain
      borderbot run --within Q1391 --class Q13415368
      borderbot run --sparql towns.rq
      borderbot run --task part-of --within Q1198
      borderbot run --snapshot saved --log run.jsonl
    """
    from bot.cli.perform_run import RunRequest, perform_run
    from bot.pipeline.log import check_replaceable
    from bot.pipeline.shards_and_chunks import Shard
    from bot.pipeline.tasks import make_task
    from bot.sources.live_or_snapshot import open_source

    settings, stop = common.settings_from(config), common.stop_on_signals(max_time)
    if log and not force:
        check_replaceable(log)
    in_words = f"the snapshot {snapshot.resolve().name}{f', {scope}' if scope else ''}" if snapshot else str(scope)
    in_words += f", with {boundaries}" if boundaries else ""
    job = RunRequest(task, in_words, snapshot, Shard.parse(shard), limit, log, dry=not write)
    source = open_source(scope, make_task(task, settings).wanted, snapshot, settings, stop, job.shard.number)
    source = with_boundaries(source, boundaries, settings)
    if write and source.wiki != settings.wikis.wikibase:
        raise UsageError(
            f"--write: this snapshot was not saved from {settings.wikis.wikibase}, so it cannot edit there"
        )
    if write:  # now, not after an hour of reading, in case there is no login
        from bot.cli.perform_edits import announce

        announce(settings, stop)
    run_id = perform_run(job, source, settings, stop)
    show_matches(source, settings)
    if write and not stop:
        from bot.cli.perform_edits import apply_pending
        from bot.store.database import open_database
        from bot.store.queue import Filter
        from bot.store.write_policy import WRITABLE

        wanted = Filter(WRITABLE, run=run_id)
        apply_pending(open_database(settings), settings, wanted, max_edits, stop=stop, announced=True)
    if stop.requested:
        raise Failure("stopped by a signal; the next run goes on from here")


@commands.command()
def demo(config: common.Config = None) -> None:
    """Run the tasks on small built-in snapshots. No wiki is contacted, and nothing from it can be written.

    \b
    Example:
      borderbot demo && borderbot review
    """
    from bot.cli.perform_run import RunRequest, perform_run
    from bot.domain.wikidata_ids import Vocabulary
    from bot.settings.part_of import PartOfSettings
    from bot.sources.snapshot import Snapshot

    # The snapshot speaks in Wikidata's ids, whichever wiki the settings are for.
    settings = common.settings_from(config).model_copy(update={"ids": Vocabulary(), "part_of": PartOfSettings()})
    stop = common.stop_on_signals()
    for task in (task for task in TaskName if (DEMO / task).is_dir()):
        print(f"== The {task} task ==\n")
        perform_run(RunRequest(task, "the demo", DEMO / task), Snapshot(DEMO / task, settings), settings, stop)
        print()
    print("Next: `borderbot explain France Belgium` gives the reasons, and `borderbot review` opens the queue.")
