"""Recording reviewers' decisions.

A decision names the version of the proposal that the reviewer saw, and is about the claim of that version. Sending
the same decision twice changes nothing.
"""

from collections.abc import Collection, Iterator, Sequence
from datetime import datetime
from typing import Any, NamedTuple

import sqlalchemy as sa

from bot.domain.compass import POINTS, Direction, in_words, on_opposite_sides, opposites
from bot.domain.decisions import SENT, ReviewerDecision, Word, not_taken_back
from bot.domain.proposals import State
from bot.store.borders import LARGEST_ID, Record, lock, mirror_of, restate, with_ids
from bot.store.database import insert_rows
from bot.store.schema import decisions, history, now, proposals, reviewers
from bot.store.serialization import directions_in
from bot.util.errors import Failure

LONGEST_NOTE = 10_000
UNDECIDED = (State.OPEN, State.SILENT)
MAY_YET_BE_WRITTEN = (*UNDECIDED, State.APPROVED, State.REJECTED, State.DISPUTED, State.STALE, State.REFUSED)
PASSED_OVER = (State.STALE, State.DONE, State.DIFFERS)
"""The outcomes that say only how the wiki stood towards one claim. They end with the approval of that claim."""


class Refusal(Failure):
    """The decision was not recorded."""


class Barred(Refusal):
    def __init__(self, name: str) -> None:
        super().__init__(f"The operator has barred {name} from reviewing.")


class Overtaken(Refusal):
    """The proposal is no longer as the reviewer saw it."""

    def __init__(self, change: str, result: str = "Your decision was not recorded.") -> None:
        super().__init__(f"{change} {result}")
        self.change = change


class Seen(NamedTuple):
    """One version of a proposal."""

    id: int
    version: int

    @classmethod
    def of(cls, record: Record) -> "Seen":
        return cls(record.id, record.version)

    @classmethod
    def parse(cls, text: str) -> "Seen":
        return cls(*map(int, text.split(".")))

    def __str__(self) -> str:
        return f"{self.id}.{self.version}"


class Group(NamedTuple):
    """The decisions that one reviewer made together."""

    at: datetime
    size: int
    records: list[Record]
    """The first of them."""


