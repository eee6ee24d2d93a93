"""Which edits are due, and in which order. The preview and `apply --write` both follow it."""

import hashlib
import heapq
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from bot.domain.tasks import TaskName
from bot.settings import Settings
from bot.store.borders import Record
from bot.store.database import Engine
from bot.store.edits import trial_edits_left
from bot.store.pauses import pauses
from bot.store.pending import DUE, any_pending, pending, pending_edits
from bot.store.queue import Filter
from bot.store.write_policy import Policy, Status


class Sample(NamedTuple):
    size: int
    seed: int

    def rank(self, edit: tuple[TaskName, str]) -> bytes:
        """By a hash, so that a proposal that comes or goes does not change which others are drawn."""
        return hashlib.blake2b(f"{self.seed} {edit[0]} {edit[1]}".encode()).digest()


class Plan:
    """One edit for each item and task. Within a task, items with an approved proposal come first."""

    def __init__(self, engine: Engine, settings: Settings, wanted: Filter = DUE, sample: Sample | None = None) -> None:
        self._engine, self._settings, self._policy = engine, settings, Policy.of(settings)
        self._assumed = Counter[TaskName]()
        """The test edits that a preview has listed."""
        self._wanted = {task: replace(wanted, task=task) for task in TaskName if wanted.task in (None, task)}
        if sample:
            due = (edit for task in self._wanted for edit in pending_edits(engine, self._policy, self._allowed(task)))
            drawn = heapq.nsmallest(sample.size, due, sample.rank)
            for task, narrowed in self._wanted.items():
                self._wanted[task] = replace(narrowed, items=tuple(item for of, item in drawn if of is task))

    def tasks(self) -> list[TaskName]:
        """The tasks that have something to write.

        One with only approved proposals goes first, so that no backlog delays it.
        """
        return sorted((task for task in self._wanted if self._has_edits(task)), key=self.has_unreviewed)

    def items(self, task: TaskName) -> Iterator[str]:
        seen = set()
        for record in self._pending(self._wanted[task]):
            if (item := record.proposal.subject.id) in seen:
                continue
            if not record.is_reviewed and self._needs_a_review(task):
                if record.reviewer:  # accepted by a sample; others that are approved may follow
                    continue
                return
            seen.add(item)
            yield item

    def records(self, task: TaskName, item: str) -> list[Record]:
        is_over, due = self._needs_a_review(task), self._pending(replace(self._wanted[task], items=(item,)))
        return [record for record in due if record.is_reviewed or not is_over]

    def preview(self, max_edits: int) -> list[list[Record]]:
        """The proposals of each edit, if the wiki raises no obstacle."""
        edits = []
        for records in islice((self.records(task, it) for task in self.tasks() for it in self.items(task)), max_edits):
            edits.append(records)
            self._assumed[records[0].proposal.task] += not all(record.is_reviewed for record in records)
        return edits

    def size(self) -> int:
        """How many edits are pending, whatever the limits."""
        return sum(len(pending_edits(self._engine, self._policy, wanted)) for wanted in self._wanted.values())

    def has_unreviewed(self, task: TaskName | None = None) -> bool:
        chosen = (each for each in self._wanted.values() if task in (None, each.task) and Status.WRITE in each.statuses)
        return any(any_pending(self._engine, self._policy, replace(each, statuses=(Status.WRITE,))) for each in chosen)

    def trial_is_over(self, task: TaskName) -> bool:
        with self._engine.connect() as connection:
            return trial_edits_left(connection, self._policy.wiki, self._settings.editing, task) <= self._assumed[task]

    def waits_for_the_flag(self) -> bool:
        """Whether a task has used up its test edits, and has more that nobody reviewed."""
        return any(self.trial_is_over(task) and self._waits(task) for task in self._wanted)

    def pauses(self) -> list[str]:
        """What stops edits that are ready and would otherwise be made."""
        return [*dict.fromkeys(why for task in self._wanted for why in self.pauses_of(task) if self._waits(task))]

    def pauses_of(self, task: TaskName) -> list[str]:
        with self._engine.connect() as connection:
            return pauses(connection, self._settings, task)

    def _has_edits(self, task: TaskName) -> bool:
        """Whether `items` gives any."""
        wanted, engine, policy = self._wanted[task], self._engine, self._policy
        return any_pending(engine, policy, wanted) and (
            not self._needs_a_review(task) or any_pending(engine, policy, wanted, reviewed=True)
        )

    def _waits(self, task: TaskName) -> bool:
        return any_pending(self._engine, self._policy, self._wanted[task], reviewed=False)

    def _needs_a_review(self, task: TaskName) -> bool:
        return self.trial_is_over(task) or bool(self.pauses_of(task))

    def _allowed(self, task: TaskName) -> Filter:
        wanted = self._wanted[task]
        if not self.trial_is_over(task):
            return wanted
        return replace(wanted, statuses=tuple(each for each in wanted.statuses if each is not Status.WRITE))

    def _pending(self, wanted: Filter) -> Iterator[Record]:
        return pending(self._engine, self._policy, wanted, here=True)
