"""Counts of finished and unfinished borders, for the places that runs have read. Call `refresh` first."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import sqlalchemy as sa
from msgspec import msgpack

from bot.domain.digests import code_digest, digest
from bot.domain.notes import Gap, Lack
from bot.domain.outcomes import Excluded, Forbidden, Invalid, Protected
from bot.domain.places import Outline, Place
from bot.domain.proposals import MAP_NEEDS_REVIEW, READER, Found, Proposal, State
from bot.domain.tasks import COVERED_TASK, TaskName
from bot.store.borders import ROWS, Record, among, count_again, fetch
from bot.store.database import writing
from bot.store.packing import as_json, decoder
from bot.store.policy import DEMO, RULES, Policy, Status
from bot.store.schema import (
    COUNTS,
    batches,
    insert_new,
    memberships,
    outcomes,
    outlines,
    places,
    proposals,
    readings,
    regions,
    sightings,
)
from bot.store.search import MOST_WORDS, fold, has_entry

SQUARE = 2
"""Degrees: the side of a square in the world map's grid."""

AT_ONCE = 10_000
MOST_CELLS = 2000
FINE_GRID_UP_TO = 50_000
"""Up to this many places, the grid is fitted to them. More are added up in the world map's grid, which has an index."""

DONE, READY, WAITING, SILENT, SET_ASIDE, LEFT, BLOCKED = COUNTS

COUNTED_AS: dict[str, str] = {
    **dict.fromkeys((Status.WRITTEN, Status.DONE, Status.DIFFERS), DONE),
    **dict.fromkeys((Status.WRITE, Status.APPROVED, Status.WRITING), READY),
    **dict.fromkeys((Status.REVIEW, Status.DISPUTED), WAITING),
    Status.SILENT: SILENT,
}
"""A border whose proposal has any other status is set aside."""

OBSTACLES = (Protected.name, Excluded.name, Forbidden.name, Invalid.name)
"""The outcomes after which a proposal stays ready, though `apply` will pass it over again."""

_TASKS = [task for task in TaskName if task.kind is COVERED_TASK]
OF_BORDERS = proposals.c.kind == COVERED_TASK
_BY_WORK = (places.c.left.desc(), places.c.name, places.c.subject)
_OWN_BORDERS = sa.and_(
    places.c.subject == proposals.c.subject,
    places.c.wiki == proposals.c.wiki,
    OF_BORDERS,
    proposals.c.found != Found.NO_BORDER,
)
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
        counted, obstacle = _counted_as(policy), _obstacle(policy)
        query = self._borders(proposals.c.id, counted, proposals.c.denied, obstacle)
        behind = {
            LEFT: counted.in_([WAITING, SILENT, SET_ASIDE]) & ~proposals.c.denied,
            READY: (counted == READY) & (obstacle == ""),
            BLOCKED: (counted == READY) & (obstacle != ""),
        }
        if count:
            query = query.where(places.c[count] > 0, behind.get(count, counted == count))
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
        return self._select(*columns).join(proposals, _OWN_BORDERS)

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


def note_outlines(connection: sa.Connection, found: Mapping[str, Sequence[Proposal]]) -> None:
    """Of a place's outlines the plainest is kept: the others are drawn finely beside one small neighbour."""
    drawn = {id_: [each.subject.outline for each in made if each.subject.outline] for id_, made in found.items()}
    plainest = {id_: min(own, key=lambda outline: sum(map(len, outline))) for id_, own in drawn.items() if own}
    if plainest:
        connection.execute(outlines.delete().where(among(outlines.c.subject, plainest)))
        rows = [{"subject": id_, "body": msgpack.encode(outline)} for id_, outline in plainest.items()]
        connection.execute(insert_new(outlines), rows)


def outlines_of(connection: sa.Connection, subjects: Collection[str]) -> dict[str, Outline]:
    rows = connection.execute(sa.select(outlines).where(among(outlines.c.subject, subjects)))
    return {subject: msgpack.decode(body, type=Outline) for subject, body in rows}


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
    stale = sa.select(*places.c[("subject", "label", "gaps", "name", *COUNTS)]).limit(AT_ONCE)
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
        old = connection.execute(stale.with_for_update(skip_locked=True)).all()
        these = places.c.subject.in_([row.subject for row in old])
        columns = places.c.subject, proposals.c.id, _counted_as(policy), proposals.c.denied, _obstacle(policy)
        query = sa.select(*columns).join_from(places, proposals, _OWN_BORDERS).where(these)
        borders, denied = Counter[tuple[str, str]](), []
        for subject, id_, counted, is_denied, obstacle in connection.execute(query):
            borders[subject, counted] += 1
            borders[subject, BLOCKED] += counted == READY and bool(obstacle)
            borders[subject, LEFT] += counted not in (DONE, READY) and not is_denied
            denied += [id_] * (is_denied and counted != DONE)
        ended, changed = _ended(connection, denied), []
        for subject, label, gaps, *before in old:
            read = [gap for gap in _decode_gaps(gaps) if gap.lack is not Lack.END] if gaps else []
            new_gaps = as_json(read + ended[subject]) if read or ended[subject] else None
            new = [new_gaps, fold(label)[:255], *(borders[subject, name] for name in COUNTS)]
            if new != [gaps, *before]:
                changed.append(dict(zip(("gaps", "name", *COUNTS), new, strict=True), of=subject))
        if changed:
            connection.execute(places.update().where(places.c.subject == sa.bindparam("of")), changed)
        connection.execute(places.update().where(these).values(counted_for=key))
        return len(old) == AT_ONCE


def _counted_as(policy: Policy) -> sa.ColumnElement[str]:
    """The count that a border is in. The numbers and the lists behind them both ask this."""
    by_status = sa.case({str(k): v for k, v in COUNTED_AS.items()}, value=policy.status_column(), else_=SET_ASIDE)
    return sa.case((proposals.c.found == Found.DIRECTION, DONE), else_=by_status)


def _obstacle(policy: Policy) -> sa.ColumnElement[str]:
    """Why `apply` would not write it even if it were ready: by its wiki, or by the last attempt. Else empty."""
    said = sa.case((outcomes.c.name.in_(OBSTACLES), outcomes.c.name + ": " + outcomes.c.detail), else_="")
    attempts = sa.select(said).join_from(outcomes, batches).where(outcomes.c.proposal_id == proposals.c.id)
    last = attempts.order_by(batches.c.started.desc()).limit(1).scalar_subquery()
    return sa.case((proposals.c.wiki != policy.wiki, "another wiki"), else_=sa.func.coalesce(last, ""))


def _ended(connection: sa.Connection, denied: Collection[int]) -> defaultdict[str, list[Gap]]:
    """For each place, the neighbours that a reviewer says it has no more."""
    gaps = defaultdict(list)
    for record in fetch(connection, ROWS.where(among(proposals.c.id, denied))) if denied else ():
        if target := record.proposal.target:
            gaps[record.proposal.subject.id].append(Gap(Lack.END, Place(target.id, target.label)))
    return gaps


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
