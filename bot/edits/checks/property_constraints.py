"""The constraints that the wiki states on its properties."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from cachetools import TTLCache

from bot.domain.edit_outcomes import Forbidden, Invalid, Outcome
from bot.domain.edits import Step
from bot.domain.statement_json import Json, entity_in, qualifiers_of, snaks_of, statements_of, values_of
from bot.domain.wikidata_ids import Vocabulary
from bot.edits.saving.wikibase_requests import Repository
from bot.settings import Settings

KEPT_SECONDS = 300


MOST_CLASSES = 1000
"""How many classes are looked at for one answer; the wiki's own check stops there too."""
CLASSES_KEPT_SECONDS = 3600


class Classes:
    """Whether an item belongs to a class, through any number of subclasses."""

    def __init__(self, repository: Repository, ids: Vocabulary) -> None:
        self._repository, self._ids = repository, ids
        self._known: TTLCache[str, dict[str, set[str]]] = TTLCache(maxsize=20 * MOST_CLASSES, ttl=CLASSES_KEPT_SECONDS)

    def leads_to(self, item: str, relations: Collection[str], classes: Collection[str | None]) -> bool:
        """Whether one of these properties of the item names one of the classes, or a subclass of one."""
        seen: set[str] = set()
        level = self._values({item}, relations)
        while level and len(seen) < MOST_CLASSES:
            if not level.isdisjoint(classes):
                return True
            seen |= level
            level = self._values(level, [self._ids.subclass_of]) - seen
        return False

    def _values(self, items: set[str], properties: Collection[str]) -> set[str]:
        found = {id_: kept for id_ in items if (kept := self._known.get(id_))}
        for id_, entity in self._repository.entities(items - found.keys(), "info|claims").items():
            relations = self._ids.instance_of, self._ids.subclass_of
            found[id_] = self._known[id_] = {each: set(filter(None, values_of(entity, each))) for each in relations}
        return {value for statements in found.values() for each in properties for value in statements[each]}


class SnakPosition(NamedTuple):
    """Where in a statement a snak stands: main value, qualifier or reference. Wikidata has two items for each."""

    used_as: str
    """In a property scope constraint, which says where a property may stand."""
    checked_on: str
    """In the scope of any constraint, which says where that constraint applies."""


class Use(NamedTuple):
    """A snak that a step adds."""

    snak: Json
    position: SnakPosition


