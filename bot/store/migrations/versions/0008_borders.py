"""A row for each border, findings in place of bodies, and decisions in place of overwritten columns.

The rows are changed last, in the transaction that also records this format, so that this is done exactly once.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
import sqlalchemy as sa
from alembic import op
from msgspec.structs import replace

from bot.domain.decisions import SENT, ReviewerDecision, Word, standing
from bot.domain.places import Absence
from bot.domain.proposals import Found, Proposal, State
from bot.store import coverage_counting
from bot.store.borders import columns_of, ends_of, finding_rows, rank
from bot.store.schema import OPTIONS, Packed, Time
from bot.store.serialization import directions_in, pack

revision = "0008"
down_revision = "0007"

OUTCOMES = (*SENT, State.REFUSED, State.STALE, State.DONE, State.DIFFERS)
PLACES_AT_ONCE = 200
TOO_LATE = "objected too late."
"""How the note of an objection began that the earlier formats had no column for."""


def upgrade() -> None:
    connection = op.get_bind()
    for table in ("proposals", "vetoes"):
        if "kind" not in {column["name"] for column in sa.inspect(connection).get_columns(table)}:
            op.alter_column(table, "task", new_column_name="kind", existing_type=sa.String(16), existing_nullable=False)
    for column in (
        sa.Column("outcome", sa.String(16)),
        sa.Column("followed", sa.Integer),
        sa.Column("found", sa.String(16), nullable=False, server_default=""),
        sa.Column("gainsaid", sa.Boolean, nullable=False, server_default="0"),
        sa.Column("task", sa.String(16), nullable=False, server_default=""),
        sa.Column("proposes", sa.Boolean, nullable=False, server_default="1"),
    ):
        op.add_column("proposals", column)
    op.add_column("history", sa.Column("old_directions", sa.String(255)))
    for index in ("queue", "policy", "reviewer", "state_decision_id", "state_doubts_id_confidence"):
        op.drop_index(f"ix_proposals_{index}", "proposals")
    for table, name in (
        *(("proposals", name) for name in ("decision", "reason", "doubt")),
        *(("places", name) for name in ("seen", "fingerprint", "borders")),
    ):
        op.drop_column(table, name)
    op.create_table(
        "findings",
        sa.Column("proposal_id", sa.Integer, sa.ForeignKey("proposals.id"), primary_key=True),
        sa.Column("task", sa.String(16), primary_key=True),
        sa.Column("nth", sa.Integer, primary_key=True),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("body", Packed, nullable=False),
        **OPTIONS,
    )
    op.create_table(
        "kept",
        sa.Column("proposal_id", sa.Integer, sa.ForeignKey("proposals.id"), primary_key=True, autoincrement=False),
        sa.Column("body", Packed, nullable=False),
        **OPTIONS,
    )
    op.create_table(
        "decisions",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("proposal_id", sa.Integer, sa.ForeignKey("proposals.id"), nullable=False, index=True),
        sa.Column("reviewer", sa.String(255), nullable=False, index=True),
        sa.Column("word", sa.String(16), nullable=False),
        sa.Column("directions", sa.String(255), nullable=False),
        sa.Column("note", sa.Text, nullable=False),
        sa.Column("settles", sa.Boolean, nullable=False),
        sa.Column("concerns", sa.Integer, index=True),
        sa.Column("seen", sa.Integer, nullable=False),
        sa.Column("at", Time, nullable=False),
        **OPTIONS,
    )
    Conversion(connection).run()


class Conversion:
    """It works on the tables as the database has them, since later formats add to those in `schema`."""

    def __init__(self, connection: sa.Connection) -> None:
        self._connection, metadata = connection, sa.MetaData()
        metadata.reflect(connection)
        self._tables = metadata.tables
        self._last_ids = {
            name: connection.scalar(sa.select(sa.func.max(self._tables[name].c.id))) or 0
            for name in ("proposals", "decisions")
        }
        self._new: defaultdict[str, list[dict[str, Any]]] = defaultdict(list)

    def run(self) -> None:
        readings, proposals, places = (self._tables[name] for name in ("readings", "proposals", "places"))
        subjects = self._connection.scalars(sa.union(sa.select(readings.c.subject), sa.select(proposals.c.subject)))
        ordered = sorted(subjects)
        for start in range(0, len(ordered), PLACES_AT_ONCE):
            self._convert(ordered[start : start + PLACES_AT_ONCE])
        self._connection.execute(places.update().values(counted_for=""))
        # Items that were merged into the subject had not been looked at.
        self._connection.execute(self._tables["clearances"].update().values(revision=0))

    def _convert(self, subjects: Sequence[str]) -> None:
        readings, proposals, bodies = (self._tables[name] for name in ("readings", "proposals", "bodies"))
        found: defaultdict[tuple[str, ...], list[tuple[int, Proposal]]] = defaultdict(list)
        read = {}
        query = sa.select(readings).where(readings.c.subject.in_(subjects)).order_by(*readings.primary_key)
        for row in self._connection.execute(query).all():
            made = [_with_absence(each) for each in msgspec.json.decode(row.body, type=list[Proposal])]
            read[row.wiki, row.task, row.subject] = made
            for position, each in sorted(enumerate(made), key=lambda numbered: rank(numbered[1])):
                found[row.wiki, row.task, *ends_of(each)].append((position, each))
        self._fill_in_places(subjects, read)

        query = sa.select(proposals, bodies.c.body).join_from(proposals, bodies).order_by(proposals.c.id)
        for row in self._connection.execute(query.where(proposals.c.subject.in_(subjects))).all():
            shown = msgspec.json.decode(row.body, type=Proposal)
            numbered = found.pop((row.wiki, row.kind, row.subject, row.target), [])
            is_unread = any(each.skipped and each.skipped.is_failure for _, each in numbered[:1])
            if row.state != State.WITHDRAWN and (is_unread or (row.wiki, row.kind, row.subject) not in read):
                numbered = [(0, shown)]
            self._convert_row(row, shown, numbered)
        updated = self._connection.scalar(sa.select(sa.func.max(self._tables["runs"].c.seen)))
        for (wiki, kind, subject, target), numbered in found.items():
            id_, finding = self._next_id("proposals"), numbered[0][1]
            key = {"id": id_, "wiki": wiki, "kind": kind, "subject": subject, "target": target}
            outcome = None if finding.skipped else State.WITHDRAWN  # it had no row, for a veto from before a merge
            columns = columns_of(standing(finding, finding, (), outcome), finding) | {"outcome": outcome}
            self._new["proposals"].append(key | columns | {"version": 1, "updated": updated})
            self._new["findings"] += finding_rows(id_, numbered)
        for name in ("proposals", "findings", "kept", "decisions"):
            if rows := self._new.pop(name, []):
                self._connection.execute(self._tables[name].insert(), rows)

    def _convert_row(self, row: sa.Row[Any], shown: Proposal, numbered: list[tuple[int, Proposal]]) -> None:
        made = [each._replace(id=self._next_id("decisions")) for each in self._decisions(row, shown)]
        latest = numbered[0][1] if numbered else None
        is_withdrawn = row.state == State.WITHDRAWN and latest and latest.found is Found.PROPOSAL
        outcome = State(row.state) if row.state in OUTCOMES or is_withdrawn else None
        if outcome in (State.REVERTED, State.UNDONE) and self._was_read_before(row, latest):
            latest, numbered = shown, [(0, shown)]
        followed = next((each.id for each in made if each.word is Word.APPROVE), 0)
        new = standing(shown, latest, made, outcome, followed)
        columns = columns_of(new, latest) | {"outcome": outcome, "followed": followed if outcome in SENT else None}
        columns["decided"] = made[-1].at if made else None
        proposals, vetoes = self._tables["proposals"], self._tables["vetoes"]
        known = {name: value for name, value in columns.items() if name in proposals.c}
        self._connection.execute(proposals.update().filter_by(id=row.id), known)
        self._new["findings"] += finding_rows(row.id, numbered)
        if new.proposal != latest:
            self._new["kept"].append({"proposal_id": row.id, "body": pack(new.proposal)})
        for each in made:
            self._new["decisions"].append(
                each._asdict() | {"proposal_id": row.id, "directions": ",".join(each.directions)}
            )
        if made and new.is_vetoed:
            veto = {
                "proposal_id": row.id,
                **{name: getattr(row, name) for name in ("subject", "target", "kind", "wiki")},
            }
            if not self._connection.execute(vetoes.select().filter_by(**veto)).first():
                self._connection.execute(vetoes.insert(), veto)

    def _was_read_before(self, row: sa.Row[Any], latest: Proposal | None) -> bool:
        """Whether the last reading saw an edit that has been taken back since. If so, it is not reused."""
        readings, runs = self._tables["readings"], self._tables["runs"]
        if latest and latest.found in (Found.PROPOSAL, Found.SILENCE):
            return False
        earlier = readings.c.run_id.in_(sa.select(runs.c.id).where(runs.c.started < row.updated))
        reading = readings.update().filter_by(subject=row.subject, task=row.kind, wiki=row.wiki).where(earlier)
        return bool(self._connection.execute(reading.values(fingerprint="")).rowcount)

    def _decisions(self, row: sa.Row[Any], shown: Proposal) -> Iterator[ReviewerDecision]:
        """Those that stand, with the notes that the history has of them."""
        if not row.reviewer and row.state not in SENT:
            return
        history, claim = self._tables["history"], directions_in(row.correction) or shown.directions
        events = self._connection.execute(history.select().filter_by(proposal_id=row.id).order_by(history.c.id)).all()
        for directions in (shown.directions, claim):
            seen = history.update().filter_by(proposal_id=row.id, old_claim=shown.claim(directions))
            self._connection.execute(seen.values(old_directions=",".join(directions)))

        def decision(name: str, word: Word, event: sa.Row[Any] | None) -> ReviewerDecision:
            note = event.note.removeprefix(TOO_LATE).strip() if event else ""
            seen, at = (event.old_version or 0, event.at) if event else (0, row.updated)
            return ReviewerDecision(name, word, claim, note, seen=seen, at=at)

        def last_by(name: str, *states: State) -> sa.Row[Any] | None:
            return next((each for each in reversed(events) if each.actor == name and each.state in states), None)

        first = None
        if row.state == State.REJECTED:
            event = last_by(row.reviewer, State.REJECTED, State.DISPUTED)
            yield decision(row.reviewer, Word.REJECT, event)._replace(at=row.decided or row.updated)
            return
        if row.reviewer:
            first = last_by(row.reviewer, State.APPROVED)
            yield decision(row.reviewer, Word.APPROVE, first)._replace(at=row.decided or row.updated)
        last_events = {each.actor: each for each in events if not first or each.id > first.id}
        for name, event in last_events.items():
            if event.note.startswith(TOO_LATE) and name != row.objector:
                yield decision(name, Word.REJECT, event)
        if row.objector:
            yield decision(row.objector, Word.REJECT, last_by(row.objector, State.DISPUTED, *SENT))

    def _fill_in_places(self, subjects: Sequence[str], read: dict[tuple[str, str, str], list[Proposal]]) -> None:
        """Format 0007 began with only their id and wiki."""
        places = self._tables["places"]
        query = sa.select(places.c.wiki, places.c.subject).filter_by(label="").where(places.c.subject.in_(subjects))
        by_wiki: defaultdict[str, dict[str, list[Proposal]]] = defaultdict(dict)
        for wiki, subject in self._connection.execute(query).all():
            by_wiki[wiki][subject] = read.get((wiki, "borders", subject), [])
        for wiki, made in by_wiki.items():
            coverage_counting.note_places(self._connection, wiki, made, replace=True)

    def _next_id(self, table: str) -> int:
        self._last_ids[table] += 1
        return int(self._last_ids[table])


def _with_absence(proposal: Proposal) -> Proposal:
    """The earlier formats said only in words that something could not be read."""
    if not (reason := proposal.skipped):
        return proposal
    if reason.kind.endswith((" was refused", " could not be read")):
        return replace(proposal, skipped=reason._replace(absence=Absence.REFUSED))
    is_merged = reason.kind.endswith(" was merged or deleted") and reason.detail.startswith("into ")
    return replace(proposal, skipped=reason._replace(absence=Absence.MERGED)) if is_merged else proposal
