"""The tasks by name."""

from collections.abc import Callable, Collection, Mapping
from pkgutil import resolve_name
from typing import Any

from bot.domain.compass import Direction
from bot.domain.proposals import TaskName
from bot.domain.stopping import Stop
from bot.pipeline.task import Task
from bot.settings import Settings


def make_task(
    name: TaskName,
    settings: Settings,
    written: Callable[[Collection[str]], Collection[tuple[str, str]]] = lambda _: (),
    stop: Stop | None = None,
    coming: Callable[[Collection[str]], Mapping[tuple[str, str], tuple[Direction, ...]]] = lambda _: {},
) -> Task[Any]:
    """No model is loaded until there is something to score. `written` tells which directions this bot wrote.

    A task that fills in for another is also told, by `coming`, which are about to be written.
    """
    more = [coming] if name.about.fills_in_for else []
    task: Task[Any] = resolve_name(name.about.proposer)(settings, written, stop, *more)
    return task
