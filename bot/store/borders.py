"""The row of a border: reading it, and the one way to change it."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime
from functools import cache
from typing import Any, NamedTuple

import msgspec
import sqlalchemy as sa
from msgspec.structs import replace

from bot.domain.compass import Direction
from bot.domain.decisions import ReviewerDecision, Standing, Word, standing
from bot.domain.proposals import Found, Proposal, State, TaskName
from bot.store.database import insert_rows
from bot.store.schema import decisions, findings, history, kept, now, places, proposals, vetoes
from bot.store.search import searchable
from bot.store.serialization import directions_in, pack, unpack

LARGEST_ID = 2**31 - 1

Ends = tuple[str, str]
"""The ids of a statement's subject and target."""
Numbered = list[tuple[int, Proposal]]
"""The findings on one border, the one that counts first, each with its position among those of the place."""


class Facts(NamedTuple):
    """What the write policy knows of a proposal: either values, or the columns that hold them."""

    task: Any
    confidence: Any
    doubts: Any
    hold: Any
    gainsaid: Any
    reader: Any
    models: Any
    stood_days: Any
    points: Any
    off_opposite: Any
    off_map: Any
    mirror_vetoed: Any
    denial: Any
    """For a new statement, the id of the latest "no border today" on another task's card for the two places; or 0."""

    @property
    def of_other_cards(self) -> tuple[Any, Any]:
        """The facts that are no columns of its row, and so can change without a new version."""
        return self.mirror_vetoed, self.denial


def _denial() -> sa.ColumnElement[int]:
    """One that is disputed, or came after the edit, counts too."""
    later = decisions.alias()
    is_taken_back = sa.exists().where(later.c.concerns == decisions.c.id, later.c.word == Word.TAKE_BACK)
    same_side = (vetoes.c.subject == proposals.c.subject) & (vetoes.c.target == proposals.c.target)
    latest = (
        sa.select(sa.func.coalesce(sa.func.max(decisions.c.id), 0))
        .join_from(vetoes, decisions, decisions.c.proposal_id == vetoes.c.proposal_id)
        .where(same_side | _OTHER_SIDE, vetoes.c.kind != proposals.c.kind, vetoes.c.wiki == proposals.c.wiki)
        .where(decisions.c.word == Word.NO_BORDER, ~is_taken_back)
    )
    is_paired = sa.or_(*(proposals.c.task == task for task in TaskName if task.about.is_paired))
    return sa.case((is_paired, latest.correlate(proposals).scalar_subquery()), else_=0)


_OWN_FACTS = Facts._fields[:-2]
_OTHER_SIDE = (vetoes.c.subject == proposals.c.target) & (vetoes.c.target == proposals.c.subject)
_MIRROR_VETOED = sa.exists().where(_OTHER_SIDE, vetoes.c.kind == proposals.c.kind, vetoes.c.wiki == proposals.c.wiki)
FACTS = Facts._make((*proposals.c[_OWN_FACTS], _MIRROR_VETOED.correlate(proposals), _denial()))

_OWN_FINDING = (
    (findings.c.proposal_id == proposals.c.id) & (findings.c.task == proposals.c.task) & (findings.c.nth == 0)
)

ROWS = sa.select(
    *proposals.c["id", "wiki", "state", "reviewer", "correction", "version", "updated", "objector"],
    *proposals.c["decided", "outcome", "followed"],
    sa.func.coalesce(kept.c.body, findings.c.body),
    *FACTS,
).select_from(proposals.outerjoin(kept).outerjoin(findings, _OWN_FINDING))

RECORDS = ROWS.where(proposals.c.state != State.UNPROPOSED)
"""The rows that have a card. Narrow this query and pass it to `fetch`."""

