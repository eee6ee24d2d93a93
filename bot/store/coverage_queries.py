"""Looking up the coverage: places, their borders, and what Wikidata lacks. Call `coverage_counting.refresh` first."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

import sqlalchemy as sa
from msgspec import msgpack

from bot.domain.coverage_gaps import Gap, Lack
from bot.domain.places import Outline, Place
from bot.domain.proposals import MAP_NEEDS_REVIEW, Found, State, TaskName
from bot.domain.tasks import COVERED_TASK
from bot.store.borders import RECORDS, ROWS, Record, among, fetch, from_rows
from bot.store.coverage_counting import (
    BLOCKED,
    LEFT,
    OWN_BORDERS,
    READY,
    SET_ASIDE,
    SILENT,
    SQUARE,
    WAITING,
    count_column,
    decode_gaps,
    obstacle_column,
)
from bot.store.queue import Filter
from bot.store.schema import COUNTS, memberships, outlines, places, proposals, readings, regions, sightings
from bot.store.search import MOST_WORDS, fold, has_entry
from bot.store.write_policy import RULES, Policy

MOST_CELLS = 2000
FINE_GRID_UP_TO = 50_000
"""Up to this many places, the grid is fitted to them. More are added up in the world map's grid, which has an index."""

_TASKS = [task for task in TaskName if task.kind is COVERED_TASK]
_BY_WORK = (places.c.left.desc(), places.c.name, places.c.subject)
_IS_MISSING = proposals.c.state.in_([State.OPEN, State.APPROVED, State.DISPUTED]) & (
    proposals.c.found == Found.PROPOSAL
)


class Counts(NamedTuple):
    done: int = 0
    """The statement has a direction."""
    ready: int = 0
    """Would be written."""
    waiting: int = 0
    silent: int = 0
    """No article gives a direction."""
    set_aside: int = 0
    """Rejected, taken back, out of date, or not readable."""
    left: int = 0
    """Those of the last three that still need a person: all but what is no border of today."""
    blocked: int = 0
    """Those of the ready ones that `apply` does not write."""

    @classmethod
    def sum(cls, counts: Iterable[Sequence[int]]) -> "Counts":
        return cls(*map(sum, zip(*counts, strict=True)))

    @property
    def total(self) -> int:
        return self.done + self.ready + self.waiting + self.silent + self.set_aside

    @property
    def share_done(self) -> float:
        """Of today's borders. With none, nothing is left to do."""
        return self.done / whole if (whole := self.done + self.ready + self.left) else 1.0


class PlaceCoverage(NamedTuple):
    subject: str
    label: str
    counts: Counts
    gaps: Sequence[Gap]


class MapSquare(NamedTuple):
    """The places in one square of a map."""

    longitude: float
    latitude: float
    places: int
    counts: Counts
    subject: str = ""
    label: str = ""
    """With `subject`, given where each cell of the map is one place."""
    side: float = 0
    """In degrees, where it is not."""


class CountedBorder(NamedTuple):
    record: Record
    counted: str
    """The one of the first five counts that it is in."""
    is_denied: bool
    obstacle: str
    """Why `apply` does not write it, though it is ready."""


