"""What reviewers, runs and `apply` do to the store, and ways to look at the result."""

from bot.domain.compass import PRINCIPAL_POINTS
from bot.domain.edit_outcomes import Saved
from bot.domain.edits import Edit, Purpose, Step
from bot.domain.proposals import TaskName
from bot.domain.statement_json import extended, item_snak, snak
from bot.exchange.approval_report import ApprovalReport
from bot.exchange.quickstatements import commands
from bot.review.card_data import card_of
from bot.settings import Settings
from bot.store import statistics
from bot.store.database import writing
from bot.store.decisions import Refusal, Reviewer, Seen
from bot.store.pending import pending
from bot.store.queue import Filter, Queue
from bot.store.runs import Run, SubjectReading
from bot.store.schema import metadata
from bot.store.statistics import read_status
from bot.store.write_policy import WRITABLE, Policy
from tests.factories import WIKI, proposal, store
from tests.review.samples import records


def act(engine, reviewer, verb, record, *arguments, **options):
    """Returns the record, or the refusal."""
    with writing(engine) as connection:
        try:
            return getattr(Reviewer(connection, reviewer, PRINCIPAL_POINTS), verb)(
                Seen.of(record), *arguments, **options
            )
        except Refusal as refusal:
            return refusal


def dispute(engine):
    [record] = store(engine, [proposal()])
    act(engine, "Ada", "approve", record)
    return act(engine, "Bob", "reject", record, "an old border")


def edit_of(ledger, record, purpose=Purpose.ADD):
    before = {"id": "q1$aB", "rank": "normal", "mainsnak": item_snak("P47", "Q2")}
    step = Step(record.id, before["id"], before, extended(before, [snak("P3", "string", "北 🧭")]))
    return Edit(ledger.batch.id, purpose, record.proposal.subject.id, 1, 10, (step,), "summary", "Borderbot")


def intend(ledger, record, purpose=Purpose.ADD):
    ledger.batch.claim(record.proposal.subject.id)
    return ledger.intend(edit_of(ledger, record, purpose), [record])


def write(ledger, record):
    edit = ledger.saved_as(intend(ledger, record), 11)
    ledger.checked(edit, {record.id: Saved()})
    return edit


def verdict(engine, made):
    [(_, found)] = Run(engine, made.task, WIKI).record(
        {made.subject.id: SubjectReading("0", [made])}, Policy.of(Settings())
    )
    return found.decision, found.reason.kind


def answers(engine, settings, task=TaskName.BORDERS):
    """How many proposals would be written, by each part's account."""
    policy = Policy.of(settings)
    with engine.connect() as connection:
        queue, wanted, counts = Queue(connection, policy), Filter(WRITABLE), statistics.statuses(connection, policy)
        request = ApprovalReport(connection, settings, task).statuses
        return {
            len(list(pending(engine, policy))),
            queue.count(wanted),
            len(list(commands(queue, wanted, settings, lambda *_: None, trust_snapshot=True))),
            sum(counts[status] for status in WRITABLE),
            sum(request[status] for status in WRITABLE),
            sum(read_status(engine, policy, 1).proposals.get(status, 0) for status in WRITABLE),
            sum(card_of(record, settings).status in WRITABLE for record in records(engine)),
        }


def contents(engine):
    with engine.connect() as connection:
        return {table.name: set(connection.execute(table.select())) for table in metadata.sorted_tables}