# Built once: that takes longer than to run them.
_IDS = sa.bindparam("ids", expanding=True, literal_execute=True, type_=sa.Integer)
_ROWS_WITH_IDS = ROWS.where(proposals.c.id.in_(_IDS)).order_by(proposals.c.id)
_DECISIONS = (
    sa.select(*decisions.c["proposal_id", *ReviewerDecision._fields])
    .where(decisions.c.proposal_id.in_(_IDS))
    .order_by(decisions.c.id)
)
_LATEST = sa.select(findings.c.proposal_id, findings.c.body).where(
    findings.c.proposal_id.in_(_IDS), findings.c.nth == 0
)
_UPDATE = proposals.update().where(proposals.c.id == sa.bindparam("of"))
_DROP_KEPT = kept.delete().where(kept.c.proposal_id.in_(_IDS))
_COUNT_AGAIN = places.update().where(places.c.subject == sa.bindparam("of")).values(counted_for="")
_APPEND = decisions.insert()
_IN_ORDER = {member: number for order in (Found, TaskName) for number, member in enumerate(order)}


class Record(msgspec.Struct, frozen=True):
    id: int
    wiki: str
    proposal: Proposal
    state: State
    reviewer: str | None
    correction: tuple[Direction, ...]
    version: int
    updated: datetime
    objector: str | None
    decided: datetime | None
    outcome: State | None
    followed: int | None
    facts: Facts
    decisions: tuple[ReviewerDecision, ...] = ()
    """All that anyone has said of it, oldest first."""

    @property
    def directions(self) -> tuple[Direction, ...]:
        """What would be written."""
        return self.correction or self.proposal.directions

    @property
    def claim(self) -> str:
        """What would be written, in words."""
        return self.proposal.claim(self.directions)

    @property
    def offered(self) -> "Record":
        """As a reviewer sees and decides it: a silent border has the map's suggestion."""
        return replace(self, proposal=self.proposal.suggested()) if self.state is State.SILENT else self

    @property
    def is_reviewed(self) -> bool:
        """Whether the person who decided it has seen it."""
        return bool(self.reviewer) and not ((approval := self.standing.approval) and approval.by_sample)

    @property
    def standing(self) -> Standing:
        latest = None if self.state in (State.WITHDRAWN, State.UNPROPOSED) else self.proposal
        return standing(self.proposal, latest, self.decisions, self.outcome, self.followed)


class Change(NamedTuple):
    """What has happened to a record from `lock`."""

    old: Record
    note: str = ""
    said: Iterable[ReviewerDecision] = ()
    sets: Mapping[str, Any] = {}
    """Any of `outcome`, `followed` and `hold`."""


def ends_of(proposal: Proposal) -> Ends:
    return proposal.subject.id, proposal.target.id if proposal.target else ""


def fetch(
    connection: sa.Connection, query: sa.Select[Any], *, outlines: bool = True, **parameters: object
) -> list[Record]:
    """For `outlines`, see `unpack`."""
    records = from_rows(connection.execute(query, parameters).all(), outlines=outlines)
    said = defaultdict(list)
    if decided := [record.id for record in records if record.decided]:
        for id_, reviewer, word, directions, *rest in connection.execute(_DECISIONS, {"ids": decided}):
            said[id_].append(ReviewerDecision(reviewer, Word(word), directions_in(directions), *rest))
    return [replace(record, decisions=tuple(said[record.id])) if record.decided else record for record in records]


def from_rows(rows: Iterable[Sequence[Any]], *, outlines: bool = True) -> list[Record]:
    """Rows of `RECORDS`, as records without their decisions."""
    records = []
    for id_, wiki, state, reviewer, correction, version, updated, objector, decided, *rest in rows:
        outcome, followed, body, *facts = rest
        shown = unpack(body, outlines=outlines), State(state), reviewer, directions_in(correction)
        attempt = outcome and State(outcome), followed
        records.append(Record(id_, wiki, *shown, version, updated, objector, decided, *attempt, Facts._make(facts)))
    return records


def among(column: sa.ColumnElement[Any], values: Collection[object]) -> sa.ColumnElement[bool]:
    """Written out, since a list may be longer than a query can have parameters."""
    return column.in_(sa.bindparam(None, [*values], expanding=True, literal_execute=True, type_=column.type))


def with_ids(connection: sa.Connection, ids: Iterable[int], *, outlines: bool = True) -> list[Record]:
    """Those that exist, in the order of their ids."""
    possible = [each for each in ids if 0 < each <= LARGEST_ID]
    found = fetch(connection, _ROWS_WITH_IDS, outlines=outlines, ids=possible) if possible else []
    return [record for record in found if record.state is not State.UNPROPOSED]


