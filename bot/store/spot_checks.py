"""The spot check: a random sample of what is written without review, and people's verdicts on it."""

import random
from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

import sqlalchemy as sa
from msgspec import Struct
from msgspec.structs import replace

from bot.domain.compass import Direction
from bot.domain.decisions import SENT, Word, not_taken_back
from bot.domain.error_rates import RECENT, ErrorRate, Judgement
from bot.domain.proposals import Proposal, State, TaskName
from bot.domain.removals import JUDGED_WRONG, removal
from bot.store.borders import LARGEST_ID, Record, among, lock, with_ids
from bot.store.database import insert_rows, writing
from bot.store.decisions import LONGEST_NOTE, Refusal, Reviewer, withdraw
from bot.store.schema import additions, decisions, history, now, proposals, spot_checks
from bot.store.watch import AT_ONCE, additions_with, open_removals, put_removals
from bot.store.write_policy import NOT_PROPOSALS, Condition, Policy, Status
from bot.util.chunks import chunked

column = spot_checks.c


class Drawn(NamedTuple):
    id: int
    record: Record

    @classmethod
    def of(cls, check: int, record: Record) -> "Drawn":
        """What is judged is the bot's own claim, even if a reviewer has corrected that since."""
        return cls(check, replace(record, correction=()))


class Rates(Struct, frozen=True):
    """Of one task."""

    total: ErrorRate
    by_language: dict[str, ErrorRate]
    by_month: dict[str, ErrorRate]
    """By when the verdicts were given, oldest first."""


def unreviewed(policy: Policy, written: bool | None = None) -> Condition:
    """The proposals that were written without a person seeing them, those that would be, or both."""
    by_sample = sa.select(decisions.c.id).where(decisions.c.by_sample)
    was_sent = proposals.c.id.in_(sa.select(additions.c.proposal_id))
    sent = was_sent & ((proposals.c.followed == 0) | proposals.c.followed.in_(by_sample))
    accepted = proposals.c.id.in_(by_sample.with_only_columns(decisions.c.proposal_id))
    ready = policy.having(Status.WRITE) | (policy.having(Status.APPROVED) & accepted)
    return {None: sent | ready, True: sent, False: ready}[written]


def draw(engine: sa.Engine, policy: Policy, size: int, task: TaskName | None, written: bool | None) -> int:
    """Add to the sample, and return how many. Each statement that was or would be written unreviewed is as likely.

    What was reverted or undone since is drawn too, since leaving it out would flatter the figure.
    """
    query = sa.select(proposals.c.id).where(unreviewed(policy, written), proposals.c.state.not_in(NOT_PROPOSALS))
    query = query.where(proposals.c.wiki == policy.wiki, proposals.c.id.not_in(sa.select(column.proposal_id)))
    with writing(engine) as connection:
        population = connection.scalars(query.where(proposals.c.task == task) if task else query).all()
        chosen = random.SystemRandom().sample(population, min(size, len(population)))
        claims = sa.select(proposals.c.id.label("proposal_id"), *proposals.c["wiki", "task", "language"])
        rows = {it.proposal_id: it._asdict() for it in connection.execute(claims.where(among(proposals.c.id, chosen)))}
        for some in chunked(chosen, AT_ONCE):
            for record in with_ids(connection, some):
                rows[record.id] |= {"directions": ",".join(record.directions), "drawn": now()}
        # In the random order, so that any first part of the sample is random too.
        insert_rows(connection, spot_checks, [rows[id_] for id_ in chosen], only_new=True)
    return len(chosen)


def unjudged_numbers(connection: sa.Connection, wiki: str) -> list[int]:
    """The cards that have no verdict, in the order of the draw. One whose proposal has changed since is left out."""
    since = (history.c.proposal_id == column.proposal_id) & (history.c.at >= column.drawn)
    may_differ = proposals.c.correction.is_not(None) | sa.exists().where(since, history.c.state.not_in(SENT))
    query = sa.select(column.id, column.proposal_id, column.directions, may_differ).join_from(spot_checks, proposals)
    rows = connection.execute(query.where(column.wiki == wiki, column.verdict.is_(None)).order_by(column.id)).all()
    looked_at = with_ids(connection, (id_ for _, id_, _, differs in rows if differs))
    now_say = {record.id: record.proposal.directions for record in looked_at}
    return [
        check
        for check, id_, drawn, differs in rows
        if not differs or (id_ in now_say and _as_drawn(now_say[id_], drawn))
    ]


def unjudged(connection: sa.Connection, wiki: str) -> list[Drawn]:
    """Those cards themselves."""
    query = sa.select(column.id, column.proposal_id).where(among(column.id, unjudged_numbers(connection, wiki)))
    rows = connection.execute(query.order_by(column.id)).all()
    records = {record.id: record for record in with_ids(connection, (id_ for _, id_ in rows))}
    return [Drawn.of(check, records[id_]) for check, id_ in rows]


