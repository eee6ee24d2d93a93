"""What `apply`, `undo`, `reopen` and `status` print: plain lines, the same in a terminal and in a job's log."""

import sys
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from bot.domain.compass import in_words
from bot.domain.edit_outcomes import Outcome
from bot.domain.edits import Stage
from bot.domain.write_thresholds import PLAIN_WORDS
from bot.edits.due_edits import Plan
from bot.settings import Settings
from bot.store import statistics
from bot.store.borders import Record
from bot.store.database import Engine
from bot.store.edits import Addition
from bot.store.queue import Filter
from bot.store.statistics import Overview
from bot.store.write_policy import Policy
from bot.util.terminal_text import printable

if TYPE_CHECKING:
    from bot.edits.saving.batch_runner import BatchResult

PAUSED = "only what a person approved is written"
UNSETTLED = {
    Stage.SENT: "sent, but the answer is not recorded",
    Stage.NOT_FOUND: "not saved so far, but might still arrive",
    Stage.SAVED: "saved, but not yet checked for a clash",
    Stage.OVERWROTE: "OVERWROTE another edit, which is not restored yet",
}


def show_pending(
    edits: Sequence[Sequence[Record]], reopened: Collection[int], foreign: Iterable[Record], policy: Policy, of: int
) -> None:
    """`of` is the number of edits that are pending, whatever the limits."""
    for record in (records := [record for edit in edits for record in edit]):
        basis = f"approved by {record.reviewer}" if record.reviewer else f"confidence {record.proposal.confidence:.3f}"
        _say(f"{_claim(record)}  [{basis}{'; reopened' * (record.id in reopened)}]")
    unwritable = 0
    for record in foreign:
        unwritable += 1
        _say(f"{_claim(record)}  [unwritable: {policy.foreign(record.wiki)}]")
    if unwritable:
        _say(f"{_count(unwritable, 'proposal')} cannot be written to {policy.wiki}.")
    if of > len(edits):
        _say(f"{_count(of - len(edits), 'further edit')} would go beyond the limit of edits.")
    summary = f"{_count(len(records), 'proposal')} in {_count(len(edits), 'edit')}. Add --write to make them."
    _say(summary if edits else "Nothing to write.")


def show_trial_end(plan: Plan, settings: Settings) -> None:
    if plan.waits_for_the_flag():
        print(
            f"Without the bot flag, a task makes no more than {settings.editing.trial_edits} edits that nobody has "
            "reviewed (editing.trial_edits). Once it is approved and has the flag, set editing.bot_flag. "
            "What a person approves is written meanwhile.",
            file=sys.stderr,
        )


def show_pauses(plan: Plan) -> None:
    for why in plan.pauses():
        print(f"Note: {PAUSED}: {why}.", file=sys.stderr)


def show_unwritable(engine: Engine, policy: Policy, wanted: Filter) -> None:
    with engine.connect() as connection:
        for why, number in statistics.unwritable(connection, policy, *wanted.conditions(policy)).items():
            print(f"{_count(number, 'proposal')} unwritable: {why}", file=sys.stderr)


def show_held_back(engine: Engine, policy: Policy) -> None:
    with engine.connect() as connection:
        reasons = statistics.waiting_reasons(connection, policy).most_common()
    for why, number in reasons:
        print(f"{_count(number, 'proposal')} waiting for review: {why}", file=sys.stderr)
    if reasons[1:]:
        print("A proposal may wait for several of these reasons.", file=sys.stderr)