class Coverage:
    """The coverage of all places, or those in some regions (by id or label), among some items, or read by one run."""

    def __init__(
        self,
        connection: sa.Connection,
        within: Collection[str] = (),
        items: Collection[str] | None = None,
        run: int | None = None,
        *,
        search: str = "",
        unfinished: bool = False,
        box: tuple[float, float, float, float] | None = None,
    ) -> None:
        """`box` is the west, south, east and north edge of a part of the map."""
        self._connection = connection
        self._conditions = [*_conditions(items, run), *_narrowed(search, box), *[places.c.left > 0] * unfinished]
        self._members = _members(connection, within) if within else None
        self._subject = (places if self._members is None else self._members).c.subject

    def size(self) -> int:
        return self._size

    def totals(self) -> Counts:
        return Counts.sum(cell.counts for cell in self._squares)

    def number_of(self, count: str) -> int:
        """Of the borders that `borders` gives for this count."""
        return int(self._connection.scalar(self._select(sa.func.sum(_listed(count)))) or 0)

    def cells(self) -> list[MapSquare]:
        """At most `MOST_CELLS`. Places without a location are left out."""
        cells, side = [cell for cell in self._squares if cell.longitude is not None], self._side
        while len(cells) > MOST_CELLS:
            side *= 2
            cells = _merged(cells, side)
        return cells if self._size <= MOST_CELLS else [cell._replace(side=side) for cell in cells]

    def page(self, start: int = 0, size: int = 50) -> list[PlaceCoverage]:
        """Those with most left first, and then by name."""
        return list(self._places(self._listing().order_by(None).order_by(*_BY_WORK).offset(start).limit(size)))

    def unfinished_after(self, subject: str | None, left: int | None) -> str | None:
        """The first place of `page` that has something left; or the next after this one, as it stood with so many left.

        Deciding only moves a place down the list, so none is missed.
        """
        query = self._select(places.c.subject).where(places.c.left > 0, places.c.subject != (subject or ""))
        name = self._connection.scalar(sa.select(places.c.name).filter_by(subject=subject))
        if name is not None and left is not None:
            later = (places.c.name > name) | ((places.c.name == name) & (places.c.subject > subject))
            query = query.where((places.c.left < left) | ((places.c.left == left) & later))
        return next(iter(self._connection.scalars(query.order_by(*_BY_WORK).limit(1)).all()), None)

    def borders(self, policy: Policy, count: str = "", start: int = 0, size: int | None = None) -> list[CountedBorder]:
        """The borders behind one of the counts, or all. Here `ready` leaves out those that are blocked."""
        counted, obstacle = count_column(policy), obstacle_column(policy)
        query = self._borders(proposals.c.id, counted, proposals.c.denied, obstacle)
        behind = {
            LEFT: counted.in_([WAITING, SILENT, SET_ASIDE]) & ~proposals.c.denied,
            READY: (counted == READY) & (obstacle == ""),
            BLOCKED: (counted == READY) & (obstacle != ""),
        }
        if count:
            some = self._select(places.c.subject).where(_listed(count) > 0)
            first = self._connection.scalars(some.order_by(*_BY_WORK).limit(size and start + size)).all()
            query = query.where(among(places.c.subject, first), behind.get(count, counted == count))
        rows = self._connection.execute(query.order_by(*_BY_WORK, proposals.c.id).offset(start).limit(size)).all()
        wanted = ROWS.where(among(proposals.c.id, [row[0] for row in rows]))
        records = {record.id: record for record in fetch(self._connection, wanted)}
        return [
            CountedBorder(records[id_], column, denied, (policy.foreign(records[id_].wiki) or why) * (column == READY))
            for id_, column, denied, why in rows
        ]

    def clear(self, policy: Policy, size: int) -> list[tuple[int, int]]:
        """The id and version of each proposal from the map that waits only because every such proposal does.

        The two sides of a pair stand together.
        """
        is_clear = (proposals.c.state == State.OPEN) & (proposals.c.doubts == f"|{MAP_NEEDS_REVIEW.kind}|")
        if not self._connection.scalar(sa.select(sa.exists().where(is_clear))):  # by an index, without the places
            return []
        query = self._borders(proposals.c.id, proposals.c.version).where(places.c.waiting > 0)
        query = query.where(is_clear, proposals.c.found == Found.PROPOSAL, ~policy.held_back(RULES[1:]))
        if size > 1:
            ends = proposals.c.subject, proposals.c.target
            first, second = (sa.case((ends[0] < ends[1], one), else_=other) for one, other in (ends, ends[::-1]))
            query = query.order_by(first, second, proposals.c.id)
        return [(id_, version) for id_, version in self._connection.execute(query.limit(size))]

    def _borders(self, *columns: sa.ColumnElement[Any]) -> sa.Select[*tuple[Any, ...]]:
        return self._select(*columns).join(proposals, OWN_BORDERS)

    def places(self, *, with_gaps_only: bool = False) -> Iterator[PlaceCoverage]:
        listing = self._listing()
        return self._places(listing.where(places.c.gaps.is_not(None)) if with_gaps_only else listing)

    def _listing(self) -> sa.Select[*tuple[Any, ...]]:
        return self._select(*places.c[("subject", "label", "gaps", *COUNTS)]).order_by(self._subject)

    def _places(self, query: sa.Select[*tuple[Any, ...]]) -> Iterator[PlaceCoverage]:
        for rows in self._connection.execute(query).partitions(5000):
            for subject, label, gaps, *counts in rows:
                yield PlaceCoverage(subject, label, Counts(*counts), decode_gaps(gaps) if gaps else ())

    def _select(self, *columns: sa.ColumnElement[Any]) -> sa.Select[*tuple[Any, ...]]:
        rows = places if self._members is None else self._members.join(places, self._subject == places.c.subject)
        return sa.select(*columns).select_from(rows).where(*self._conditions)

    @cached_property
    def _size(self) -> int:
        alone = self._members is not None and not self._conditions
        query = sa.select(sa.func.count(self._subject)) if alone else self._select(sa.func.count())
        return int(self._connection.execute(query).scalar_one())

    @cached_property
    def _side(self) -> float:
        """Of a square, in degrees. The bulk of the places, judged by one in a hundred, is to fill the grid."""
        if not MOST_CELLS < self._size <= FINE_GRID_UP_TO:
            return SQUARE
        sample = self._select(places.c.longitude, places.c.latitude).where(places.c.square.is_not(None))
        points = self._connection.execute(sample.where(self._subject.endswith("77"))).all()
        spans = [axis[-len(axis) // 20] - axis[len(axis) // 20] for axis in map(sorted, zip(*points, strict=True))]
        return max([*spans, 0.01]) / math.sqrt(MOST_CELLS) * 1.25

    @cached_property
    def _squares(self) -> list[MapSquare]:
        """The squares of the map, and one more for the places that have no location."""
        x, y = places.c.longitude, places.c.latitude
        if self._size <= MOST_CELLS:
            rows = self._connection.execute(self._select(x, y, *places.c[("subject", "label", *COUNTS)]))
            return [
                MapSquare(lon, lat, 1, Counts(*counts), subject, label) for lon, lat, subject, label, *counts in rows
            ]
        fine = (sa.func.round(x / self._side), sa.func.round(y / self._side))
        sums = (sa.func.sum(places.c[name]) for name in COUNTS)
        query = self._select(sa.func.avg(x), sa.func.avg(y), sa.func.count(), *sums)
        rows = self._connection.execute(query.group_by(*(fine if self._size <= FINE_GRID_UP_TO else [places.c.square])))
        return [MapSquare(lon, lat, number, Counts(*map(int, counts))) for lon, lat, number, *counts in rows]


def region_ids(connection: sa.Connection, names: Collection[str]) -> set[str]:
    """A label may be that of several regions, one within the other."""
    named = regions.c.name.in_(map(fold, names)) | regions.c.id.in_(name.strip().upper() for name in names)
    return set(connection.scalars(sa.select(regions.c.id).where(named)))


def is_region(engine: sa.Engine, name: str) -> bool:
    """Whether a place or a proposal is known to lie in a region with this id or label."""
    proposed = sa.select(proposals.c.id).where(has_entry(proposals.c.regions, fold(name))).limit(1)
    with engine.connect() as connection:
        return bool(region_ids(connection, [name]) or connection.scalar(proposed))


def outlines_of(connection: sa.Connection, subjects: Collection[str]) -> dict[str, Outline]:
    rows = connection.execute(sa.select(outlines).where(among(outlines.c.subject, subjects)))
    return {subject: msgpack.decode(body, type=Outline) for subject, body in rows}


def count_missing(connection: sa.Connection, policy: Policy, wanted: Filter) -> int:
    query = sa.select(sa.func.count()).select_from(proposals).where(*_missing(policy, wanted))
    return connection.execute(query).scalar_one()


def all_gaps(connection: sa.Connection, policy: Policy, wanted: Filter, places: Coverage) -> Iterator[PlaceCoverage]:
    """What other runs noticed and the neighbours task has not settled since, then what only that task has found."""
    ends = sa.select(proposals.c.subject, proposals.c.target).filter_by(kind=TaskName.NEIGHBOURS)
    settled = {(subject, target) for subject, target in connection.execute(ends.where(_is_settled()))}
    listed: set[tuple[str, str] | None] = set()
    for place in places.places(with_gaps_only=True):
        gaps = {gap: _statement(place.subject, gap) for gap in place.gaps}
        listed.update(gaps.values())
        yield place._replace(gaps=[gap for gap, statement in gaps.items() if statement not in settled])

    query = RECORDS.where(*_missing(policy, wanted)).order_by(proposals.c.subject, proposals.c.target)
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


def _listed(count: str) -> sa.ColumnElement[int]:
    return places.c.ready - places.c.blocked if count == READY else places.c[count]


def _members(connection: sa.Connection, within: Collection[str]) -> sa.Subquery:
    ids = region_ids(connection, within)
    members = sa.select(memberships.c.subject).where(memberships.c.region.in_(ids))
    return (members.distinct() if len(ids) > 1 else members).subquery()


def _conditions(items: Collection[str] | None, run: int | None) -> Iterator[sa.ColumnElement[bool]]:
    if items is not None:
        yield among(places.c.subject, items)
    if run is not None:
        last_read = sa.select(readings.c.subject).filter_by(run_id=run).where(readings.c.task.in_(_TASKS))
        proposed = sa.select(proposals.c.subject).join(sightings).where(sightings.c.run_id == run)
        yield places.c.subject.in_(last_read) | places.c.subject.in_(proposed)


def _narrowed(search: str, box: Sequence[float] | None) -> Iterator[sa.ColumnElement[bool]]:
    if words := fold(search).split()[:MOST_WORDS]:
        named = sa.and_(*(sa.func.instr(places.c.name, word) > 0 for word in words))
        yield named | (places.c.subject == search.strip().upper())
    if box:
        yield places.c.longitude.between(box[0], box[2]) & places.c.latitude.between(box[1], box[3])


def _merged(cells: Iterable[MapSquare], side: float) -> list[MapSquare]:
    squares = defaultdict(list)
    for cell in cells:
        squares[cell.longitude // side, cell.latitude // side].append(cell)
    return [
        MapSquare((x + 0.5) * side, (y + 0.5) * side, sum(c.places for c in group), Counts.sum(c.counts for c in group))
        for (x, y), group in squares.items()
    ]


def _statement(subject: str, gap: Gap) -> tuple[str, str] | None:
    """The two ends of the statement that the gap says is missing."""
    return {Lack.STATEMENT: (subject, gap.place.id), Lack.STATEMENT_BACK: (gap.place.id, subject)}.get(gap.lack)


def _is_settled() -> sa.ColumnElement[bool]:
    return proposals.c.state.in_([State.WRITTEN, State.DONE, State.REJECTED, State.REVERTED])


def _missing(policy: Policy, wanted: Filter) -> list[sa.ColumnElement[bool]]:
    return [_IS_MISSING, *replace(wanted, statuses=(), task=TaskName.NEIGHBOURS).conditions(policy)]