class Reviewer:
    """One reviewer's decisions, inside a transaction from `writing`. Each returns the record as it then stands.

    The decisions made through one such object are a group, which can be taken back as one.
    """

    def __init__(self, connection: sa.Connection, name: str, points: Collection[Direction]) -> None:
        """`points` are the directions that have an item, and so can be written."""
        self._connection, self._name, self._points, self.at = connection, name, points, now()
        if lock_reviewer(connection, name):
            raise Barred(name)

    def approve(
        self,
        seen: Seen,
        directions: Collection[Direction] | None = None,
        note: str = "",
        *,
        surrounds: bool = False,
        in_group: bool = False,
        anew: bool = False,
        by_sample: bool = False,
    ) -> Record:
        """Approve the proposal as it stands, or with these directions. Only `surrounds` allows opposite ones.

        With `anew`, they may also take the place of rejected directions, or of the reviewer's own earlier decision.
        """
        record = self._find(seen)
        chosen = record.directions if directions is None else tuple(point for point in POINTS if point in directions)
        decision = self._decision(record, seen, Word.APPROVE, chosen, note)._replace(by_sample=by_sample)
        if self._repeats(record, decision):
            return record
        is_open = record.state in (*UNDECIDED, State.DISPUTED) or (anew and may_decide_anew(record, self._name))
        others = (each for each in record.standing.rejections if each.reviewer != self._name)
        is_rejected = record.state is State.REJECTED and any(each.is_about(chosen) for each in others)
        if record.version != seen.version or not is_open or is_rejected:
            raise Overtaken(self._change(seen, record))
        self._refuse_a_party(record, record.reviewer == self._name, record.objector)
        gives_way = decision.is_about(record.directions)
        self._refuse_a_party(record, not (decision.settles or gives_way), record.reviewer)
        if obstacle := self._obstacle(record, chosen, surrounds=surrounds, in_group=in_group):
            raise Refusal(f"“{record.proposal.claim(chosen)}” was not approved: {obstacle}.")
        corrected = "" if decision.is_about(record.proposal.directions) else f"corrected to {in_words(chosen)}"
        approved = self._say(record, decision, "accepted by a sample" if by_sample else corrected)
        if mirror := self._bound_to(approved, State.OPEN, record.state):
            self._follow(mirror, decision._replace(directions=directions_beside(mirror, approved, chosen)))
        return approved

    def approve_opposite(self, approved: Record, seen: Seen) -> Record:
        """Approve the opposite of an approved border for its other side, which the reviewer saw in this version."""
        mirror = mirror_of(self._connection, approved)
        if not (mirror and mirror.id == seen.id):
            raise Refusal(f"Proposal {seen.id} is not the other side of “{approved.claim}”.")
        if approved.proposal.task.about.is_paired:  # it was approved along with the first side
            return mirror
        opposite = opposites(approved.directions)
        if mirror.state is State.APPROVED and set(mirror.directions) == set(opposite):
            return mirror
        if mirror.state is State.DISPUTED:  # that is settled on its own card, which shows the objection
            raise Overtaken(self._change(seen, mirror))
        return self.approve(seen, opposite, surrounds=True, in_group=True, anew=True)

    def reject(self, seen: Seen, reason: str = "") -> Record:
        """Reject the claim that was seen. Against another reviewer's approval of it, that is an objection.

        If the claim has been corrected or sent to the wiki since, this is recorded and `Overtaken` is raised as well.
        """
        record = self._find(seen)
        if record.state is State.SILENT and not record.directions:
            raise Refusal("This border has no direction, so there is nothing to reject. Say if it is no border today.")
        return self._object(record, seen, Word.REJECT, reason)

    def reject_as_read(self, record: Record, reason: str) -> Record:
        """Reject the locked record's own claim, whatever has become of it since. That settles no dispute."""
        last = last_word(record, self._name)
        if last and last.gainsays(record.proposal):
            return record
        decision = self._decision(record, Seen.of(record), Word.REJECT, record.proposal.directions, reason)
        return self._say(record, decision._replace(settles=False), f"rejected “{record.proposal.claim()}”")

    def deny_border(self, seen: Seen, reason: str = "") -> Record:
        """Say that the two places are no neighbours today. That rejects every claim, whichever is read later."""
        if (record := self._find(seen)).proposal.task.about.statement_property != "shares_border":
            raise Refusal(f"“{record.claim}” is not about a border.")
        return self._object(record, seen, Word.NO_BORDER, reason)

    def deny_pair(self, seen: Seen, reason: str = "") -> Iterator[Record]:
        """Deny both sides of a border. The other side is left as it is if it has been sent to the wiki."""
        yield (record := self.deny_border(seen, reason))
        mirror = mirror_of(self._connection, record)
        if mirror and mirror.state in MAY_YET_BE_WRITTEN and not mirror.standing.is_denied:
            seen = Seen.of(mirror)
            yield self._object(self._find(seen), seen, Word.NO_BORDER, reason, may_settle=False)

    def take_back(self, seen: Seen) -> Record:
        """Take back the reviewer's last decision, as if it had never been made."""
        record = self._find(seen)
        if any(
            (each.word, each.reviewer, each.seen) == (Word.TAKE_BACK, self._name, seen.version)
            for each in record.decisions
        ):
            return record
        last = last_word(record, self._name)
        if record.version != seen.version or (last and not may_take_back(record, self._name)):
            raise Overtaken(self._change(seen, record), "Nothing was taken back.")
        if not last:
            if not record.reviewer:
                raise Overtaken(self._change(seen, record), "Nothing was taken back.")
            raise Refusal(f"{self._change(seen, record)} Only they can take that back.")
        taken_back = withdraw(self._connection, record, [last], self._name, "decision taken back")
        mirror = self._bound_to(record, *State)
        beside = last_word(mirror, self._name) if mirror and may_take_back(mirror, self._name) else None
        if mirror and beside and beside.at == last.at:
            withdraw(self._connection, mirror, [beside], self._name, "decision taken back")
        return taken_back

    def _bound_to(self, record: Record, *states: State) -> Record | None:
        """The other side, if it is in one of these states and the two are one decision."""
        mirror = mirror_of(self._connection, record) if record.proposal.task.about.is_paired else None
        locked = lock(self._connection, proposals.c.id == mirror.id) if mirror else []
        return next((each for each in locked if each.state in states), None)

    def _follow(self, mirror: Record, decision: ReviewerDecision) -> None:
        settles = decision.settles and mirror.state is State.DISPUTED
        self._say(mirror, decision._replace(seen=mirror.version, settles=settles), "decided with the other side")

    def _object(self, record: Record, seen: Seen, word: Word, reason: str, *, may_settle: bool = True) -> Record:
        claim = self._directions_seen(seen, record)
        decision = self._decision(record, seen, word, claim or (), reason)
        decision = decision._replace(settles=decision.settles and may_settle)
        is_current = record.version == seen.version
        if not self._repeats(record, decision):
            claims = (record.directions, record.proposal.directions)
            is_known = claim is not None and any(map(decision.is_about, claims))
            is_undecided = record.state in UNDECIDED and not is_current
            in_this_group = any((each.reviewer, each.at) == (self._name, self.at) for each in record.decisions)
            if not is_known or is_undecided or in_this_group or record.state is State.WITHDRAWN:
                raise Overtaken(self._change(seen, record))
            own = [each.word for each in record.standing.rejections if each.reviewer == self._name]
            if word in own or Word.NO_BORDER in own:
                self._refuse_a_party(record, is_current, record.reviewer)
                return record
            is_earlier = not decision.is_about(record.directions)
            remark = f"rejected “{record.proposal.claim(claim or ())}”" if is_earlier else ""
            remark = "no border today" if word is Word.NO_BORDER else remark
            record = self._say(record, decision, remark or ("objected too late" if record.state in SENT else ""))
            if mirror := self._bound_to(record, *UNDECIDED, State.APPROVED, State.DISPUTED):
                self._follow(mirror, decision._replace(directions=mirror.directions))
        if record.state in SENT or not any(each.reviewer == self._name for each in record.standing.rejections):
            raise Overtaken(self._change(seen, record), "Your objection is noted in its history.")
        return record

    def _decision(
        self, record: Record, seen: Seen, word: Word, directions: tuple[Direction, ...], note: str
    ) -> ReviewerDecision:
        if len(note := " ".join(note.split())) > LONGEST_NOTE:
            raise Refusal(f"The note has {len(note):,} characters; shorten it to {LONGEST_NOTE:,}.")
        saw_dispute = record.state is State.DISPUTED and record.version == seen.version
        settles = saw_dispute and not last_word(record, self._name)
        return ReviewerDecision(self._name, word, directions, note, settles, None, seen.version, self.at)

    def _say(self, record: Record, decision: ReviewerDecision, remark: str) -> Record:
        note = "; ".join(filter(None, (remark, decision.note)))
        return restate(self._connection, record, self._name, note, [decision])

    def _repeats(self, record: Record, new: ReviewerDecision) -> bool:
        last = last_word(record, self._name)
        return bool(last and (last.word, last.seen) == (new.word, new.seen) and last.is_about(new.directions))

    def _refuse_a_party(self, record: Record, is_party: bool, opponent: str | None) -> None:
        if is_party and record.state is State.DISPUTED:
            dispute = self._change(Seen.of(record), record)
            raise Refusal(f"{dispute} Either {opponent} or a third reviewer can settle that.")

    def _obstacle(self, record: Record, chosen: Collection[Direction], *, surrounds: bool, in_group: bool) -> str:
        about = record.proposal.task.about
        if in_group and about.replaces and not record.proposal.retracts:
            return "it changes another editor’s work, so approve it by itself, on its card"
        if not about.has_directions:
            return "it takes no direction" if chosen else ""
        if not chosen and (record.proposal.directions or about.needs_directions):
            return "choose at least one direction"
        if not chosen:
            return ""
        if set(chosen) == set(record.proposal.replaces):
            return "the statement says that already. If it is right, reject the correction"
        written = [*chosen, *(point.opposite for point in chosen if about.is_paired and chosen != record.directions)]
        if unknown := [point for point in written if point not in self._points]:
            return f"no item is known for {in_words(unknown)}, so it cannot be written. Correct it or reject it"
        if not surrounds and set(chosen) != set(record.directions) and on_opposite_sides(chosen):
            return "these directions point opposite ways. If the border really runs round it, confirm that on the card"
        return ""

    def _directions_seen(self, seen: Seen, record: Record) -> tuple[Direction, ...] | None:
        """None if that is not known."""
        if record.version == seen.version:
            return record.directions
        event = self._event_after(seen)
        return directions_in(event.old_directions) if event and event.old_directions is not None else None

    def _event_after(self, seen: Seen) -> sa.Row[Any] | None:
        query = sa.select(history).filter_by(proposal_id=seen.id)
        return next((row for row in self._connection.execute(query).all() if row.old_version == seen.version), None)

    def _change(self, seen: Seen, record: Record) -> str:
        """How the proposal stands, for someone who saw this version."""
        then = event.old_claim if (event := self._event_after(seen)) else record.claim
        now_says = f" It now says “{record.claim}”." if then != record.claim else ""
        stands = {
            State.OPEN: "has changed since you saw it",
            State.SILENT: "has changed since you saw it",
            State.APPROVED: f"was already approved by {record.reviewer}",
            State.REJECTED: f"was already rejected by {record.reviewer}",
            State.DISPUTED: f"was approved by {record.reviewer}, and {record.objector} objects",
        }
        return f"“{then}” {stands.get(record.state, f'is now marked “{record.state}”')}.{now_says}"

    def _find(self, seen: Seen) -> Record:
        found = lock(self._connection, proposals.c.id == seen.id) if 0 < seen.id <= LARGEST_ID else []
        if not found or found[0].state is State.UNPROPOSED:
            raise Refusal(f"There is no proposal {seen.id}.")
        return found[0].offered