def show_additions(what: str, additions: Sequence[Addition], unsettled: int, max_edits: int | None) -> None:
    edits = list(dict.fromkeys((each.edit.batch, each.edit.item) for each in additions))
    first = set(edits[:max_edits])
    for addition in (shown := [each for each in additions if (each.edit.batch, each.edit.item) in first]):
        _say(f"{_claim(addition.record)}  [revision {addition.edit.revision}]")
    if unsettled:
        _say(f"{_count(unsettled, 'edit')} with no recorded answer will first be looked up on the wiki.")
    if len(edits) > len(first):
        _say(f"{_count(len(edits) - len(first), 'further edit')} would go beyond the limit of edits.")
    if not (additions or unsettled):
        return _say(f"Nothing of {what} is left to undo.")
    _say("What is taken back is not written again, unless you allow that with `borderbot reopen`.")
    return _say(f"Add --write to take back {_count(len(shown), 'addition')} of {what}.")


def show_reopened(records: Sequence[Record]) -> None:
    for record in (undone := [each for each in records if each.outcome]):
        _say(f"{_claim(record)}  [reopened]")
    if others := len(records) - len(undone):
        _say(
            f"{_count(others, 'unwritten proposal')} may now be written even if this account once undid the same edit."
        )
    _say(f"Reopened {_count(len(undone), 'proposal')}. `borderbot apply` lists what would be written.")


def show_outcome(record: Record, outcome: Outcome) -> None:
    _say(f"{_claim(record)}  [{outcome}]")


def show_result(result: "BatchResult") -> None:
    for note in result.notes:
        print(printable(f"Note: {note}"), file=sys.stderr)
    _say(f"Batch {result.batch}: {_count(result.edits, 'edit')}; {_tally(result.outcomes)}; {result.ending}")


def show_status(status: Overview) -> None:
    minute = "%Y-%m-%d %H:%M"
    _section("Proposals", [(PLAIN_WORDS.get(name, name), str(number)) for name, number in status.proposals.items()])
    for title, counts in (
        ("Why proposals wait", status.held_back),
        ("Counted above as approved or as ready, but not to this wiki", status.unwritable),
    ):
        if counts:
            _section(title, [(str(number), why) for why, number in counts.items()])
    _section(
        "Runs (UTC)",
        [
            (str(run.id), f"{run.started:{minute}}", run.task, run.scope[:60], _tally(run.decisions), run.state)
            for run in status.runs
        ],
        status.totals["runs"],
    )
    batches = []
    for batch in status.batches:
        kind, edits = f"undo of {batch.undoes}" if batch.undoes else "apply", _count(batch.edits, "edit")
        edits += f" and {_count(batch.repairs, 'repair')}" if batch.repairs else ""
        batches.append((batch.id, f"{batch.started:{minute}}", kind, edits, _tally(batch.outcomes), batch.state))
    _section("Batches (UTC)", batches, status.totals["batches"])
    _section("Reverts", [(_claim(record),) for record in status.reverts], status.totals["reverts"])
    if status.barred:
        _section("Barred reviewers (UTC)", [(name, f"since {at:{minute}}") for name, at in status.barred.items()])
    if status.unsettled:
        rows = [(edit.item, f"batch {edit.batch}", UNSETTLED[edit.stage]) for edit in status.unsettled]
        _section("Unfinished edits, which the next `apply --write` checks", rows)


def _section(title: str, rows: Sequence[tuple[str, ...]], total: int = 0) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    _say(title if rows else f"{title}: none")
    for row in rows:
        _say("  " + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())
    if total > len(rows):
        _say(f"  These are the latest {len(rows)} of {total}; --last {total} shows all.")


def _claim(record: Record) -> str:
    subject, target = record.proposal.subject, record.proposal.target
    assert target
    relation = record.proposal.task.about.relation.format(directions=in_words(record.directions))
    replaced = f" (in place of {in_words(record.proposal.replaces)})" if record.proposal.replaces else ""
    return f"{subject.id} {subject.label}, {relation} {target.id} {target.label}{replaced}"


def _tally(counts: Mapping[str, int]) -> str:
    return (
        ", ".join(f"{number} {PLAIN_WORDS.get(name, name)}" for name, number in counts.items() if number)
        or "no proposals"
    )


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _say(line: str) -> None:
    print(printable(line), flush=True)
