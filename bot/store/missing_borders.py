"""The border statements that Wikidata lacks, as the neighbours task has found them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

import sqlalchemy as sa

from bot.domain.notes import Gap, Lack
from bot.domain.places import Place
from bot.domain.proposals import Found, State, TaskName
from bot.store.borders import RECORDS, from_rows
from bot.store.coverage import Counts, Coverage, PlaceCoverage
from bot.store.policy import Policy
from bot.store.queue import Filter
from bot.store.schema import proposals

TASK = TaskName.NEIGHBOURS
_IS_MISSING = proposals.c.state.in_([State.OPEN, State.APPROVED, State.DISPUTED]) & (
    proposals.c.found == Found.PROPOSAL
)


def count_missing(connection: sa.Connection, policy: Policy, wanted: Filter) -> int:
    query = sa.select(sa.func.count()).select_from(proposals).where(*_conditions(policy, wanted))
    return connection.execute(query).scalar_one()


def all_gaps(connection: sa.Connection, policy: Policy, wanted: Filter, places: Coverage) -> Iterator[PlaceCoverage]:
    """What other runs noticed and the neighbours task has not settled since, then what only that task has found."""
    ends = sa.select(proposals.c.subject, proposals.c.target).filter_by(kind=TASK)
    settled = {(subject, target) for subject, target in connection.execute(ends.where(_is_settled()))}
    listed: set[tuple[str, str] | None] = set()
    for place in places.places(with_gaps_only=True):
        gaps = {gap: _statement(place.subject, gap) for gap in place.gaps}
        listed.update(gaps.values())
        yield place._replace(gaps=[gap for gap, statement in gaps.items() if statement not in settled])

    query = RECORDS.where(*_conditions(policy, wanted)).order_by(proposals.c.subject, proposals.c.target)
    found = (
        it.proposal for rows in connection.execute(query).partitions(5000) for it in from_rows(rows, outlines=False)
    )
    for (subject, label), own in groupby(found, lambda each: (each.subject.id, each.subject.label)):
        new = ((each.target, each.quotes) for each in own if each.target and (subject, each.target.id) not in listed)
        lacking = [
            Gap(Lack.STATEMENT if quotes else Lack.PROPOSED, Place(it.id, it.label), quotes[0].site if quotes else "")
            for it, quotes in new
        ]
        yield PlaceCoverage(subject, label, Counts(), lacking)


def _statement(subject: str, gap: Gap) -> tuple[str, str] | None:
    """The two ends of the statement that the gap says is missing."""
    return {Lack.STATEMENT: (subject, gap.place.id), Lack.STATEMENT_BACK: (gap.place.id, subject)}.get(gap.lack)


def _is_settled() -> sa.ColumnElement[bool]:
    return proposals.c.state.in_([State.WRITTEN, State.DONE, State.REJECTED, State.REVERTED])


def _conditions(policy: Policy, wanted: Filter) -> list[sa.ColumnElement[bool]]:
    return [_IS_MISSING, *replace(wanted, statuses=(), task=TASK).conditions(policy)]