class Constraints:
    def __init__(self, repository: Repository, settings: Settings) -> None:
        self._repository, self._classes = repository, Classes(repository, settings.ids)
        self._ids = ids = settings.editing.constraints
        self._properties: TTLCache[str, Json] = TTLCache(maxsize=100, ttl=KEPT_SECONDS)
        self._main = SnakPosition(ids.as_main_value, ids.checked_on_main_value)
        self._qualifier = SnakPosition(ids.as_qualifier, ids.checked_on_qualifiers)
        self._reference = SnakPosition(ids.as_reference, ids.checked_on_references)
        instance, subclass = settings.ids.instance_of, settings.ids.subclass_of
        self._relations: dict[str | None, list[str]] = {ids.as_instance: [instance], ids.as_subclass: [subclass]}
        self._relations[ids.as_instance_or_subclass] = [instance, subclass]

    def obstacle(self, step: Step, entity: Json) -> Outcome | None:
        if not (step.after and step.added):
            return None
        main, uses = step.after["mainsnak"]["property"], self._new_uses(step.after, step.before)
        properties = self._read({main, *(use.snak["property"] for use in uses)})
        if missing := [id_ for id_, each in properties.items() if "missing" in each]:
            return Invalid(f"the wiki has no property {missing[0]}; see the settings under `ids`")
        for use in uses:
            for rule in self._rules(properties[use.snak["property"]], entity, use.position):
                if problem := self._against_value(rule, use) or self._against_use(rule, use, step.after, entity):
                    return Forbidden(f"{use.snak['property']} {problem}")
        for rule in self._rules(properties[main], entity, self._main):
            if problem := self._against_qualifiers(rule, uses, is_new=step.before is None):
                return Forbidden(f"{main} {problem}")
        return None

    def _read(self, wanted: set[str]) -> dict[str, Json]:
        known = {id_: kept for id_ in wanted if (kept := self._properties.get(id_))}
        fresh = self._repository.entities(wanted - known.keys(), "info|claims")
        self._properties.update(fresh)
        return known | fresh

    def _new_uses(self, after: Json, before: Json | None) -> list[Use]:
        old = list(snaks_of(before)) if before else []
        leading = [self._main, *[self._qualifier] * len(qualifiers_of(after))]
        uses = [
            Use(snak, leading[n] if n < len(leading) else self._reference) for n, snak in enumerate(snaks_of(after))
        ]
        return [use for use in uses if use.snak not in old]

    def _rules(self, property_: Json, entity: Json, position: SnakPosition) -> Iterator[Json]:
        """The property's constraints that apply: in scope, not deprecated, not a mere suggestion, with no exception for
        the item.
        """
        ids = self._ids
        for rule in statements_of(property_, ids.constraint):
            waived = entity["id"] in _listed(rule, ids.exception) or ids.suggestion in _listed(rule, ids.status)
            if rule["rank"] != "deprecated" and not waived and self._in_scope(rule, position):
                yield rule

    def _in_scope(self, rule: Json, position: SnakPosition) -> bool:
        """A constraint's scope lists positions, kinds of entity, or both."""
        ids, scope = self._ids, _listed(rule, self._ids.constraint_scope)
        everywhere = {each.checked_on for each in (self._main, self._qualifier, self._reference)}
        usual = {self._main.checked_on} if entity_in(rule["mainsnak"]) == ids.conflicts_with else everywhere
        kinds_of_entity = scope - everywhere or {ids.checked_on_items}
        return position.checked_on in (everywhere & scope or usual) and ids.checked_on_items in kinds_of_entity

    def _against_value(self, rule: Json, use: Use) -> str | None:
        ids, kind, value = self._ids, entity_in(rule["mainsnak"]), entity_in(use.snak)
        items = _listed(rule, ids.listed_item)
        if (kind == ids.one_of and value not in items) or (kind == ids.none_of and value and value in items):
            return f"may not have the value {value}"
        if kind == ids.value_type and value and (classes := _listed(rule, ids.listed_class)):
            relations = [each for named in _listed(rule, ids.relation) for each in self._relations.get(named, ())]
            if relations and not self._classes.leads_to(value, relations, classes):
                return f"needs a value of the class {' or '.join(sorted(map(str, classes)))}, which {value} is not"
        return None

    def _against_use(self, rule: Json, use: Use, statement: Json, entity: Json) -> str | None:
        ids, kind, property_ = self._ids, entity_in(rule["mainsnak"]), use.snak["property"]
        if kind == ids.scope and use.position.used_as not in _listed(rule, ids.listed_scope):
            return "may not be used in this part of a statement"
        second_qualifier = use.position == self._qualifier and len(statement["qualifiers"][property_]) > 1
        second_statement = use.position == self._main and values_of(entity, property_)
        if kind == ids.single_value and (second_qualifier or second_statement):
            return "takes a single value"
        items = _listed(rule, ids.listed_item)
        for other in _listed(rule, ids.listed_property) if kind == ids.conflicts_with else ():
            if other and (present := values_of(entity, other)) and (not items or items & present):
                return f"conflicts with the item's {other}"
        return None

    def _against_qualifiers(self, rule: Json, uses: list[Use], *, is_new: bool) -> str | None:
        ids, kind = self._ids, entity_in(rule["mainsnak"])
        added = {use.snak["property"] for use in uses if use.position == self._qualifier}
        listed = _listed(rule, ids.listed_property)
        if kind == ids.allowed_qualifiers and added - listed:
            return f"does not allow the qualifier {min(added - listed)}"
        if kind == ids.required_qualifier and is_new and listed - added:
            return f"requires the qualifier {min(map(str, listed - added))}"
        return None


def _listed(rule: Json, parameter: str) -> set[str | None]:
    return {entity_in(snak) for snak in qualifiers_of(rule) if snak["property"] == parameter}