def directions_beside(mirror: Record, record: Record, chosen: Collection[Direction]) -> tuple[Direction, ...]:
    """What approving one side of a pair approves on the other: its own proposal, or the opposite of a correction."""
    if set(chosen) == set(record.proposal.directions):
        return mirror.proposal.directions
    return tuple(point for point in POINTS if point.opposite in chosen)


def last_word(record: Record, name: str | None) -> ReviewerDecision | None:
    return next((each for each in reversed(not_taken_back(record.decisions)) if each.reviewer == name), None)


def may_decide_anew(record: Record, name: str) -> bool:
    """Whether they can give it directions without contesting another reviewer's approval or denial."""
    if record.state is State.REJECTED:
        return not any(each.word is Word.NO_BORDER and each.reviewer != name for each in record.standing.rejections)
    return record.state in UNDECIDED or (record.state is State.APPROVED and record.reviewer == name)


def may_take_back(record: Record, name: str | None) -> bool:
    """An approval can no longer be taken back once its edit has been sent."""
    last = last_word(record, name)
    return bool(last and not (last.word is Word.APPROVE and record.state in SENT))


def approvals(record: Record, name: str | None = None) -> list[ReviewerDecision]:
    """Those that were not taken back: one reviewer's, or anyone's."""
    made = not_taken_back(record.decisions)
    return [each for each in made if each.word is Word.APPROVE and name in (None, each.reviewer)]


