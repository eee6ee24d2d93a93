"""A record of many edits, stored directly, since `apply` would take hours to make them."""

import secrets
from itertools import groupby

from bot.domain.edits import Edit, Purpose, Stage, Step
from bot.domain.proposals import State, TaskName
from bot.domain.references import citing_article
from bot.domain.statement_json import extended, item_snak
from bot.edits.checks.cited_articles import with_reference
from bot.settings import Settings
from bot.store import schema
from bot.store.borders import ends_of
from bot.store.database import now, writing
from bot.store.runs import Ending, Run, SubjectReading
from bot.store.serialization import as_json
from bot.store.write_policy import Policy
from bot.util.chunks import chunked


def record_as_written(engine, wiki, proposals, revision):
    """One edit for each subject, which left its item at this revision. Returns the number of edits."""
    settings, batch, count = Settings(), secrets.token_hex(8), 0
    run, by_subject = Run(engine, TaskName.BORDERS, wiki), groupby(proposals, lambda each: each.subject.id)
    with writing(engine) as connection:
        times = {"started": now(), "alive_until": now()}
        connection.execute(schema.batches.insert().values(id=batch, wiki=wiki, host="", pid=0, ending="done", **times))
    for some in chunked(((subject, [*made]) for subject, made in by_subject), 500):
        run.record({subject: SubjectReading("0", made) for subject, made in some}, Policy.of(settings))
        these, additions = schema.proposals.c.subject.in_(dict(some)), []
        with writing(engine) as connection:
            ids = {
                (row.subject, row.target): row.id for row in connection.execute(schema.proposals.select().where(these))
            }
            for subject, made in some:
                steps = tuple(_step(ids[ends_of(each)], each, settings) for each in made)
                body = as_json(Edit(batch, Purpose.ADD, subject, 0, revision - 1, steps, "", "Borderbot"))
                row = {"batch_id": batch, "wiki": wiki, "item": subject, "purpose": Purpose.ADD, "stage": Stage.DONE}
                row |= {"sent": now(), "revision": revision, "watched": revision, "body": body}
                edit = connection.execute(schema.edits.insert(), row).lastrowid
                additions += [{"proposal_id": step.proposal, "edit_id": edit} for step in steps]
            connection.execute(schema.additions.insert(), additions)
            written = {"state": State.WRITTEN, "outcome": State.WRITTEN, "followed": 0}
            connection.execute(schema.proposals.update().where(these), written)
        count += len(some)
    run.end(Ending.FINISHED)
    return count


def _step(id_, proposal, settings):
    ids, quote = settings.ids, proposal.quotes[0]
    before = {"id": proposal.statement, "rank": "normal", "mainsnak": item_snak(ids.shares_border, proposal.target.id)}
    after = extended(before, [item_snak(ids.direction, ids.points[each]) for each in proposal.directions])
    reference = citing_article(proposal, quote, quote.url("https://example.org/w/api.php"), now(), ids)
    return Step(id_, proposal.statement, before, with_reference(after, reference, settings))
