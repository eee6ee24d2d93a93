"""Figures on runs, proposals, decisions and edits. They are derived from the rows, and so are true after a crash."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise
from typing import Any, NamedTuple

import msgspec
import sqlalchemy as sa

from bot.domain.edit_outcomes import Saved
from bot.domain.edits import Edit, Purpose
from bot.domain.proposals import State, TaskName
from bot.domain.write_thresholds import Decision
from bot.store.batches import is_alive
from bot.store.borders import FACTS, RECORDS, Record, fetch
from bot.store.edits import UNSETTLED, edit_from_row
from bot.store.runs import Ending, run_state
from bot.store.schema import (
    additions,
    batches,
    decisions,
    edits,
    outcomes,
    places,
    proposals,
    reopenings,
    reviewers,
    runs,
    vetoes,
)
from bot.store.search import entries
from bot.store.write_policy import GATE_RULES, NOT_PROPOSALS, WRITABLE, Condition, Policy, Status

BANDS = tuple(pairwise((0.0, 0.5, 0.8, 0.9, 0.95, 0.99, 1.0)))
"""The bands of confidence. Each includes its lower end; the last includes both."""


column = proposals.c

_mirrors = proposals.alias()
_MIRRORS_OF_VETOES = sa.select(_mirrors.c.id).where(
    *(_mirrors.c[ours] == vetoes.c[theirs] for ours, theirs in (("subject", "target"), ("target", "subject"))),
    *(_mirrors.c[name] == vetoes.c[name] for name in ("kind", "wiki")),
)
_FACTS_OF_MANY = FACTS._replace(mirror_vetoed=column.id.in_(_MIRRORS_OF_VETOES))
"""Looks the vetoes up once, and not for each proposal."""


@dataclass(frozen=True)
class Agreement:
    approved: int
    """Approved just as proposed."""
    corrected: int
    rejected: int

    @property
    def total(self) -> int:
        return self.approved + self.corrected + self.rejected


@dataclass(frozen=True)
class RunSummary:
    id: int
    task: str
    wiki: str
    scope: str
    started: datetime
    seen: datetime
    ending: str | None
    counts: dict[str, dict[str, int]]
    """By the write policy's decision at the time, then by reason."""

    def total(self, decision: Decision) -> int:
        return sum(self.counts.get(decision, {}).values())


@dataclass(frozen=True)
class RunStatus:
    id: int
    task: str
    scope: str
    started: datetime
    state: str
    decisions: dict[str, int]


@dataclass(frozen=True)
class BatchStatus:
    id: str
    wiki: str
    undoes: str | None
    started: datetime
    state: str
    edits: int
    repairs: int
    """Further edits, which put back what one of the others overwrote."""
    outcomes: dict[str, int]


@dataclass(frozen=True)
class Overview:
    runs: list[RunStatus]
    batches: list[BatchStatus]
    proposals: dict[str, int]
    """By state; the open ones by what the write policy says now."""
    held_back: dict[str, int]
    """The waiting proposals, by their gravest reason."""
    unwritable: dict[str, int]
    """Those that would be written if they were from the wiki in the settings."""
    reverts: list[Record]
    totals: dict[str, int]
    """How many runs, batches and reverts there are, listed or not."""
    barred: dict[str, datetime]
    unsettled: list[Edit]


class Modelling(NamedTuple):
    """How often each choice occurs among some statements."""

    statements: int
    several_directions: int
    not_opposite: int
    widest_angle: float | None


class TrialEdit(NamedTuple):
    """One proposal that reached the wiki. Those of one item share a revision."""

    proposal: int
    revision: int
    batch: str
    sent: datetime
    reverted: bool
    undone: bool


def statuses(connection: sa.Connection, policy: Policy, *conditions: Condition) -> Counter[Status]:
    """How many proposals have each status."""
    states = [state for state in State if state not in (State.OPEN, *NOT_PROPOSALS)]
    settled = sa.select(column.state, sa.func.count()).where(column.state.in_(states), *conditions)
    counts = {Status(state): number for state, number in connection.execute(settled.group_by(column.state))}
    numbers = sa.func.count(), _number(policy.having(Status.WRITE)), _number(policy.having(Status.SKIP))
    total, ready, skipped = connection.execute(sa.select(*numbers).where(column.state == State.OPEN, *conditions)).one()
    return +Counter(counts | {Status.WRITE: ready, Status.SKIP: skipped, Status.REVIEW: total - ready - skipped})


def unstated(connection: sa.Connection) -> int:
    """The silent borders, as the coverage counts them: each place on the wiki on which it was last read."""
    return int(connection.scalar(sa.select(sa.func.sum(places.c.silent))) or 0)