def find_record(connection: sa.Connection, proposal_id: int) -> Record | None:
    return next(iter(with_ids(connection, [proposal_id])), None)


def mirror_of(connection: sa.Connection, record: Record) -> Record | None:
    """The same border on the neighbour's item."""
    target, subject = ends_of(record.proposal)
    ends = (proposals.c.subject == subject) & (proposals.c.target == target)
    query = RECORDS.where(ends, proposals.c.kind == record.proposal.task.kind, proposals.c.wiki == record.wiki)
    return next(iter(fetch(connection, query)), None)


def of_places(task: TaskName, places: Collection[str]) -> sa.ColumnElement[bool]:
    """The rows that a reading of these places speaks of."""
    own = among(proposals.c.subject, places)
    return own | among(proposals.c.target, places) if task.about.is_paired else own


def lock(connection: sa.Connection, *conditions: sa.ColumnElement[bool]) -> list[Record]:
    """These rows as they are now, in the order of their ids. Nobody else changes them until the transaction ends."""
    ids = connection.scalars(sa.select(proposals.c.id).where(*conditions).with_for_update()).all()
    return fetch(connection, _ROWS_WITH_IDS, ids=ids) if ids else []


def rank(finding: Proposal) -> tuple[int, int]:
    """Of several findings on one border, the one with the lowest rank counts."""
    return _IN_ORDER[finding.found], _IN_ORDER[finding.task]


def latest_findings(connection: sa.Connection, records: Collection[Record]) -> dict[int, Proposal]:
    """The finding that counts, by the id of each record that has one."""
    found = defaultdict(list)
    for id_, body in connection.execute(_LATEST, {"ids": [record.id for record in records]}):
        found[id_].append(unpack(body))
    return {id_: min(each, key=rank) for id_, each in found.items()}


def put_findings(connection: sa.Connection, task: TaskName, found: Mapping[int, Numbered]) -> None:
    """Replace a task's findings on the borders with these ids. `restate` must follow."""
    if found:
        connection.execute(findings.delete().filter_by(task=task).where(among(findings.c.proposal_id, found)))
        insert_rows(connection, findings, [row for each in found.items() for row in finding_rows(*each)])


def finding_rows(id_: int, found: Numbered) -> list[dict[str, Any]]:
    return [
        {"proposal_id": id_, "task": each.task, "nth": nth, "position": position, "body": pack(each)}
        for nth, (position, each) in enumerate(found)
    ]


def restate(
    connection: sa.Connection,
    old: Record,
    actor: str,
    note: str = "",
    said: Iterable[ReviewerDecision] = (),
    **sets: Any,
) -> Record:
    """`restate_all` for one record."""
    return restate_all(connection, actor, [Change(old, note, said, sets)])[0]


def restate_all(connection: sa.Connection, actor: str, changes: Sequence[Change]) -> list[Record]:
    """Append what was said of each record, and store what then stands.

    A record gets a new version only if a reviewer would now judge something else.
    """
    if not changes:
        return []
    at, olds = now(), [change.old for change in changes]
    found, records, rows, events, bodies = latest_findings(connection, olds), [], [], [], []
    for old, note, said, sets in changes:
        made = (*old.decisions, *(_append(connection, old, each._replace(at=each.at or at)) for each in said))
        known = {"outcome": old.outcome, "followed": old.followed, "hold": old.facts.hold, **sets}
        new = standing(old.proposal, latest := found.get(old.id), made, known["outcome"], known["followed"])
        is_same = (new.state, made, known["hold"]) == (old.state, old.decisions, old.facts.hold)
        row = known | columns_of(new, latest)
        row |= {"version": old.version, "updated": old.updated, "decided": made[-1].at if made else None}
        if not (is_same and _looks_the_same(old.proposal, new.proposal)):
            row |= {"version": old.version + 1, "updated": at}
            seen = {"old_version": old.version, "old_claim": old.claim, "old_directions": ",".join(old.directions)}
            events.append({"proposal_id": old.id, "at": at, "actor": actor, "state": new.state, "note": note} | seen)
        if new.proposal != latest:
            bodies.append({"proposal_id": old.id, "body": pack(new.proposal)})
        if new.is_vetoed != old.standing.is_vetoed:
            _set_veto(connection, old, vetoed=new.is_vetoed)
        rows.append(row | {"of": old.id})
        records.append(record_of(row | {"id": old.id, "wiki": old.wiki}, new, old.facts.of_other_cards, made))
    insert_rows(connection, history, events)
    connection.execute(_UPDATE, rows)
    connection.execute(_DROP_KEPT, {"ids": [old.id for old in olds]})
    insert_rows(connection, kept, bodies)
    count_again(connection, *sorted({old.proposal.subject.id for old in olds}))
    return records


