"""`explain`."""

from functools import cache
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.options import common
from bot.cli.options.boundaries import bounded, show_matches, with_boundaries
from bot.domain.tasks import DEFAULT_TASK, TaskName
from bot.util.errors import Failure, UsageError
from bot.util.stopping import Stop
from bot.util.terminal_text import printable

if TYPE_CHECKING:
    from bot.settings import Settings
    from bot.sources.base import Source
    from bot.sources.boundary_matching import BoundaryFiles
    from bot.store.findings import LastResults

commands = typer.Typer()


@commands.command()
@bounded
def explain(
    item: Annotated[str, typer.Argument(metavar="ITEM", help="A QID, label, title or URL.")],
    neighbour: Annotated[str | None, typer.Argument(metavar="[NEIGHBOUR]", help="Only this border.")] = None,
    boundaries: "BoundaryFiles | None" = None,
    snapshot: common.SnapshotFolder = None,
    live: Annotated[bool, typer.Option("--live", help="Read the wikis now, even if a run has read the item.")] = False,
    task: Annotated[TaskName | None, typer.Option(help="Default: that of the last run, or else borders.")] = None,
    config: common.Config = None,
) -> None:
    """Show why each statement of a place got its decision: what was read, what the model said, and the other evidence.

    It tells what the last run found. An item that no run has read is read now; nothing is stored.

    \b
    Examples:
      borderbot explain France Belgium
      borderbot explain Q142 --snapshot saved
      borderbot explain Weilerbach --task part-of
    """
    from bot.cli.printing.explanations import show_explanation
    from bot.pipeline.explain import could_know, has_direction, is_named, present_directions, read_now
    from bot.pipeline.tasks import make_task
    from bot.scope.options import Scope
    from bot.sources.live_or_snapshot import open_source

    settings = common.settings_from(config)
    reader = make_task(task or DEFAULT_TASK, settings)

    @cache
    def source(name: str) -> "Source":
        opened = open_source(Scope((name,)), reader.wanted, snapshot, settings, Stop())
        return with_boundaries(opened, boundaries, settings)

    stored = None if snapshot or live or boundaries else _last_read(item, task, settings)
    if stored and neighbour and not could_know(stored.results, neighbour):
        stored = None
    results = stored.results if stored else read_now(reader, source(item), settings)
    if boundaries:
        show_matches(source(item), settings)
    if not results:
        raise Failure(f"{item} has no statements for this task; to see its municipality or county, add --task part-of")
    chosen = [result for result in results if not neighbour or is_named(result[0].target, neighbour)]
    if not chosen:
        known = ", ".join(printable(proposal.target.label) for proposal, _ in results if proposal.target)
        raise UsageError(f"{neighbour} is not among the neighbours of {item}: {known}")
    if stored:
        print(printable(f"As read by {stored.origin}; --live reads it anew."), end="\n\n")
    # A run does not look at a statement that has a direction, so its evidence must be read now.
    done = [proposal for proposal, _ in chosen if has_direction(proposal)]
    can_read = not stored or (neighbour and stored.live_wiki == settings.wikis.wikibase)
    present = present_directions(source(done[0].subject.id if stored else item), settings) if done and can_read else {}
    for proposal, verdict in chosen:
        show_explanation(proposal, verdict, present.get(proposal.statement))
    if done and not can_read:
        print("To see how the directions that are there already fit the evidence, add --live or --snapshot DIR.")


def _last_read(item: str, task: TaskName | None, settings: "Settings") -> "LastResults | None":
    from bot.pipeline.explain import with_corrections
    from bot.scope.name_parsing import ItemName, ambiguous
    from bot.store.database import open_database
    from bot.store.findings import last_results, subjects_labelled
    from bot.store.write_policy import Policy

    engine, name = open_database(settings), ItemName.parse(item, "ITEM")
    subjects = [name.item] if name.item else subjects_labelled(engine, name.title)
    if len(subjects) > 1:
        raise ambiguous(name, subjects)
    if not (subjects and (last := last_results(engine, subjects[0], policy := Policy.of(settings), task))):
        return None
    audited = None if task else last_results(engine, subjects[0], policy, TaskName.CORRECTIONS)
    return last._replace(results=with_corrections(last.results, audited.results)) if audited else last