def lapses(record: Record) -> list[ReviewerDecision]:
    """What to append so that a person is asked again."""
    lapsed = {each.concerns for each in record.decisions}
    standing = (each for each in approvals(record) if each.id not in lapsed)
    return [ReviewerDecision(each.reviewer, Word.LAPSE, concerns=each.id, seen=record.version) for each in standing]


def withdraw(
    connection: sa.Connection, record: Record, made: Sequence[ReviewerDecision], actor: str, note: str
) -> Record:
    """Let these decisions count as never made."""
    said = [ReviewerDecision(each.reviewer, Word.TAKE_BACK, concerns=each.id, seen=record.version) for each in made]
    is_moot = record.outcome in PASSED_OVER and record.standing.approval in made
    return restate(connection, record, actor, note, said, outcome=None if is_moot else record.outcome)


def groups_of(
    connection: sa.Connection, reviewer: str, before: datetime | None, size: int
) -> tuple[list[Group], datetime | None]:
    """About `size` of a reviewer's decisions, newest first, and the `before` of the next page if there is one."""
    own = _own(reviewer)
    times = sa.select(own.c.at, sa.func.count()).where(own.c.at < (before or now())).group_by(own.c.at)
    groups: list[Group] = []
    for at, number in connection.execute(times.order_by(own.c.at.desc()).limit(size + 1)).all():
        if sum(len(group.records) for group in groups) >= size:
            return groups, groups[-1].at
        ids = connection.scalars(sa.select(own.c.id).where(own.c.at == at).order_by(own.c.id).limit(size)).all()
        groups.append(Group(at, number, with_ids(connection, ids)))
    return groups, None


def group_members(connection: sa.Connection, reviewer: str, at: datetime) -> list[Seen]:
    own = _own(reviewer)
    members = sa.select(own.c.id, own.c.version).where(own.c.at == at, own.c.state.not_in(SENT))
    return sorted(Seen(*row) for row in connection.execute(members))


def _own(reviewer: str) -> sa.Subquery:
    """The time of the reviewer's last decision on each proposal that is not written, or on which another disagreed."""
    other = decisions.alias()
    taken_back = sa.exists().where(other.c.concerns == decisions.c.id, other.c.word == Word.TAKE_BACK)
    said_otherwise = (other.c.word != decisions.c.word) & (other.c.reviewer != reviewer) & other.c.concerns.is_(None)
    was_disputed = sa.exists().where(other.c.proposal_id == decisions.c.proposal_id, said_otherwise)
    columns = proposals.c["id", "version", "state"]
    query = sa.select(*columns, sa.func.max(decisions.c.at).label("at")).join_from(decisions, proposals)
    query = query.where(decisions.c.reviewer == reviewer, decisions.c.concerns.is_(None), ~taken_back)
    is_listed = proposals.c.state.not_in([*SENT, State.DONE, State.UNPROPOSED]) | was_disputed
    return query.where(is_listed).group_by(*columns).subquery()


def lock_reviewer(connection: sa.Connection, name: str) -> bool:
    """Whether the reviewer is barred. The lock keeps a decision from slipping in while the operator bars them."""
    query = sa.select(reviewers).filter_by(name=name).with_for_update()
    if connection.scalar(sa.select(reviewers.c.name).filter_by(name=name)) is None:
        insert_rows(connection, reviewers, [{"name": name}], only_new=True)
    return connection.execute(query).one().barred is not None
