"""Recording the decisions of a filled-in sheet: all of them, or none."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from bot.domain.compass import Direction, in_words, parse_directions
from bot.domain.proposals import State
from bot.exchange import decision_sheet_columns
from bot.review.other_side import are_opposite, other_side
from bot.settings import Settings
from bot.store.borders import Record, ends_of, find_record, mirror_of, with_ids
from bot.store.database import Connection, Engine, writing
from bot.store.decisions import Overtaken, Refusal, Reviewer, Seen
from bot.util.chunks import chunked
from bot.util.errors import UsageError

APPROVE = ("approve", "approved", "a", "yes", "y", "ok", "correct", "corrected")
REJECT = ("reject", "rejected", "r", "no", "n", "veto")
BOTH = ("both", "both sides", "b")
NO_BORDER = ("no border", "not a border", "x")
UNDECIDED = ("", "skip", "s")
FILLED_IN = ("decision", "directions", "comment")
NAMED_AT_MOST = 20
APPROVED_OR_SENT = (State.APPROVED, State.WRITING, State.WRITTEN)


class Changed(ValueError):
    """The row's proposal has changed since the export, or is not in this database."""


def import_decisions(
    engine: Engine,
    path: Path,
    settings: Settings,
    *,
    check: bool = False,
    leave_out: Callable[[str], None] | None = None,
) -> Counter[str]:
    """How many rows had each result. With `check`, nothing is kept.

    A row whose proposal has changed since the export stops the import, unless there is a `leave_out` to tell.
    """
    rows = [
        row for row in decision_sheet_columns.read(path) if row.key or any(map(row.cells.get, FILLED_IN))
    ]  # not notes and sums
    results: Counter[str] = Counter()
    problems: list[str] = []
    changed: list[str] = []
    decided: set[str] = set()
    in_group = sum(row.cells["decision"].casefold() in APPROVE + BOTH for row in rows) > 1
    with writing(engine) as connection:
        reviewer = Reviewer(connection, settings.review.name, settings.ids.points)
        for row, record in _with_records(rows, connection):
            try:
                results[_record(row, record, reviewer, connection, settings, in_group=in_group)] += 1
            except (Refusal, ValueError) as problem:
                by_others = isinstance(problem, Changed | Overtaken) and row.cells["key"] not in decided
                said = problem.change if isinstance(problem, Overtaken) else problem  # a refused import notes nothing
                (changed if by_others else problems).append(f"{path}, line {row.line}: {said}")
            else:
                decided.add(row.cells["decision"] and row.cells["key"])
        if problems or (changed and not leave_out):
            raise UsageError(refusal(problems, [] if leave_out else changed))
        if check:
            connection.rollback()
    if leave_out and changed:
        results["left out"] = len(changed)
        for line in changed:
            leave_out(line)
    return results


def refusal(problems: list[str], changed: list[str]) -> str:
    lines = [*problems, *changed]
    more = [f"and {len(lines) - NAMED_AT_MOST} more"] if len(lines) > NAMED_AT_MOST else []
    advice = ["To import the other rows, add --skip-changed. Then export again to decide these."] if changed else []
    return "\n".join(["nothing was imported", *lines[:NAMED_AT_MOST], *more, *advice])


def _with_records(
    rows: list[decision_sheet_columns.DecisionRow], connection: Connection
) -> Iterator[tuple[decision_sheet_columns.DecisionRow, Record | None]]:
    """Fetched many at a time. A key that comes again is looked up anew, since its first row may have changed it."""
    for chunk in chunked(rows, 500):
        some = [(row, int(row.key["id"]) if row.key else 0) for row in chunk]
        records = {record.id: record for record in with_ids(connection, (id_ for _, id_ in some), outlines=False)}
        yield from ((row, records.pop(id_, None) or find_record(connection, id_)) for row, id_ in some)


