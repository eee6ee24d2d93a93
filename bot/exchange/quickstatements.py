"""QuickStatements commands, for editors without a bot account.

QuickStatements finds a statement by its value, takes the last one that matches, and creates it if there is none. It
checks nothing, so whatever it could get wrong is left out here.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, timedelta
from functools import cached_property

from bot.domain.compass import Direction, in_words
from bot.domain.edit_outcomes import Outcome, Setback
from bot.domain.evidence import StatementBack
from bot.domain.proposals import Proposal
from bot.domain.references import GREGORIAN, all_references, copied_qualifiers, quotes_for
from bot.domain.statement_json import Json, entity_in
from bot.domain.tasks import TaskName
from bot.edits.change_interface import change_for
from bot.edits.checks.item_history import RemovedBefore
from bot.edits.checks.merged_items import merges_behind, with_present_ids
from bot.edits.checks.neighbour_and_deleted_items import check_other_items
from bot.edits.checks.reviewer_vetoes import unseen_veto
from bot.edits.checks.statement_age import StatementAge
from bot.edits.saving.wikibase_requests import Reader, deleted_or_merged
from bot.review.card_data import Card, card_of, status_in_words
from bot.settings import Settings
from bot.store.borders import Record, ends_of
from bot.store.database import Engine, now
from bot.store.findings import LastReading, last_readings
from bot.store.pauses import pauses
from bot.store.queue import Filter, Queue
from bot.store.watch import last_account
from bot.store.write_policy import WRITABLE
from bot.util.errors import Failure
from bot.util.stopping import Stop
from bot.wiki.api import Wiki
from bot.wiki.errors import ServiceError

FRESH_FOR = timedelta(days=2)
"""The older the reading, the likelier that a border was deleted since, which QuickStatements would bring back."""
_ITEM_OR_DATE = re.compile(r"Q[0-9]+|[+-][0-9]+-[0-9]{2}-[0-9]{2}T00:00:00Z/[0-9]+")


def commands(
    queue: Queue,
    wanted: Filter,
    settings: Settings,
    leave_out: Callable[[Card, str], None],
    *,
    trust_snapshot: bool,
    wiki: "WikiCheck | None" = None,
) -> Iterator[str]:
    """`wiki` is asked about each command that came from a live run."""
    stopped = {task: "; ".join(pauses(queue.connection, settings, task)) for task in TaskName}
    for records in queue.pages(wanted):
        readings = last_readings(queue.connection, records)
        cards = {record.id: card_of(record, settings, policy=queue.policy) for record in records}
        obstacles = {
            it.id: _unfit(cards[it.id], it.proposal)
            or (veto.detail if (veto := unseen_veto(it)) else "")
            or ("" if it.is_reviewed else stopped[it.proposal.task])
            or _outdated(it, readings.get(it.id), trust_snapshot)
            for it in records
        }
        if wiki:
            fit = (each for each in records if each.wiki and not obstacles[each.id])
            obstacles |= wiki.obstacles([each for each in fit if not readings[each.id].from_snapshot])
        for record in records:
            if obstacles[record.id]:
                leave_out(cards[record.id], obstacles[record.id])
            else:
                yield "\t".join(_fields(record, cards[record.id], readings[record.id].at, settings)) + "\n"


class WikiCheck:
    """What `apply` checks of the items and their histories. It needs no login, and records nothing."""

    def __init__(self, engine: Engine, settings: Settings, stop: Stop) -> None:
        self._engine, self._settings, self._stop = engine, settings, stop

    def obstacles(self, records: Sequence[Record]) -> dict[int, str]:
        """By the records' ids."""
        by_item = defaultdict(list)
        for record in records:
            by_item[record.proposal.subject.id].append(record)
        try:
            found = [each for item, own in by_item.items() for each in self._on_item(item, own)]
        except (ServiceError, Setback) as error:
            raise Failure(f"cannot check what editors have removed: {error}. --offline exports without that") from None
        return {record.id: f"on the wiki, {outcome.detail}" for record, outcome in found if outcome}

    def _on_item(self, item: str, records: Sequence[Record]) -> Iterator[tuple[Record, Outcome | None]]:
        reader, settings = self._reader, self._settings
        merges = merges_behind(reader, records)
        entity = with_present_ids(reader.entity(item), merges)
        if gone := deleted_or_merged(entity, item):
            yield from ((record, gone) for record in records)
            return
        changes = {record.id: change_for(record, settings) for record in records}
        looks = RemovedBefore(reader, self._engine, settings).look(records, changes, entity, merges)
        among_others = check_other_items(reader, settings.ids, changes, {}, merges)
        age = StatementAge(reader, self._engine, settings)
        for record in records:
            change = changes[record.id]
            on_the_item = change.obstacle(entity) or looks[record.id].obstacle
            yield record, on_the_item or among_others(record) or age.obstacle(record, change, merges)

    @cached_property
    def _reader(self) -> Reader:
        """The bot's account is named so that its own undo is not taken for somebody's revert."""
        with self._engine.connect() as connection:
            account = last_account(connection, self._settings.wikis.wikibase)
        return Reader(Wiki(self._settings.wikis.wikibase, self._settings, self._stop), account or "")


