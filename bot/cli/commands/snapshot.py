"""`snapshot`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.options import common
from bot.cli.options.boundaries import bounded, show_matches, with_boundaries
from bot.cli.options.scopes import scoped
from bot.domain.tasks import DEFAULT_TASK, TaskName
from bot.util.errors import Failure
from bot.util.stopping import Stopped
from bot.util.terminal_text import printable

if TYPE_CHECKING:
    from bot.scope.options import Scope
    from bot.sources.boundary_matching import BoundaryFiles

commands = typer.Typer()


@commands.command()
@scoped
@bounded
def snapshot(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    scope: "Scope",
    boundaries: "BoundaryFiles | None",
    limit: common.Limit = None,
    task: Annotated[TaskName, typer.Option(help="The task that it is for.")] = DEFAULT_TASK,
    config: common.Config = None,
) -> None:
    """Save what a run would read from the wikis, so that `run --snapshot DIR` gives the same result offline.

    \b
    Examples:
      borderbot snapshot countries
      borderbot snapshot iberia Spain Portugal Andorra
    """
    from bot.cli.printing.runs import progress
    from bot.domain.places import readable
    from bot.pipeline.shards_and_chunks import in_chunks
    from bot.pipeline.tasks import make_task
    from bot.sources.boundary_matching import WithBoundaries
    from bot.sources.live_or_snapshot import resolve_scope
    from bot.sources.snapshot import SUBJECTS
    from bot.sources.snapshot_saving import RecordingSource, check_free

    settings, stop = common.settings_from(config), common.stop_on_signals()
    check_free(folder)
    reader = make_task(task, settings)
    source = RecordingSource(settings, resolve_scope(scope, reader.wanted, settings, stop), stop)
    mapped = with_boundaries(source, boundaries, settings)
    try:
        with progress() as advance:
            for batch in in_chunks(mapped.subjects(reader.wanted), limit=limit):
                source.add_subjects(batch)
                reader.gather(mapped, [*readable(source.items(batch)).values()])
                advance(len(batch))
    except Stopped:
        raise Failure("stopped by a signal; nothing was saved") from None
    if isinstance(mapped, WithBoundaries):
        source.add_shapes((id_, mapped.shape(id_)) for id_ in sorted(mapped.used))
    counts = source.save(folder)
    print(
        f"Saved {counts[SUBJECTS]:,} places in {folder}, with {counts['entities.jsonl']:,} entities, "
        f"{counts['pages.jsonl']:,} pages and {counts['shapes.geojson']:,} shapes."
    )
    show_matches(mapped, settings)
    for refusal in sorted(source.refused):
        print(f"Left out: {printable(refusal)}")
