"""The neighbour and the other items that a statement names: whether they are gone, or stand against the edit."""

from collections.abc import Callable, Collection, Iterator, Mapping

from bot.domain.edit_outcomes import Invalid, Outcome
from bot.domain.entity_json import parse_item
from bot.domain.statement_json import Json, entity_in, snaks_of
from bot.domain.wikidata_ids import Vocabulary
from bot.edits.change_interface import Change
from bot.edits.checks.merged_items import Merges, with_present_ids
from bot.edits.saving.wikibase_requests import Reader, deleted_or_merged
from bot.store.borders import Record


def check_other_items(
    reader: Reader, ids: Vocabulary, changes: Mapping[int, Change], statements: Mapping[int, Json], merges: Merges
) -> Callable[[Record], Outcome | None]:
    """Read what the changes depend on and the statements to be sent name, all at once. Both are by proposal."""
    related = reader.entities({id_ for change in changes.values() for id_ in change.related}, "info|claims")
    places = {id_: parse_item(with_present_ids(entity, merges), ids, id_) for id_, entity in related.items()}
    others = {id_ for statement in statements.values() for id_ in _entities_named(statement)}
    others |= {change.target for change in changes.values()}
    named = related | reader.entities(others - related.keys())
    deleted = {id_ for id_, entity in named.items() if "missing" in entity}

    def obstacle(record: Record) -> Outcome | None:
        change = changes[record.id]
        gone = deleted_or_merged(named[change.target], change.target)
        fault = _fault_in(statements[record.id], deleted) if record.id in statements else None
        return gone or fault or change.obstacle_among(places)

    return obstacle


def _entities_named(statement: Json) -> Iterator[str]:
    """The properties and items, in its qualifiers and references too."""
    for snak in snaks_of(statement):
        yield snak["property"]
        if (value := entity_in(snak)) and value.startswith("Q"):
            yield value


def _fault_in(statement: Json, deleted: Collection[str]) -> Invalid | None:
    """A fault that the statement has already, and for which the wiki would refuse the bot's whole edit."""
    for id_ in _entities_named(statement):
        if id_ in deleted:
            return Invalid(f"the statement would name {id_}, which the wiki does not have")
    for snak in snaks_of(statement):
        if isinstance(value := snak.get("datavalue", {}).get("value"), str) and value != value.strip():
            return Invalid(f"the wiki no longer accepts the spaces around the statement's {snak['property']} “{value}”")
    return None