def waiting_reasons(connection: sa.Connection, policy: Policy, *conditions: Condition) -> Counter[str]:
    """For each reason, how many waiting proposals have it. One may have several."""
    waiting = (column.state == State.OPEN, column.confidence >= policy.review, *conditions)
    fixed = {kind: applies for applies, kind in policy.further_reasons(_FACTS_OF_MANY) if isinstance(kind, str)}
    numbers = sa.func.count(), _number(column.hold != ""), *map(_number, fixed.values())
    found, is_any_held = Counter[str](), False
    for doubts, number, held, *others in connection.execute(
        sa.select(column.doubts, *numbers).where(*waiting).group_by(column.doubts)
    ):
        found.update(dict.fromkeys(entries(doubts), number))
        found.update(dict(zip(fixed, others, strict=True)))
        is_any_held |= held > 0
    if is_any_held:
        holds = sa.select(column.hold, sa.func.count()).where(*waiting, column.hold != "").group_by(column.hold)
        found.update(dict(connection.execute(holds).all()))
    return +found


def unwritable(connection: sa.Connection, policy: Policy, *conditions: Condition) -> Counter[str]:
    """Why proposals that are approved or need no review cannot go to the wiki in the settings, counted."""
    others = sa.select(runs.c.wiki).where(runs.c.wiki != policy.wiki)
    if not connection.execute(others.limit(1)).first():  # the usual case, and far quicker
        return Counter()
    query = sa.select(column.wiki, sa.func.count()).where(policy.having(*WRITABLE), column.wiki != policy.wiki)
    rows = connection.execute(query.where(*conditions).group_by(column.wiki))
    return Counter({policy.foreign(wiki): number for wiki, number in rows})


def agreement(connection: sa.Connection, *conditions: Condition) -> Agreement:
    """The decisions that stand, whatever became of the edits. What nobody saw or proposed is left out."""
    rejected, corrected = column.state == State.REJECTED, column.correction.is_not(None)
    decided = column.id.in_(sa.select(decisions.c.proposal_id).filter_by(by_sample=False))
    stands = decided & (column.reviewer > "") & (column.state != State.DISPUTED) & column.proposes
    query = sa.select(_number(~rejected & ~corrected), _number(~rejected & corrected), _number(rejected))
    return Agreement(*connection.execute(query.select_from(proposals).where(stands, *conditions)).one())


def agreement_by_band(connection: sa.Connection, *conditions: Condition) -> dict[tuple[float, float], Agreement]:
    return {
        (low, high): agreement(
            connection, column.confidence >= low, column.confidence < high if high < 1 else sa.true(), *conditions
        )
        for low, high in BANDS
    }


def recent_runs(connection: sa.Connection, up_to: int, size: int) -> list[RunSummary]:
    """The newest runs whose id is at most `up_to`."""
    rows = connection.execute(sa.select(runs).where(runs.c.id <= up_to).order_by(runs.c.id.desc()).limit(size))
    return [
        RunSummary(row.id, row.task, row.wiki, row.scope, row.started, row.seen, row.ending, json.loads(row.counts))
        for row in rows
    ]


def find_run(connection: sa.Connection, run_id: int) -> RunSummary | None:
    return next((run for run in recent_runs(connection, run_id, 1) if run.id == run_id), None)


def read_status(engine: sa.Engine, policy: Policy, latest: int) -> Overview:
    """Runs, batches and reverts are the `latest` of each, newest first."""
    reverted = RECORDS.where(proposals.c.state == State.REVERTED).order_by(proposals.c.updated.desc())
    barred = sa.select(reviewers.c.name, reviewers.c.barred).where(reviewers.c.barred.is_not(None)).order_by("name")
    with engine.connect() as connection:
        sizes = statuses(connection, policy)
        last_batches = connection.execute(sa.select(batches).order_by(batches.c.started.desc()).limit(latest)).all()
        totals = {
            table.name: connection.execute(sa.select(sa.func.count()).select_from(table)).scalar_one()
            for table in (runs, batches)
        }
        return Overview(
            runs=[_run(row) for row in connection.execute(sa.select(runs).order_by(runs.c.id.desc()).limit(latest))],
            batches=[_batch(connection, row) for row in last_batches],
            proposals={str(name): sizes[name] for name in Status if sizes[name]},
            held_back=dict(waiting_reasons(connection, policy).most_common()),
            unwritable=dict(unwritable(connection, policy)),
            reverts=fetch(connection, reverted.limit(latest)),
            totals=totals | {"reverts": sizes[Status.REVERTED]},
            barred=dict(connection.execute(barred).all()),
            unsettled=[edit_from_row(row) for row in connection.execute(sa.select(edits).where(UNSETTLED))],
        )


