"""Which count of the coverage a border is in, and keeping each place's counts up to date."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import sqlalchemy as sa
from msgspec import msgpack

from bot.domain.coverage_gaps import Gap, Lack
from bot.domain.edit_outcomes import Excluded, Forbidden, Invalid, Protected
from bot.domain.places import Place
from bot.domain.proposals import READER, Found, Proposal
from bot.domain.tasks import COVERED_TASK
from bot.store.borders import ROWS, among, count_again, fetch
from bot.store.database import insert_rows, writing
from bot.store.schema import COUNTS, batches, memberships, outcomes, outlines, places, proposals, regions
from bot.store.search import fold
from bot.store.serialization import as_json, decoder
from bot.store.write_policy import DEMO, Policy, Status
from bot.util.fingerprints import code_fingerprint, fingerprint

SQUARE = 2
"""Degrees: the side of a square in the world map's grid."""

AT_ONCE = 10_000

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
OF_BORDERS = proposals.c.kind == COVERED_TASK
OWN_BORDERS = sa.and_(
    places.c.subject == proposals.c.subject,
    places.c.wiki == proposals.c.wiki,
    OF_BORDERS,
    proposals.c.found != Found.NO_BORDER,
)
decode_gaps = decoder(list[Gap])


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
        insert_rows(connection, table, values, only_new=True)


def note_outlines(connection: sa.Connection, found: Mapping[str, Sequence[Proposal]]) -> None:
    """Of a place's outlines the plainest is kept: the others are drawn finely beside one small neighbour."""
    drawn = {id_: [each.subject.outline for each in made if each.subject.outline] for id_, made in found.items()}
    plainest = {id_: min(own, key=lambda outline: sum(map(len, outline))) for id_, own in drawn.items() if own}
    if plainest:
        connection.execute(outlines.delete().where(among(outlines.c.subject, plainest)))
        rows = [{"subject": id_, "body": msgpack.encode(outline)} for id_, outline in plainest.items()]
        insert_rows(connection, outlines, rows, only_new=True)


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
    return fingerprint(policy, READER, code_fingerprint("store"))


def _stale(key: str) -> list[sa.ColumnElement[bool]]:
    """Two ranges of the index, where `!=` would read all of it."""
    return [places.c.counted_for < key, places.c.counted_for > key]


def _recount(engine: sa.Engine, policy: Policy, key: str, stale: sa.Select[*tuple[Any, ...]]) -> bool:
    """False once nothing is left to do. A place that another job is changing stays stale."""
    with writing(engine) as connection:
        old = connection.execute(stale.with_for_update(skip_locked=True)).all()
        these = places.c.subject.in_([row.subject for row in old])
        columns = places.c.subject, proposals.c.id, count_column(policy), proposals.c.denied, obstacle_column(policy)
        query = sa.select(*columns).join_from(places, proposals, OWN_BORDERS).where(these)
        borders, denied = Counter[tuple[str, str]](), []
        for subject, id_, counted, is_denied, obstacle in connection.execute(query):
            borders[subject, counted] += 1
            borders[subject, BLOCKED] += counted == READY and bool(obstacle)
            borders[subject, LEFT] += counted not in (DONE, READY) and not is_denied
            denied += [id_] * (is_denied and counted != DONE)
        ended, changed = _ended(connection, denied), []
        for subject, label, gaps, *before in old:
            read = [gap for gap in decode_gaps(gaps) if gap.lack is not Lack.END] if gaps else []
            new_gaps = as_json(read + ended[subject]) if read or ended[subject] else None
            new = [new_gaps, fold(label)[:255], *(borders[subject, name] for name in COUNTS)]
            if new != [gaps, *before]:
                changed.append(dict(zip(("gaps", "name", *COUNTS), new, strict=True), of=subject))
        if changed:
            connection.execute(places.update().where(places.c.subject == sa.bindparam("of")), changed)
        connection.execute(places.update().where(these).values(counted_for=key))
        return len(old) == AT_ONCE


def count_column(policy: Policy) -> sa.ColumnElement[str]:
    """The count that a border is in. The numbers and the lists behind them both ask this."""
    by_status = sa.case({str(k): v for k, v in COUNTED_AS.items()}, value=policy.status_column(), else_=SET_ASIDE)
    return sa.case((proposals.c.found == Found.DIRECTION, DONE), else_=by_status)


def obstacle_column(policy: Policy) -> sa.ColumnElement[str]:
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
