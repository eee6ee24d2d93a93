"""The write policy: whether a stored proposal would be written, and if not, why.

`apply`, the queue, `status`, the dashboard, the report and the exports all ask here.
"""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, reduce
from typing import Any, NamedTuple

import sqlalchemy as sa

from bot.domain import write_thresholds
from bot.domain.proposals import (
    ARTICLE_CONTRADICTS,
    MAP_CONTRADICTS,
    READER,
    STATEMENT_CONTRADICTS,
    Proposal,
    Reason,
    State,
    TaskName,
)
from bot.domain.write_thresholds import LOW_CONFIDENCE, MIRROR_VETOED, Decision, Verdict, decide
from bot.settings import Settings
from bot.store.borders import FACTS, Facts, Record, models_key
from bot.store.schema import proposals
from bot.store.search import entries, has_entry

DEMO = "demo"
"""What the demo's proposals have in place of a wiki."""

NEEDS_REVIEW = "this kind of edit always needs a review"
OLDER_READER = "an older version of borderbot read it; run again"
GAINSAID = "a reviewer has spoken against it before"
DENIED = "a reviewer has said, in another task, that the two are no neighbours today"
OTHER_MODEL = "a model that is not in the settings checked it; run again"
OUTRANKED = Reason("another task has a proposal for it")

Condition = sa.ColumnElement[bool]


class Status(StrEnum):
    """The policy's decision while a proposal is open; after that, its state."""

    REVIEW = "review"
    WRITE = "write"
    SKIP = "skip"
    SILENT = State.SILENT.value
    APPROVED = State.APPROVED.value
    REJECTED = State.REJECTED.value
    DISPUTED = State.DISPUTED.value
    WRITING = State.WRITING.value
    WRITTEN = State.WRITTEN.value
    DONE = State.DONE.value
    DIFFERS = State.DIFFERS.value
    STALE = State.STALE.value
    REFUSED = State.REFUSED.value
    REVERTED = State.REVERTED.value
    UNDONE = State.UNDONE.value
    WITHDRAWN = State.WITHDRAWN.value


WRITABLE = (Status.APPROVED, Status.WRITE)
NOT_PROPOSALS = (State.SILENT, State.UNPROPOSED)
"""The rows in these states are in no list and no count of proposals, unless they are asked for."""


class HoldRule(NamedTuple):
    """A reason not to write a proposal that nobody has reviewed.

    Both functions are called with the facts of one proposal, and with the columns that hold those facts, where they
    give SQL. So they use only comparisons, `&` and `|`.
    """

    applies: Callable[[Facts, "Policy"], Any]
    reason: Callable[[Facts], Any]


def _all(conditions: Any) -> Any:
    return reduce(operator.and_, conditions)


def _unless(facts: Facts, *doubts: Reason) -> Any:
    """Where it has one of these doubts, the rule would only say the same again."""
    if isinstance(facts.doubts, str):
        return all(doubt.kind not in entries(facts.doubts) for doubt in doubts)
    return _all(~has_entry(facts.doubts, doubt.kind) for doubt in doubts)


GATE_RULES = (
    HoldRule(lambda it, _: it.doubts != "", lambda it: it.doubts),
    HoldRule(lambda it, policy: it.confidence < policy.write, lambda _: LOW_CONFIDENCE),
)
"""The same conditions as in `write_thresholds.decide`."""

RULES = (
    *GATE_RULES,
    HoldRule(lambda it, policy: it.points > policy.max_directions, lambda _: write_thresholds.TOO_MANY_DIRECTIONS),
    HoldRule(
        lambda it, policy: (
            (it.off_opposite > policy.max_off_opposite) & _unless(it, ARTICLE_CONTRADICTS, STATEMENT_CONTRADICTS)
        ),
        lambda _: write_thresholds.NOT_OPPOSITE,
    ),
    HoldRule(
        lambda it, policy: (it.off_map > policy.max_off_map) & _unless(it, MAP_CONTRADICTS),
        lambda _: write_thresholds.OFF_THE_MAP,
    ),
    HoldRule(lambda it, _: it.hold != "", lambda it: it.hold),
    HoldRule(  # where a doubt holds it already, this would only say the same again
        lambda it, policy: (it.doubts == "") & _all(it.task != task for task in policy.unreviewed_tasks),
        lambda _: NEEDS_REVIEW,
    ),
    HoldRule(lambda it, _: it.reader < READER, lambda _: OLDER_READER),
    HoldRule(lambda it, policy: _all(it.models != key for key in policy.models), lambda _: OTHER_MODEL),
    HoldRule(lambda it, _: it.gainsaid, lambda _: GAINSAID),
    HoldRule(lambda it, _: it.mirror_vetoed, lambda _: MIRROR_VETOED),
    HoldRule(lambda it, _: (it.denial > 0) & (it.hold != DENIED), lambda _: DENIED),
)