def _unfit(card: Card, proposal: Proposal) -> str:
    if card.status not in WRITABLE:
        why = f" ({card.reasons[0]})" if card.is_open and card.reasons else ""
        return f"its status is “{status_in_words(card.status)}”{why}"
    if card.retracts:
        return "only the bot itself takes back its own edits"
    if card.task.about.replaces:
        return "QuickStatements would add the direction beside the one that it is to replace"
    if card.unknown_points:
        return f"no item is known for {in_words(card.unknown_points)}"
    if odd := [each["property"] for each in copied_qualifiers(proposal) if not _can_be_copied(each)]:
        return f"QuickStatements cannot copy the value of {in_words(odd)} exactly"
    return card.foreign if card.wiki else ""


def _outdated(record: Record, reading: LastReading | None, trust_snapshot: bool) -> str:
    """What the last reading of the item, which may be later than the approval, has against the command."""
    if reading is None or now() - reading.at > FRESH_FOR:
        return f"the item was not read in the last {FRESH_FOR.days} days; run again first"
    same = [each.suggested() for each in reading.proposals if ends_of(each) == ends_of(record.proposal)]
    if len(same) > 1:
        return f"the item has {len(same)} statements with that value, and QuickStatements could pick the wrong one"
    if not same or same[0].statement != record.proposal.statement:
        return "the item has changed since it was proposed"
    is_reviewers_own = record.correction and not quotes_for(record.proposal, record.directions)
    if same[0].skipped and not (same[0].is_silent and is_reviewers_own):
        return f"the last run skipped it ({same[0].skipped})"
    if copied_qualifiers(same[0]) != copied_qualifiers(record.proposal):
        return "the neighbour's statement has changed since it was approved"
    if not is_reviewers_own and _basis(same[0]) != _basis(record.proposal):
        return f"the article has changed since it was approved; it now gives “{same[0].claim()}”"
    is_turned_round = not record.correction and isinstance(record.proposal.source, StatementBack)
    if is_turned_round and type(same[0].source) is not StatementBack:
        return "it follows the neighbour's statement, which had no such direction at the last reading"
    if (reading.from_snapshot or not record.wiki) and not trust_snapshot:
        return "it was read from a snapshot; if that is a fresh copy of the wiki to be edited, add --trust-snapshot"
    return ""


def _basis(proposal: Proposal) -> tuple[set[Direction], list[tuple[str, str]]]:
    return set(proposal.directions), [(quote.site, quote.sentence) for quote in proposal.quotes]


def _fields(record: Record, card: Card, read: datetime, settings: Settings) -> Iterator[str]:
    """Ids, a percent-encoded URL and a date: no outside text can reach a command."""
    ids = settings.ids
    yield from (card.subject.id, getattr(ids, card.task.about.statement_property), card.target.id)
    for point in card.directions:
        yield from (ids.direction, ids.points[point])
    for snak in copied_qualifiers(record.proposal):
        yield from (snak["property"], _value(snak))
    for number, snaks in enumerate(all_references(record.proposal, record.directions, card.source_url, read, ids)):
        for place, snak in enumerate(snaks):
            begins_another = "!" if number and not place else ""
            yield from (f"{begins_another}S{snak['property'][1:]}", _value(snak))


def _can_be_copied(snak: Json) -> bool:
    """Only an item or a Gregorian date. QuickStatements would change other values, or they could hold any text."""
    value = snak.get("datavalue", {}).get("value")
    is_a_date = isinstance(value, dict) and "time" in value and value.get("calendarmodel", GREGORIAN) == GREGORIAN
    return bool((entity_in(snak) or is_a_date) and _ITEM_OR_DATE.fullmatch(_value(snak)))


def _value(snak: Json) -> str:
    value = snak["datavalue"]["value"]
    return entity_in(snak) or (f'"{value}"' if isinstance(value, str) else f"{value['time']}/{value['precision']}")