def find_drawn(connection: sa.Connection, check: int) -> Drawn | None:
    ids = connection.scalars(sa.select(column.proposal_id).filter_by(id=check)).all() if check <= LARGEST_ID else ()
    return next((Drawn.of(check, record) for record in with_ids(connection, ids)), None)


def verdict_of(connection: sa.Connection, check: int, name: str | None) -> tuple[Record, Judgement] | None:
    """The verdict that this reviewer gave, if they did."""
    verdict = connection.scalar(sa.select(column.verdict).filter_by(id=check, reviewer=name))
    drawn = find_drawn(connection, check) if verdict else None
    return (drawn.record, Judgement(verdict)) if drawn else None


def judge(connection: sa.Connection, drawn: Drawn, verdict: Judgement, name: str, note: str = "") -> bool:
    """Record a verdict; False if it stood already. "Wrong" also rejects the proposal. `propose_removals` must follow.

    "Right" approves nothing: the edit stays one that nobody reviewed. Only its author can change a verdict.
    """
    reviewer = Reviewer(connection, name, ())
    [record] = lock(connection, proposals.c.id == drawn.record.id)
    row = connection.execute(spot_checks.select().filter_by(id=drawn.id).with_for_update()).one()
    if row.verdict == verdict:
        return False
    if row.verdict and row.reviewer != name:
        raise Refusal(f"{row.reviewer} has judged “{record.claim}” to be {row.verdict}. Only they can change that.")
    if not _as_drawn(record.proposal.directions, row.directions):
        raise Refusal(f"The proposal has changed since it was drawn. It now says “{record.claim}”.")
    if len(note) > LONGEST_NOTE:
        raise Refusal(f"The note has {len(note):,} characters; shorten it to {LONGEST_NOTE:,}.")
    own = (each for each in not_taken_back(record.decisions) if (each.reviewer, each.word) == (name, Word.REJECT))
    if verdict is Judgement.WRONG:
        reviewer.reject_as_read(record, note or "wrong in a spot check")
    elif row.verdict and (rejections := [each for each in own if each.gainsays(record.proposal)]):
        withdraw(connection, record, rejections, name, "verdict changed")
    given = {"verdict": verdict, "reviewer": name, "judged": now(), "note": note}
    connection.execute(spot_checks.update().filter_by(id=drawn.id).values(given))
    return True


def propose_removals(engine: sa.Engine, policy: Policy, item: str | None = None) -> None:
    """Let a removal wait for each standing edit that was judged wrong, and for none whose verdict was changed.

    With `item`, only the edits to that one are looked at.
    """
    query = spot_checks.select().filter_by(verdict=Judgement.WRONG, wiki=policy.wiki)
    if item:
        query = query.where(column.proposal_id.in_(sa.select(proposals.c.id).filter_by(subject=item)))
    with engine.connect() as connection:
        wrong = {row.proposal_id: row for row in connection.execute(query)}
        said = {id_: ": ".join(filter(None, (row.reviewer, row.note))) for id_, row in wrong.items()}
        made, waiting = additions_with(connection, said), open_removals(connection, policy.wiki, item)
    wanted: dict[tuple[str, int], Proposal | None] = {
        (each.edit.item, id_): removal(each.written, each.step, JUDGED_WRONG._replace(detail=said[id_]))
        for id_, each in made.items()
        if each.record.state is State.WRITTEN and _as_drawn(each.record.directions, wrong[id_].directions)
    }
    for each in waiting:
        assert each.retracts
        key = each.subject.id, each.retracts.proposal
        if each.doubts[0].kind == JUDGED_WRONG.kind:
            wanted.setdefault(key, None)
        else:  # what `watch` has proposed says more
            wanted.pop(key, None)
    put_removals(engine, policy, wanted)


def rates(connection: sa.Connection, wiki: str) -> dict[TaskName, Rates]:
    """For the tasks that have a verdict."""
    by_task, judged = defaultdict(list), spot_checks.select().where(column.verdict.is_not(None))
    for row in connection.execute(judged.filter_by(wiki=wiki).order_by(column.judged)):
        by_task[TaskName(row.task)].append(row)
    found = {}
    for task in (task for task in TaskName if task in by_task):
        languages, months = defaultdict(list), defaultdict(list)
        for row in by_task[task]:
            languages[row.language].append(row.verdict)
            months[f"{row.judged:%Y-%m}"].append(row.verdict)
        found[task] = Rates(
            ErrorRate.of(row.verdict for row in by_task[task]),
            {code: ErrorRate.of(languages[code]) for code in sorted(languages)},
            {month: ErrorRate.of(given) for month, given in months.items()},
        )
    return found


def recent_rate(connection: sa.Connection, wiki: str, task: TaskName) -> ErrorRate:
    query = sa.select(column.verdict).filter_by(wiki=wiki, task=task).where(column.verdict.is_not(None))
    return ErrorRate.of(connection.scalars(query.order_by(column.judged.desc()).limit(RECENT)))


def _as_drawn(directions: Collection[Direction], drawn: str) -> bool:
    return set(directions) == set(filter(None, drawn.split(",")))