@dataclass(frozen=True)
class Policy:
    """The policy under today's settings.

    What a trial with lower thresholds or another model stored is judged by these too.
    """

    wiki: str
    write: float
    review: float
    min_age_days: float
    max_directions: int
    max_off_opposite: float
    max_off_map: float
    unreviewed_tasks: tuple[TaskName, ...]
    models: tuple[str, ...]
    """The keys of the sets of models that may have checked a proposal."""

    @classmethod
    def of(cls, settings: Settings) -> "Policy":
        tasks = tuple(task for task in TaskName if not task.about.always_reviewed(settings))
        english, others = settings.model.name, settings.model.multilingual
        models = tuple(map(models_key, ((), (english,), (others,), (english, others))))
        return cls(settings.wikis.wikibase, **dict(settings.gate), unreviewed_tasks=tasks, models=models)

    def status(self, record: Record) -> Status:
        if record.state is not State.OPEN:
            return Status(record.state)
        if record.facts.confidence < self.review:
            return Status.SKIP
        if any(rule.applies(record.facts, self) for rule in RULES):
            return Status.REVIEW
        return Status.SKIP if record.facts.stood_days < self.min_age_days else Status.WRITE

    def reasons(self, record: Record) -> list[Reason]:
        """All that speaks against writing it unreviewed, gravest first."""
        proposal, facts = record.proposal, record.facts
        if proposal.skipped:
            return [proposal.skipped]
        decision, reason = decide(proposal, self)
        further = (Reason(rule.reason(facts)) for rule in RULES[len(GATE_RULES) :] if rule.applies(facts, self))
        broken = {each.kind: each for each in write_thresholds.broken_conditions(proposal, self)}
        first = [] if decision is Decision.WRITE or reason.kind == write_thresholds.TOO_NEW else [reason]
        found = [*first, *proposal.doubts, *(broken.get(each.kind, each) for each in further)]
        return list(dict.fromkeys([*found, *filter(None, [write_thresholds.too_new(proposal, self)])]))

    def verdict(self, finding: Proposal, record: Record | None) -> Verdict:
        """What a run and `explain` say of a finding, given the record of its border."""
        if finding.skipped or not record:
            return decide(finding, self)
        if record.state is not State.OPEN:
            decided = f"decided by {record.reviewer}" if record.reviewer else ""
            return Verdict(Decision.SKIP, Reason(f"settled earlier ({record.state})", decided))
        if record.proposal.task is not finding.task:
            return Verdict(Decision.SKIP, OUTRANKED)
        verdict = decide(record.proposal, self)
        if verdict.decision is not Decision.REVIEW and self.status(record) is Status.REVIEW:
            return Verdict(Decision.REVIEW, self.reasons(record)[0])
        return verdict

    def foreign(self, wiki: str) -> str:
        """Why a proposal from this wiki cannot be written to the one in the settings, approved or not; else empty."""
        causes = {self.wiki: "", DEMO: "it is from the demo", "": "its snapshot records no wiki"}
        return causes.get(wiki, f"it was read from another wiki, {wiki}")

    def having(self, *statuses: Status) -> Condition:
        """`status`, as SQL on the table of proposals."""
        return sa.or_(*(self._open.get(s, proposals.c.state == s) for s in statuses))

    @cached_property
    def _open(self) -> dict[Status, Condition]:
        """The condition for each status of an open proposal. Building it takes longer than most queries."""
        held, is_new = self.held_back(), FACTS.stood_days < self.min_age_days
        decisions = {
            Status.WRITE: (FACTS.doubts == "") & ~held & ~is_new,  # the first lets an index pass over what is doubted
            Status.REVIEW: (FACTS.confidence >= self.review) & held,
            Status.SKIP: (FACTS.confidence < self.review) | (is_new & ~held),
        }
        return {status: (proposals.c.state == State.OPEN) & decision for status, decision in decisions.items()}

    def held_back(self, rules: tuple[HoldRule, ...] = RULES) -> Condition:
        return sa.or_(*(rule.applies(FACTS, self) for rule in rules))

    def status_column(self) -> sa.ColumnElement[str]:
        return sa.case(
            (proposals.c.state != State.OPEN, proposals.c.state),
            (FACTS.confidence < self.review, Status.SKIP.value),
            (self.held_back(), Status.REVIEW.value),
            (FACTS.stood_days < self.min_age_days, Status.SKIP.value),
            else_=Status.WRITE.value,
        )

    def further_reasons(self, facts: Facts = FACTS) -> list[tuple[Condition, sa.ColumnElement[str] | str]]:
        """With the doubts, this is `reasons` as SQL: when each applies, and its kind."""
        low = (facts.doubts == "") & (facts.confidence < self.write), LOW_CONFIDENCE
        return [low, *((rule.applies(facts, self), rule.reason(facts)) for rule in RULES[len(GATE_RULES) :])]

    def held_for(self, kind: str) -> Condition:
        """Whether this is among the reasons, gravest or not."""
        fixed = [applies for applies, reason in self.further_reasons() if isinstance(reason, str) and reason == kind]
        return sa.or_(has_entry(proposals.c.doubts, kind), *fixed or [FACTS.hold == kind])
