"""Counts of finished and unfinished borders, for the places that runs have read. Call `refresh` first."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import sqlalchemy as sa

from bot.domain.digests import code_digest, digest
from bot.domain.notes import Gap
from bot.domain.proposals import READER, Found, Proposal
from bot.domain.tasks import COVERED_TASK, TaskName
from bot.store.borders import among, count_again
from bot.store.database import writing
from bot.store.packing import as_json, decoder
from bot.store.policy import DEMO, Policy, Status
from bot.store.schema import COUNTS, insert_new, memberships, places, proposals, readings, regions, sightings
from bot.store.search import fold, has_entry

SQUARE = 2
"""Degrees: the side of a square in the world map's grid."""

AT_ONCE = 10_000
MOST_CELLS = 2000
FINE_GRID_UP_TO = 50_000
"""Up to this many places, the grid is fitted to them. More are added up in the world map's grid, which has an index."""

DONE, READY, WAITING, SILENT, SET_ASIDE = COUNTS

COUNTED_AS: dict[str, str] = {
    **dict.fromkeys((Status.WRITTEN, Status.DONE, Status.DIFFERS), DONE),
    **dict.fromkeys((Status.WRITE, Status.APPROVED, Status.WRITING), READY),
    **dict.fromkeys((Status.REVIEW, Status.DISPUTED), WAITING),
    Status.SILENT: SILENT,
}
"""A border whose proposal has any other status is set aside."""


_TASKS = [task for task in TaskName if task.kind is COVERED_TASK]
_decode_gaps = decoder(list[Gap])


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

    @classmethod
    def sum(cls, counts: Iterable[Sequence[int]]) -> "Counts":
        return cls(*map(sum, zip(*counts, strict=True)))

    @property
    def total(self) -> int:
        return sum(self)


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


class Coverage:
    """The coverage of all places, or those in some regions (by id or label), among some items, or read by one run."""

    def __init__(
        self,
        connection: sa.Connection,
        within: Collection[str] = (),
        items: Collection[str] | None = None,
        run: int | None = None,
    ) -> None:
        self._connection = connection
        self._conditions = [*_conditions(items, run)]
        self._members = _members(connection, within) if within else None
        self._subject = (places if self._members is None else self._members).c.subject

    def size(self) -> int:
        return self._size

    def totals(self) -> Counts:
        return Counts.sum(cell.counts for cell in self._squares)

    def cells(self) -> list[MapSquare]:
        """At most `MOST_CELLS`. Places without a location are left out."""
        cells, side = [cell for cell in self._squares if cell.longitude is not None], self._side
        while len(cells) > MOST_CELLS:
            side *= 2
            cells = _merged(cells, side)
        return cells

    def page(self, after: str = "", size: int = 50) -> list[PlaceCoverage]:
        """The next places, in the alphabetical order of their ids."""
        return list(self._places(self._listing().where(self._subject > after).limit(size)))

    def places(self, *, with_gaps_only: bool = False) -> Iterator[PlaceCoverage]:
        listing = self._listing()
        return self._places(listing.where(places.c.gaps.is_not(None)) if with_gaps_only else listing)

    def _listing(self) -> sa.Select[*tuple[Any, ...]]:
        return self._select(*places.c[("subject", "label", "gaps", *COUNTS)]).order_by(self._subject)

    def _places(self, query: sa.Select[*tuple[Any, ...]]) -> Iterator[PlaceCoverage]:
        for rows in self._connection.execute(query).partitions(5000):
            for subject, label, gaps, *counts in rows:
                yield PlaceCoverage(subject, label, Counts(*counts), _decode_gaps(gaps) if gaps else ())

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


def note_places(
    connection: sa.Connection, wiki: str, found: Mapping[str, Sequence[Proposal]], *, replace: bool
) -> None:
    """Take in the places of new readings. Without `replace`, one that is known on this wiki keeps its gaps and regions.

    The demo, whose items are real ones, never displaces a real reading.
    """
    known = connection.execute(sa.select(places.c.subject, places.c.wiki).where(places.c.subject.in_(found)))
    staying = {subject for subject, its in known if wiki == DEMO != its or (its == wiki and not replace)}
    count_again(connection, *staying)
    new = {subject: made for subject, made in found.items() if subject not in staying}
    forget(connection, new)
    units = {subject: made[0].regions if made else () for subject, made in new.items()}
    named = {(unit.id, fold(unit.label)[:255]) for above in units.values() for unit in above}
    tables: dict[sa.Table, list[dict[str, Any]]] = {
        places: [_row(subject, made) | {"wiki": wiki} for subject, made in new.items()],
        regions: [{"id": id_, "name": name} for id_, name in sorted(named)],
        memberships: [{"region": unit.id, "subject": subject} for subject, above in units.items() for unit in above],
    }
    for table, values in tables.items():
        if values:
            connection.execute(insert_new(table), values)


