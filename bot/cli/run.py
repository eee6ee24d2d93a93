"""`run`, `demo` and `explain`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli import common
from bot.domain.errors import Failure, UsageError
from bot.domain.stopping import Stop

if TYPE_CHECKING:
    from bot.settings import Settings
    from bot.sources.base import Source

commands = typer.Typer()

DEMO = Path(__file__).parent.parent / "demo"


class TaskOption(StrEnum):
    BORDERS = "borders"
    PART_OF = "part-of"


@commands.command()
def run(
    items: common.Items = None,
    items_file: common.ItemsFile = None,
    within: common.Within = None,
    of_class: common.OfClass = None,
    everything: common.Everything = False,
    dump: common.Dump = None,
    limit: common.Limit = None,
    snapshot: common.SnapshotFolder = None,
    task: Annotated[TaskOption, typer.Option(help="The kind of edit.")] = TaskOption.BORDERS,
    shard: Annotated[str, typer.Option(metavar="K/N", help="Do the Kth of N parts of the scope.")] = "1/1",
    max_time: common.MaxTime = None,
    write: common.Write = False,
    max_edits: common.MaxEdits = None,
    log: common.Log = None,
    config: common.Config = None,
) -> None:
    """Find statements that lack a direction, read Wikipedia, and propose edits.

    \b
    Examples:
      borderbot run --limit 10
      borderbot run France Q183 https://en.wikipedia.org/wiki/Spain
      borderbot run --within Q1391 --class Q13415368
      borderbot run --task part-of --within Q1198
      borderbot run --snapshot saved --log run.jsonl
    """
    from bot.sources.scope import Scope

    settings, stop = common.settings_from(config), common.stop_on_signals(max_time)
    scope = Scope(tuple(items or ()), items_file, within, of_class, everything, dump)
    source = common.open_source(settings, scope, snapshot, stop)
    if write and source.wiki != settings.wikis.wikibase:
        raise UsageError(
            f"--write: this snapshot was not saved from {settings.wikis.wikibase}, so it cannot edit there"
        )
    run_id = _run(settings, source, task, stop, _describe(scope, snapshot), snapshot, shard, limit, log, dry=not write)
    if write and not stop:
        from bot.cli.edits import write_pending

        write_pending(settings, stop, max_edits=max_edits, run_id=run_id)
    if stop.requested:
        raise Failure("stopped by a signal; the next run goes on from here")


@commands.command()
def demo(config: common.Config = None) -> None:
    """Run both tasks on a small built-in snapshot. No wiki is contacted, and nothing from it can be written.

    \b
    Example:
      borderbot demo && borderbot review
    """
    from bot.domain.vocabulary import Vocabulary
    from bot.settings.part_of import PartOfSettings
    from bot.sources.snapshot import Snapshot

    # The snapshot speaks in Wikidata's ids, whichever wiki the settings are for.
    settings = common.settings_from(config).model_copy(update={"ids": Vocabulary(), "part_of": PartOfSettings()})
    stop = common.stop_on_signals()
    for task in TaskOption:
        print(f"== The {task} task ==\n")
        _run(settings, Snapshot(DEMO / task, settings), task, stop, "the demo", DEMO / task)
        print()
    print("Next: `borderbot explain France Belgium` gives the reasons, and `borderbot review` opens the queue.")


@commands.command()
def explain(
    item: Annotated[str, typer.Argument(metavar="ITEM", help="A QID, label or title.")],
    neighbour: Annotated[str | None, typer.Argument(metavar="[NEIGHBOUR]", help="Only this border.")] = None,
    snapshot: common.SnapshotFolder = None,
    live: Annotated[bool, typer.Option("--live", help="Read the wikis now, even if a run has read the item.")] = False,
    config: common.Config = None,
) -> None:
    """Show why each border of a place got its decision: sentence, wording, hypotheses, scores and evidence.

    It tells what the last run found. An item that no run has read is read now; nothing is stored.

    \b
    Examples:
      borderbot explain France Belgium
      borderbot explain Q142 --snapshot saved
    """
    from bot.cli.console import show_explanation
    from bot.pipeline.explain import is_named, read_now, recall
    from bot.sources.scope import Scope

    settings = common.settings_from(config)
    results = [] if snapshot or live else recall(settings, item)
    if not results:
        source = common.open_source(settings, Scope(() if snapshot else (item,)), snapshot, Stop())
        results = read_now(settings, source, item if snapshot else None)
    if not results:
        raise Failure(f"{item}: no such place with borders" + (f" in {snapshot}" if snapshot else ""))
    chosen = [result for result in results if not neighbour or is_named(result[0].target, neighbour)]
    if not chosen:
        known = ", ".join(common.printable(proposal.target.label) for proposal, _ in results if proposal.target)
        raise UsageError(f"{neighbour} is not among the neighbours of {item}: {known}")
    for result in chosen:
        show_explanation(*result)


def _describe(scope: object, snapshot: Path | None) -> str:
    if snapshot:
        return f"the snapshot {snapshot.resolve().name}"
    parts = {name: value for name, value in vars(scope).items() if value}
    shown = (f"{name.replace('_', ' ')}: {' '.join(v) if isinstance(v, tuple) else v}" for name, v in parts.items())
    return "; ".join(shown) or "the default scope"


def _run(
    settings: "Settings",
    source: "Source",
    task_name: str,
    stop: Stop,
    scope: str,
    snapshot: Path | None,
    shard: str = "1/1",
    limit: int | None = None,
    log: Path | None = None,
    *,
    dry: bool = True,
) -> int:
    import uuid
    from functools import partial

    from bot.cli.console import MAX_ROWS, progress, show_counts, show_proposals
    from bot.domain.gate import Decision
    from bot.domain.proposals import TaskName
    from bot.pipeline.batches import Shard, in_batches
    from bot.pipeline.log import log_line, new_log, open_log
    from bot.pipeline.run import Pipeline, Results, digest, method_digest
    from bot.pipeline.tasks import make_task
    from bot.store.database import open_database
    from bot.store.runs import Ending, Run, written_statements

    part, engine = Shard.parse(shard), open_database(settings)
    task = make_task(TaskName(task_name), settings, partial(written_statements, engine, source.wiki), stop)
    log = log or new_log(settings, task.name)
    # A snapshot is judged by its content, so only a live run takes up an interrupted one without looking again.
    recipe = uuid.uuid4().hex if snapshot else digest(scope, part, method_digest(settings))
    shown: Results = []
    with open_log(log, snapshot) as file, progress() as advance:
        this = Run(
            engine, task.name, source.wiki, scope + (f", shard {shard}" if part.of > 1 else ""), recipe, str(log)
        )

        def report(places: int, results: Results) -> None:
            file.writelines(log_line(*result) for result in results)
            file.flush()
            shown.extend([r for r in results if r[1].decision is not Decision.SKIP][: MAX_ROWS - len(shown)])
            advance(places)

        batches = in_batches(source.subjects(task.wanted), part, limit)
        ending = Pipeline(task, source, this, settings, stop).process(batches, report)
    show_proposals(shown, sum(n for (decision, _), n in this.counts.items() if decision is not Decision.SKIP))
    show_counts(this.counts)
    if ending is Ending.STOPPED:
        print("Stopped before the end of the scope. The next run goes on from here.")
    print(f"{'Dry run: nothing was edited. ' if dry else ''}The log of run {this.id} is {log}")
    return this.id