def columns_of(new: Standing, latest: Proposal | None) -> dict[str, Any]:
    """The columns that repeat what stands and what its proposal says."""
    proposal = new.proposal
    searched = searchable(proposal)
    return (dict.fromkeys(searched, "") if new.state is State.UNPROPOSED else searched) | {
        "state": new.state,
        "found": latest.found if latest else Found.NO_BORDER,
        "reviewer": new.decisive and new.decisive.reviewer,
        "objector": new.rejections[-1].reviewer if new.state is State.DISPUTED else None,
        "correction": ",".join(new.correction) or None,
        "gainsaid": new.gainsaid,
        "denied": new.is_denied,
        "task": proposal.task,
        "proposes": not proposal.skipped,
        "confidence": proposal.confidence,
        "reader": proposal.reader,
        "models": models_key(proposal.models),
        **measures_of(proposal),
    }


def measures_of(proposal: Proposal) -> dict[str, float]:
    angles = {"off_opposite": proposal.off_opposite, "off_map": proposal.off_map}
    return {"stood_days": proposal.stood_days, "points": len(proposal.directions), **angles}


def record_of(
    row: dict[str, Any], new: Standing, of_other_cards: Sequence[Any], made: tuple[ReviewerDecision, ...] = ()
) -> Record:
    """The record that was just stored, without reading it again."""
    plain = ("id", "wiki", "state", "reviewer", "version", "updated", "objector", "decided", "outcome", "followed")
    facts = Facts._make([*(row[name] for name in _OWN_FACTS), *of_other_cards])
    fields: dict[str, Any] = {name: row.get(name) for name in plain}
    return Record(**fields, proposal=new.proposal, correction=new.correction, facts=facts, decisions=made)


@cache
def models_key(models: tuple[str, ...]) -> str:
    """A set of model names, short enough for an index."""
    return hashlib.blake2b("\n".join(sorted(set(models))).encode(), digest_size=8).hexdigest() if models else ""


def count_again(connection: sa.Connection, *subjects: str) -> None:
    """Mark the coverage of these places as out of date."""
    if subjects:
        connection.execute(_COUNT_AGAIN, [{"of": subject} for subject in subjects])


def _append(connection: sa.Connection, record: Record, decision: ReviewerDecision) -> ReviewerDecision:
    row = decision._asdict() | {"id": None, "proposal_id": record.id, "directions": ",".join(decision.directions)}
    return decision._replace(id=connection.execute(_APPEND, row).lastrowid)


def _set_veto(connection: sa.Connection, record: Record, *, vetoed: bool) -> None:
    if vetoed:
        claim = sa.select(*proposals.c["subject", "target", "id", "kind", "wiki"]).filter_by(id=record.id)
        connection.execute(vetoes.insert().from_select(vetoes.c.keys(), claim))
    count_again(connection, *connection.scalars(sa.select(vetoes.c.target).filter_by(proposal_id=record.id)))
    if not vetoed:
        connection.execute(vetoes.delete().filter_by(proposal_id=record.id))


def _looks_the_same(old: Proposal, new: Proposal) -> bool:
    """Whether a reviewer would judge the same: the claim, the sentences that it was read from, and no new doubt."""
    old_claim, new_claim = (
        (each.statement, set(each.directions), each.replaces, [(quote.site, quote.sentence) for quote in each.quotes])
        for each in (old, new)
    )
    return old_claim == new_claim and {doubt.kind for doubt in new.doubts} <= {doubt.kind for doubt in old.doubts}