class Trial:
    def __init__(self, connection: sa.Connection, policy: Policy, task: TaskName) -> None:
        self._connection, self._policy, self._task = connection, policy, task
        self._own = (proposals.c.wiki == policy.wiki) & (proposals.c.task == task)

    def edits(self) -> list[TrialEdit]:
        """Oldest first."""
        query = sa.select(additions, edits.c.revision, edits.c.batch_id, edits.c.sent).join(edits)
        query = query.join(proposals, proposals.c.id == additions.c.proposal_id).where(self._own, edits.c.revision > 0)
        latest = [
            TrialEdit(row.proposal_id, row.revision, row.batch_id, row.sent, bool(row.reverted), bool(row.undone))
            for row in self._connection.execute(query)
        ]
        return sorted([*latest, *self._superseded(latest)], key=lambda edit: (edit.sent, edit.revision, edit.proposal))

    def _superseded(self, latest: list[TrialEdit]) -> Iterator[TrialEdit]:
        """What was undone, reopened and written again. `additions` knows only the last edit of such a proposal."""
        last_batch = {edit.proposal: edit.batch for edit in latest}
        query = sa.select(edits, outcomes.c.proposal_id).select_from(reopenings)
        query = query.join(proposals).join(outcomes, outcomes.c.proposal_id == proposals.c.id)
        query = query.join(edits, (edits.c.batch_id == outcomes.c.batch_id) & (edits.c.item == proposals.c.subject))
        saved = (outcomes.c.name == Saved.name) & (edits.c.purpose == Purpose.ADD) & (edits.c.revision > 0)
        for row in self._connection.execute(query.where(self._own, saved)):
            holds_it = any(step.proposal == row.proposal_id for step in edit_from_row(row).steps)
            if holds_it and row.batch_id != last_batch.get(row.proposal_id):
                yield TrialEdit(row.proposal_id, row.revision, row.batch_id, row.sent, reverted=False, undone=True)

    def scopes(self) -> list[str]:
        """Those of the task's runs, in words, the latest first."""
        query = sa.select(runs.c.scope).filter_by(wiki=self._policy.wiki, task=self._task)
        query = query.where(runs.c.ending.is_distinct_from(Ending.DISCARDED), runs.c.scope != "")
        return [*dict.fromkeys(self._connection.scalars(query.order_by(runs.c.id.desc())))]

    def places(self, *statuses: Status) -> int:
        """How many places have a proposal with one of these statuses. Each takes one edit."""
        query = sa.select(sa.func.count(column.subject.distinct())).where(self._own, self._policy.having(*statuses))
        return self._connection.execute(query).scalar_one()

    def modelling(self, among: Condition) -> Modelling:
        numbers = _number(column.points > 1), _number(column.off_opposite > 0), sa.func.max(column.off_map)
        query = sa.select(sa.func.count(), *numbers).select_from(proposals).where(self._own, among)
        return Modelling(*self._connection.execute(query).one())

    def by_language(self) -> dict[str, tuple[Counter[Status], Agreement]]:
        """By the language of the article that was followed, the most frequent first. Empty is no article."""
        language, status = proposals.c.language, self._policy.status_column().label("status")
        query = sa.select(language, status, sa.func.count()).where(self._own, column.state.not_in(NOT_PROPOSALS))
        query = query.group_by(language, status.name)
        counts: defaultdict[str, Counter[Status]] = defaultdict(Counter)
        for code, name, number in self._connection.execute(query):
            counts[code][Status(name)] = number
        return {
            code: (counts[code], agreement(self._connection, self._own, language == code))
            for code in sorted(counts, key=lambda code: (-counts[code].total(), code))
        }

    def statuses(self) -> Counter[Status]:
        return statuses(self._connection, self._policy, self._own)

    def waiting_reasons(self) -> Counter[str]:
        return waiting_reasons(self._connection, self._policy, self._own)

    def writable(self) -> list[int]:
        """The ids of the proposals that would be written, in order."""
        query = sa.select(proposals.c.id).where(self._own, self._policy.having(*WRITABLE))
        return sorted(self._connection.scalars(query))

    def agreement(self, *, passes_gate: bool) -> Agreement:
        """How reviewers judged the proposals that pass the thresholds, or those that do not.

        Their decisions play no part in the split.
        """
        held = self._policy.held_back(GATE_RULES)
        return agreement(self._connection, self._own, ~held if passes_gate else held)


def _run(row: sa.Row[Any]) -> RunStatus:
    counts = msgspec.json.decode(row.counts, type=dict[str, dict[str, int]])
    decisions = {decision: sum(reasons.values()) for decision, reasons in counts.items()}
    return RunStatus(row.id, row.task, row.scope, row.started, run_state(row), decisions)


def _batch(connection: sa.Connection, row: sa.Row[Any]) -> BatchStatus:
    by_purpose = sa.select(edits.c.purpose, sa.func.count(edits.c.revision)).filter_by(batch_id=row.id)
    saved = dict(connection.execute(by_purpose.group_by(edits.c.purpose)).all())
    repairs = saved.pop(Purpose.REPAIR, 0)
    number = sa.func.count().label("number")
    by_name = sa.select(outcomes.c.name, number).filter_by(batch_id=row.id).group_by(outcomes.c.name)
    counts = {each.name: each.number for each in connection.execute(by_name)}
    state = row.ending or ("running" if is_alive(row) else "crashed")
    return BatchStatus(row.id, row.wiki, row.undoes, row.started, state, sum(saved.values()), repairs, counts)


def _number(condition: Condition) -> sa.ColumnElement[int]:
    return sa.func.count(sa.case((condition, 1)))
