"""Finding all that is known about one subject."""

from bot.domain.gate import decide
from bot.domain.places import Item, Place
from bot.domain.proposals import TaskName
from bot.pipeline.batches import in_batches
from bot.pipeline.run import Results
from bot.pipeline.tasks import make_task
from bot.settings import Settings
from bot.sources.base import Source


def is_named(place: Place | None, name: str) -> bool:
    return place is not None and name.strip().casefold() in (place.id.casefold(), place.label.casefold())


def read_now(settings: Settings, source: Source, name: str | None) -> Results:
    """Read the first subject of the source that has this id, label or title; without a name, its first."""
    task = make_task(TaskName.BORDERS, settings)
    for batch in in_batches(source.subjects(task.wanted)):
        for item in source.items(batch).values():
            if isinstance(item, Item) and (
                not name
                or any(is_named(Place(item.id, each), name) for each in (item.id, *item.names(settings.language)))
            ):
                [proposals] = task.propose([*task.gather(source, [item]).values()])
                return [(proposal, decide(proposal, settings.gate)) for proposal in proposals]
    return []
