"""QuickStatements commands, for editors without a bot account.

QuickStatements finds a statement by its value, takes the last one that matches, and creates it if there is none. It
checks nothing, so whatever it could get wrong is left out here.
"""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime, timedelta

from bot.domain.compass import in_words
from bot.domain.proposals import Proposal, TaskName
from bot.review.cards import Card, card_of, status_in_words
from bot.settings import Settings
from bot.store.queue import Filter, Queue, Status
from bot.store.records import Record
from bot.store.tables import now

WRITABLE = (Status.APPROVED, Status.WRITE)
FRESH_FOR = timedelta(days=2)
"""The older the reading, the likelier that a border was deleted since, which QuickStatements would bring back."""


def commands(
    queue: Queue, wanted: Filter, settings: Settings, leave_out: Callable[[Card, str], None], *, trust_snapshot: bool
) -> Iterator[str]:
    for records in queue.pages(wanted):
        readings = queue.last_readings(records)
        for record in records:
            card = card_of(record, settings)
            when, found = readings.get(record.id, (None, []))
            if obstacle := _unfit(card, trust_snapshot) or _outdated(card, when, found):
                leave_out(card, obstacle)
            elif when:
                yield "\t".join(_fields(record, card, when, settings)) + "\n"


def _unfit(card: Card, trust_snapshot: bool) -> str:
    if card.status not in WRITABLE:
        return f"its status is “{status_in_words(card.status)}”"
    if card.foreign and card.wiki:
        return card.foreign
    if card.foreign and not trust_snapshot:
        return f"{card.foreign}; if it is a fresh copy of the wiki that you will edit, add --trust-snapshot"
    if card.unknown_points:
        return f"no item is known for {in_words(card.unknown_points)}"
    return ""


def _outdated(card: Card, when: datetime | None, found: Iterable[Proposal]) -> str:
    """What the last reading of the item, which may be later than the approval, has against the command."""
    same = [each for each in found if each.target and each.target.id == card.target.id]
    if len(same) > 1:
        return f"the item has {len(same)} statements with that value, and QuickStatements could pick the wrong one"
    if when is None or now() - when > FRESH_FOR:
        return f"the item was not read in the last {FRESH_FOR.days} days; run again first"
    if not same or same[0].statement != card.statement:
        return "the item has changed since it was proposed"
    return f"the last run skipped it ({same[0].skipped})" if same[0].skipped else ""


def _fields(record: Record, card: Card, read: datetime, settings: Settings) -> Iterator[str]:
    """Ids, a percent-encoded URL and a date: no outside text can reach a command."""
    ids = settings.ids
    yield from (card.subject.id, ids.shares_border if card.task is TaskName.BORDERS else ids.located_in, card.target.id)
    for point in card.directions:
        yield from (ids.direction, ids.points[point])
    quote = next(iter(record.proposal.quotes), None)
    if quote and quote.site in ids.wikipedias and card.source_url and not record.correction:
        reference = {
            ids.imported_from: ids.wikipedias[quote.site],
            ids.import_url: f'"{card.source_url}"',
            ids.retrieved: f"+{read:%Y-%m-%d}T00:00:00Z/11",
        }
        for property_id, value in reference.items():
            yield from (f"S{property_id[1:]}", value)
