"""Faults that a statement already has, and for which the wiki would refuse the bot's whole edit."""

from collections.abc import Collection, Iterator

from bot.domain.outcomes import Invalid
from bot.domain.statements import Json, entity_in, snaks_of


def entities_named(statement: Json) -> Iterator[str]:
    """The properties and items, in its qualifiers and references too."""
    for snak in snaks_of(statement):
        yield snak["property"]
        if (value := entity_in(snak)) and value.startswith("Q"):
            yield value


def fault_in(statement: Json, deleted: Collection[str]) -> Invalid | None:
    for id_ in entities_named(statement):
        if id_ in deleted:
            return Invalid(f"the statement would name {id_}, which the wiki does not have")
    for snak in snaks_of(statement):
        if isinstance(value := snak.get("datavalue", {}).get("value"), str) and value != value.strip():
            return Invalid(f"the wiki no longer accepts the spaces around the statement's {snak['property']} “{value}”")
    return None
