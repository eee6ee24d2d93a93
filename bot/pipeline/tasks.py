"""The tasks by name."""

from collections.abc import Callable, Collection
from pkgutil import resolve_name
from typing import Any

from bot.domain.proposals import TaskName
from bot.domain.stopping import Stop
from bot.pipeline.task import Task
from bot.settings import Settings


def make_task(
    name: TaskName,
    settings: Settings,
    written: Callable[[Collection[str]], Collection[tuple[str, str]]] = lambda _: (),
    stop: Stop | None = None,
    **recollections: object,
) -> Task[Any]:
    """No model is loaded until there is something to score. `written` tells which directions this bot wrote.

    Of the `recollections`, the task gets those that its description names.
    """
    recalled = {key: value for key, value in recollections.items() if key in name.about.recalls}
    task: Task[Any] = resolve_name(name.about.proposer)(settings, written, stop, **recalled)
    return task