def _record(
    row: decision_sheet_columns.DecisionRow,
    stored: Record | None,
    reviewer: Reviewer,
    connection: Connection,
    settings: Settings,
    *,
    in_group: bool,
) -> str:
    word, comment = row.cells["decision"].casefold(), row.cells.get("comment", "")
    if word not in APPROVE + REJECT + BOTH + NO_BORDER + UNDECIDED:
        raise ValueError(
            f"“{word[:40]}” is not a decision: write approve, reject, both or no border, or leave it empty"
        )
    if not word and stored and _is_filled_in(row, stored):
        word = "approve"
    try:
        record, seen = _identify(row, stored)
    except Changed:
        if word in UNDECIDED:
            return "without a decision"
        raise
    if word in NO_BORDER:
        return (
            "no border" if not record.standing.is_denied and [*reviewer.deny_pair(seen, comment)] else "recorded before"
        )
    if word in REJECT:
        is_objection = reviewer.reject(seen, comment).state is State.DISPUTED
        if record.state is State.REJECTED:
            return "recorded before"
        return "objected to an approval" if is_objection else "rejected"

    directions = parse_directions(row.cells["directions"])
    as_stored = set(directions) == set(record.directions)
    if word in UNDECIDED:
        if not word and record.version == seen.version:
            if not as_stored:
                raise ValueError("the directions were changed, but the decision is empty: write approve or skip")
            if row.cells.get("status", "").casefold() in APPROVE + REJECT and record.state is State.OPEN:
                raise ValueError("a decision belongs in the column “decision”, not in “status”")
        return "without a decision"
    if record.reviewer and as_stored and record.state in APPROVED_OR_SENT:
        return "recorded before"
    if word.startswith("correct") and as_stored:
        raise ValueError(f"the decision is “{word}”, but the directions are unchanged: change them or write approve")
    mirror = _undecided_mirror(connection, record, directions, settings) if word in BOTH else None
    approved = reviewer.approve(seen, directions, comment, in_group=in_group)
    if mirror:
        reviewer.approve_opposite(approved, Seen.of(mirror))
        return "approved with the other side"
    return "filled in" if record.state is State.SILENT else "corrected" if approved.correction else "approved"


def _undecided_mirror(
    connection: Connection, record: Record, directions: Sequence[Direction], settings: Settings
) -> Record | None:
    """The other side, unless it has the opposite already. A row does not show it, so nothing there is overruled."""
    mirror = mirror_of(connection, record)
    if not mirror or (mirror.state in (*APPROVED_OR_SENT, State.DONE) and are_opposite(directions, mirror.directions)):
        return None
    offer = other_side(connection, record, directions, settings.review.name, settings.ids.points)
    if not offer or offer.warning or mirror.state not in (State.OPEN, State.SILENT):
        raise Changed(f"the other side, “{mirror.claim}”, has to be decided by itself: write approve, not both")
    return mirror


def _is_filled_in(row: decision_sheet_columns.DecisionRow, record: Record) -> bool:
    """Where no article speaks, writing other directions than the export gave is a decision by itself."""
    is_unstated = row.cells.get("status") == State.SILENT or record.proposal.task is not record.proposal.task.kind
    if not (is_unstated and row.cells["directions"]):
        return False
    typed = set(parse_directions(row.cells["directions"]))
    if (exported := _exported(row, record)) is None:  # it will be reported as changed, if the reviewer touched it
        return f" {in_words(sorted(typed))} of " not in row.cells.get("claim", "")
    return typed != set(exported) and (typed != set(record.correction) or row.cells.get("status") == State.SILENT)


def _exported(row: decision_sheet_columns.DecisionRow, record: Record) -> tuple[Direction, ...] | None:
    """The directions that were proposed when the row was exported. None if its key does not fit the record.

    Release 0.2.0 exported a silent border without the suggestion.
    """
    proposal, ends = record.offered.proposal, ends_of(record.proposal)
    forms = [(proposal.task, proposal.directions)]
    forms += [(proposal.task.kind, ())] * (row.cells.get("status") == State.SILENT)
    fingerprint = row.key and row.key["fingerprint"]
    fitting = (
        each
        for task, each in forms
        if fingerprint == decision_sheet_columns.key_fingerprint(record.wiki, task, *ends, proposal.statement, each)
    )
    return next(fitting, None)


def _identify(row: decision_sheet_columns.DecisionRow, record: Record | None) -> tuple[Record, Seen]:
    if not (key := row.key):
        raise ValueError(f"“{row.cells['key'][:40]}” is not a key from an export")
    seen = Seen(int(key["id"]), int(key["version"]))
    if not record or _exported(row, record) is None:
        raise Changed("the proposal has changed since the export, or the file is from another database")
    for column, item in zip(("subject", "target"), ends_of(record.proposal), strict=True):
        if row.cells.get(column, item).upper() != item:
            raise ValueError(f"the key is that of “{record.claim}”, but the {column} is not {item}")
    return record.offered, seen
