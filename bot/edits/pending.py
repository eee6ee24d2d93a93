"""Which stored proposals are due to be written."""

from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa

from bot.domain.gate import Decision, decide
from bot.domain.proposals import State, TaskName
from bot.settings import Settings
from bot.store.additions import watched
from bot.store.ledger import unsettled
from bot.store.queue import Status, having
from bot.store.records import RECORDS, Record, fetch
from bot.store.tables import proposals, sightings

PAGE = 500


def pending(
    engine: sa.Engine,
    settings: Settings,
    run_id: int | None = None,
    *,
    here: bool | None = None,
    item: str | None = None,
) -> Iterator[Record]:
    """What a person approved, then what passes the gate under today's settings.

    It can be narrowed to what one run saw, to what belongs to this wiki or does not, and to one item.
    """
    query = RECORDS.where(proposals.c.subject == item) if item else RECORDS
    if here is not None:
        on_this_wiki = proposals.c.wiki == settings.wikis.wikibase
        query = query.where(on_this_wiki if here else ~on_this_wiki)
    if run_id is not None:
        query = query.where(sa.exists().where(sightings.c.proposal_id == proposals.c.id, sightings.c.run_id == run_id))
    yield from _in_pages(engine, query.where(proposals.c.state == State.APPROVED))
    confident = query.where(having(Status.WRITE, settings.gate))
    yield from (record for record in _in_pages(engine, confident) if _passes_unreviewed(record, settings))


def has_work(engine: sa.Engine, settings: Settings, run_id: int | None) -> bool:
    """Whether there is anything to write, to settle or to watch for reverts."""
    wiki = settings.wikis.wikibase
    return bool(
        unsettled(engine, wiki) or watched(engine, wiki, 1) or any(pending(engine, settings, run_id, here=True))
    )


def why_unwritable(record: Record, settings: Settings) -> str | None:
    if record.wiki == settings.wikis.wikibase:
        return None
    origins = {"": "its snapshot does not record a wiki", "demo": "it belongs to the demo"}
    return origins.get(record.wiki, f"it was read from {record.wiki}")


def _passes_unreviewed(record: Record, settings: Settings) -> bool:
    """A trial with lower thresholds, another model or review turned off must not become edits later."""
    proposal = record.proposal
    if proposal.task is TaskName.PART_OF and settings.part_of.always_review:
        return False
    if proposal.task is TaskName.BORDERS and proposal.model != settings.model.name:
        return False
    return decide(proposal, settings.gate).decision is Decision.WRITE


def _in_pages(engine: sa.Engine, query: sa.Select[Any]) -> Iterator[Record]:
    """No connection stays open while the caller works."""
    last = 0
    while True:
        with engine.connect() as connection:
            page = fetch(connection, query.where(proposals.c.id > last).order_by(proposals.c.id).limit(PAGE))
        yield from page
        if len(page) < PAGE:
            return
        last = page[-1].id
