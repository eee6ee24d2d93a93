"""The options by which `apply` and `export` choose among the stored proposals."""

import logging
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from bot.cli.options import scopes
from bot.domain.tasks import TaskName
from bot.util.errors import UsageError
from bot.util.terminal_text import printable

if TYPE_CHECKING:
    from bot.scope.options import Scope
    from bot.store.database import Engine
    from bot.store.queue import Filter
    from bot.store.write_policy import Status

Items = Annotated[
    list[str] | None, typer.Argument(metavar="[ITEM]...", help="Only these places' proposals: QIDs, URLs or labels.")
]
Region = Annotated[
    list[str] | None,
    typer.Option("--region", "--within", metavar="PLACE", help="Only places within this one. May be repeated."),
]
Run = Annotated[int | None, typer.Option("--run", metavar="N", min=1, max=2**31 - 1, help="Only what this run saw.")]
Task = Annotated[TaskName | None, typer.Option("--task", case_sensitive=False, help="Only this kind of edit.")]
Decisions = Annotated[
    list[str] | None,
    typer.Option(
        "--decision",
        "--status",
        metavar="WORD",
        help="Only those marked so: approved (by a person), ready (needs no review); for an export also waiting, "
        "unstated, rejected, written and so on. May be repeated.",
    ),
]

UNKNOWN_REGION = (
    "No place that a run has read is known to lie in “{}”. A region is a country or an administrative unit; "
    "for a continent, give --run N with the run that read it."
)


class Choice(NamedTuple):
    """The filter options, as the user typed them."""

    named: "Scope"
    regions: Sequence[str] | None = None
    run: int | None = None
    task: TaskName | None = None
    decisions: Sequence[str] | None = None

    def filter(self, engine: "Engine", usual: Sequence["Status"], possible: Sequence["Status"]) -> "Filter":
        """`usual` are the statuses that count if no decision is named; `possible`, those that may be named."""
        from bot.store.queue import Filter

        known_run(engine, self.run)
        statuses = tuple(_status(word, possible) for word in self.decisions or ()) or tuple(usual)
        regions = known_regions(engine, self.regions or ())
        return Filter(statuses, task=self.task, regions=regions, run=self.run, items=stored_items(engine, self.named))


def choice_from(
    items: Items = None,
    items_files: scopes.ItemsFiles = None,
    column: scopes.Column = None,
    regions: Region = None,
    run: Run = None,
    task: Task = None,
    decisions: Decisions = None,
) -> Choice:
    return Choice(scopes.scope_from(items, items_files, column=column), regions, run, task, decisions)


def filtered(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the options above in the place of its parameter `choice`."""
    return scopes.with_options("choice", choice_from, command)


def known_run(engine: "Engine", run: int | None) -> int | None:
    from bot.store.statistics import find_run

    with engine.connect() as connection:
        if run and not find_run(connection, run):
            raise UsageError(f"there is no run {run}; `borderbot status` lists the runs")
    return run


def known_regions(engine: "Engine", names: Sequence[str]) -> tuple[str, ...]:
    """The regions as a filter takes them. One that no run has met gets a warning."""
    from bot.domain.places import as_item_id
    from bot.store.coverage_queries import is_region

    regions = tuple(as_item_id(name.strip()) or name for name in names)
    if not all(map(str.strip, regions)):  # as from a variable that is not set; it must not mean "everywhere"
        raise UsageError("--region is empty; name a place, or leave the option out")
    for region in regions:
        if not is_region(engine, region):
            logging.getLogger(__name__).warning(printable(UNKNOWN_REGION.format(region)))
    return regions


def stored_items(engine: "Engine", named: "Scope") -> tuple[str, ...] | None:
    """The ids of the places that the user named; None if they named none. A label must be one that a run has read."""
    from bot.store.findings import subjects_labelled

    if not (names := named.names()):
        return None
    ids = []
    for name in names:
        found = [name.item] if name.item else subjects_labelled(engine, name.title)
        if len(found) != 1:
            problem = f"may mean {' or '.join(found)}" if found else "is not the label of a place that a run has read"
            raise UsageError(printable(f"{name.where}: “{name.title}” {problem}; give its QID"))
        ids += found
    return tuple(dict.fromkeys(ids))


def _status(word: str, possible: Sequence["Status"]) -> "Status":
    from bot.domain.write_thresholds import PLAIN_WORDS

    for status in possible:
        if word.lower() in (status, PLAIN_WORDS.get(status)):
            return status
    words = ", ".join(PLAIN_WORDS.get(status, status) for status in possible)
    raise UsageError(f"--decision: “{printable(word)}” is not one of {words}")