def forget(connection: sa.Connection, subjects: Collection[str], wiki: str | None = None) -> None:
    """With a wiki, only those that were last read there."""
    if wiki is not None:
        subjects = connection.scalars(
            sa.select(places.c.subject).filter_by(wiki=wiki).where(among(places.c.subject, subjects))
        ).all()
    for table in (places, memberships):
        connection.execute(table.delete().where(among(table.c.subject, subjects)))


def refresh(engine: sa.Engine, policy: Policy, subjects: Collection[str] | None = None) -> None:
    """Count again wherever a proposal, a reading or the policy has changed since the last count."""
    key = _key(policy)
    stale = sa.select(*places.c[("subject", *COUNTS)]).limit(AT_ONCE)
    for condition in (
        _stale(key) if subjects is None else [places.c.subject.in_(subjects) & (places.c.counted_for != key)]
    ):
        with engine.connect() as connection:  # so that looking takes no lock
            if not connection.execute(stale.where(condition).limit(1)).first():
                continue
        while _recount(engine, policy, key, stale.where(condition)):
            pass


def count_stale(engine: sa.Engine, policy: Policy, up_to: int) -> int:
    """How many places `refresh` would count again."""
    some = (sa.select(places.c.subject).where(condition).limit(up_to) for condition in _stale(_key(policy)))
    with engine.connect() as connection:
        return min(sum(len(connection.execute(query).all()) for query in some), up_to)


def _key(policy: Policy) -> str:
    return digest(policy, READER, code_digest("store"))


def _stale(key: str) -> list[sa.ColumnElement[bool]]:
    """Two ranges of the index, where `!=` would read all of it."""
    return [places.c.counted_for < key, places.c.counted_for > key]


def _recount(engine: sa.Engine, policy: Policy, key: str, stale: sa.Select[*tuple[Any, ...]]) -> bool:
    """False once nothing is left to do. A place that another job is changing stays stale."""
    with writing(engine) as connection:
        old = {subject: counts for subject, *counts in connection.execute(stale.with_for_update(skip_locked=True))}
        own = (places.c.subject == proposals.c.subject) & (places.c.wiki == proposals.c.wiki)
        query = sa.select(places.c.subject, proposals.c.found, policy.status_column()).join_from(places, proposals, own)
        query = query.where(places.c.subject.in_(old), proposals.c.kind == COVERED_TASK)
        borders = Counter(
            (subject, DONE if found == Found.DIRECTION else COUNTED_AS.get(status, SET_ASIDE))
            for subject, found, status in connection.execute(query.where(proposals.c.found != Found.NO_BORDER))
        )
        new = {subject: [borders[subject, name] for name in COUNTS] for subject in old}
        changed = [dict(zip(COUNTS, counts, strict=True), of=id_) for id_, counts in new.items() if counts != old[id_]]
        if changed:
            connection.execute(places.update().where(places.c.subject == sa.bindparam("of")), changed)
        connection.execute(places.update().where(places.c.subject.in_(old)).values(counted_for=key))
        return len(old) == AT_ONCE


def _row(subject: str, made: Sequence[Proposal]) -> dict[str, Any]:
    longitude, latitude = next((each.subject.point for each in made if each.subject.point), (None, None))
    located = longitude is not None and latitude is not None
    gaps = [gap for each in made for gap in each.gaps]
    return {
        "subject": subject,
        "label": made[0].subject.label[:255] if made else subject,
        "longitude": longitude,
        "latitude": latitude,
        "square": _square(longitude or 0, latitude or 0) if located else None,
        "gaps": as_json(gaps) if gaps else None,
    }


def _square(longitude: float, latitude: float) -> int:
    return int((longitude + 180) // SQUARE * 1000 + (latitude + 90) // SQUARE)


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


def _merged(cells: Iterable[MapSquare], side: float) -> list[MapSquare]:
    squares = defaultdict(list)
    for cell in cells:
        squares[cell.longitude // side, cell.latitude // side].append(cell)
    return [
        MapSquare((x + 0.5) * side, (y + 0.5) * side, sum(c.places for c in group), Counts.sum(c.counts for c in group))
        for (x, y), group in squares.items()
    ]
