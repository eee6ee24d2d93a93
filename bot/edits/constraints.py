"""The constraints that the wiki states on its properties, as far as they can be judged from one item."""

from collections.abc import Iterator
from typing import NamedTuple

from cachetools import TTLCache

from bot.domain.edits import Step
from bot.domain.outcomes import Forbidden, Invalid, Outcome
from bot.domain.statements import Json, entity_in, qualifiers_of, snaks_of, statements_of
from bot.edits.repository import Repository
from bot.settings.editing import ConstraintIds

KEPT_SECONDS = 300


class Use(NamedTuple):
    """A snak that a step adds, and the item that stands for its place in the statement."""

    snak: Json
    scope: str


class Constraints:
    def __init__(self, repository: Repository, ids: ConstraintIds) -> None:
        self._repository, self._ids = repository, ids
        self._properties: TTLCache[str, Json] = TTLCache(maxsize=100, ttl=KEPT_SECONDS)

    def obstacle(self, step: Step, entity: Json) -> Outcome | None:
        assert step.after
        main, uses = step.after["mainsnak"]["property"], self._new_uses(step.after, step.before)
        properties = self._read({main, *(use.snak["property"] for use in uses)})
        if missing := [id_ for id_, each in properties.items() if "missing" in each]:
            return Invalid(f"the wiki has no property {missing[0]}; see the settings under `ids`")
        for use in uses:
            for rule in self._rules(properties[use.snak["property"]], entity):
                if problem := self._against_use(rule, use, step.after, entity):
                    return Forbidden(f"{use.snak['property']} {problem}")
        for rule in self._rules(properties[main], entity):
            if problem := self._against_qualifiers(rule, uses, is_new=step.before is None):
                return Forbidden(f"{main} {problem}")
        return None

    def _read(self, wanted: set[str]) -> dict[str, Json]:
        known = {id_: kept for id_ in wanted if (kept := self._properties.get(id_))}
        fresh = self._repository.entities(wanted - known.keys(), "info|claims")
        self._properties.update(fresh)
        return known | fresh

    def _new_uses(self, after: Json, before: Json | None) -> list[Use]:
        ids, old = self._ids, list(snaks_of(before)) if before else []
        scopes = [ids.as_main_value, *[ids.as_qualifier] * len(qualifiers_of(after))]
        uses = [Use(snak, scopes[n] if n < len(scopes) else ids.as_reference) for n, snak in enumerate(snaks_of(after))]
        return [use for use in uses if use.snak not in old]

    def _rules(self, property_: Json, entity: Json) -> Iterator[Json]:
        """Those that bind this item: not deprecated, not a mere suggestion, and with no exception for it."""
        ids = self._ids
        for rule in statements_of(property_, ids.constraint):
            waived = entity["id"] in _listed(rule, ids.exception) or ids.suggestion in _listed(rule, ids.status)
            if rule["rank"] != "deprecated" and not waived:
                yield rule

    def _against_use(self, rule: Json, use: Use, statement: Json, entity: Json) -> str | None:
        ids, kind, value = self._ids, entity_in(rule["mainsnak"]), entity_in(use.snak)
        property_, items = use.snak["property"], _listed(rule, ids.listed_item)
        if (kind == ids.one_of and value not in items) or (kind == ids.none_of and value and value in items):
            return f"may not have the value {value}"
        if kind == ids.scope and use.scope not in _listed(rule, ids.listed_scope):
            return "may not be used in this part of a statement"
        if kind == ids.single_value and use.scope == ids.as_qualifier and len(statement["qualifiers"][property_]) > 1:
            return "takes a single value"
        if use.scope != ids.as_main_value:
            return None
        if kind == ids.single_value and _values(entity, property_):
            return "takes a single value"
        for other in _listed(rule, ids.listed_property) if kind == ids.conflicts_with else ():
            if other and (present := _values(entity, other)) and (not items or items & present):
                return f"conflicts with the item's {other}"
        return None

    def _against_qualifiers(self, rule: Json, uses: list[Use], *, is_new: bool) -> str | None:
        ids, kind = self._ids, entity_in(rule["mainsnak"])
        added = {use.snak["property"] for use in uses if use.scope == ids.as_qualifier}
        listed = _listed(rule, ids.listed_property)
        if kind == ids.allowed_qualifiers and added - listed:
            return f"does not allow the qualifier {min(added - listed)}"
        if kind == ids.required_qualifier and is_new and listed - added:
            return f"requires the qualifier {min(map(str, listed - added))}"
        return None


def _listed(rule: Json, parameter: str) -> set[str | None]:
    return {entity_in(snak) for snak in qualifiers_of(rule) if snak["property"] == parameter}


def _values(entity: Json, property_: str) -> set[str | None]:
    return {entity_in(each["mainsnak"]) for each in statements_of(entity, property_) if each["rank"] != "deprecated"}
