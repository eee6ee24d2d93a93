"""What a task supplies to a run, and the tasks by name."""

from collections.abc import Callable, Collection, Mapping, Sequence
from pkgutil import resolve_name
from typing import Any, Protocol, TypeVar

from bot.domain.places import Item
from bot.domain.proposals import Proposal, TaskName
from bot.settings import Settings
from bot.sources.base import Source, Wanted
from bot.util.stopping import Stop

Dossier = TypeVar("Dossier")


class Task(Protocol[Dossier]):
    """One kind of edit.

    A dossier holds everything that decides one subject's proposals, as values that msgspec can encode. The run
    fingerprints it and reuses the stored proposals while it stays the same, so neither it nor the proposals may
    depend on which other subjects share the chunk.
    """

    name: TaskName
    wanted: Wanted

    def gather(self, source: Source, subjects: Sequence[Item]) -> Mapping[str, Dossier]:
        """Fetch a dossier for each subject, by id. Runs in its own thread, ahead of `propose`."""

    def propose(self, dossiers: Sequence[Dossier]) -> list[list[Proposal]]:
        """The proposals of each dossier, skipped ones included. Touches no source and no database.

        A task that `is_paired` also gives those for the statements that the subject's neighbours lack towards it.
        """


class OnceEach:
    """Drops what the other end of a border has given already, for a task that finds a pair from either end."""

    def __init__(self, task: TaskName) -> None:
        self._is_paired, self._given = task.about.is_paired, set[tuple[str, str]]()

    def __call__(self, proposals: list[Proposal]) -> list[Proposal]:
        return [each for each in proposals if self._is_new(each)] if self._is_paired else proposals

    def _is_new(self, proposal: Proposal) -> bool:
        """A statement comes at most twice, so it is forgotten the second time."""
        if not proposal.target:
            return True
        ends = proposal.subject.id, proposal.target.id
        self._given ^= {ends}
        return ends in self._given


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
