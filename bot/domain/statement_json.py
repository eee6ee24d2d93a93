"""Statements in Wikibase JSON, part by part. Wikibase only ever replaces one whole, so the merging is done here."""

import json
import unicodedata
import uuid
from collections.abc import Collection, Iterable, Iterator
from typing import Any, Literal, NamedTuple

Json = dict[str, Any]


PartKind = Literal["mainsnak", "rank", "qualifier", "reference"]


class Part(NamedTuple):
    """A piece of a statement, in a form that is equal however the wiki serialised it."""

    kind: PartKind
    content: str


def snak(property_id: str, kind: str, value: object) -> Json:
    return {"snaktype": "value", "property": property_id, "datavalue": {"type": kind, "value": value}}


def item_snak(property_id: str, item: str) -> Json:
    return snak(property_id, "wikibase-entityid", {"entity-type": "item", "numeric-id": int(item[1:]), "id": item})


def snak_as_text(snak: Json) -> str:
    """As JSON, without what the wiki adds to it."""
    return json.dumps({key: snak[key] for key in ("snaktype", "property", "datavalue") if key in snak}, sort_keys=True)


def reference(snaks: Iterable[Json]) -> Json:
    grouped: dict[str, list[Json]] = {}
    for each in snaks:
        grouped.setdefault(each["property"], []).append(each)
    return {"snaks": grouped, "snaks-order": [*grouped]}


def new_statement(subject: str, property_id: str, item: str) -> Json:
    """Its id is the same at every attempt, by any operator, so that a repeat can never make a second statement."""
    name = uuid.uuid5(uuid.NAMESPACE_URL, f"borderbot/{subject}/{property_id}/{item}")
    mainsnak = item_snak(property_id, item)
    return {"id": f"{subject}${str(name).upper()}", "type": "statement", "rank": "normal", "mainsnak": mainsnak}


def entity_in(snak: Json) -> str | None:
    """The item or property that a snak names, if it names one. Old revisions give only its number."""
    if snak.get("datavalue", {}).get("type") != "wikibase-entityid":
        return None
    value = snak["datavalue"]["value"]
    return str(value.get("id") or f"{'P' if value['entity-type'] == 'property' else 'Q'}{value['numeric-id']}")


def statements_of(entity: Json, property_id: str) -> list[Json]:
    return list((entity.get("claims") or {}).get(property_id, ()))


def values_of(entity: Json, property_id: str) -> set[str | None]:
    """The items that the entity's statements name, deprecated ones aside."""
    return {entity_in(each["mainsnak"]) for each in statements_of(entity, property_id) if each["rank"] != "deprecated"}


def find_statement(entity: Json, statement_id: str) -> Json | None:
    return next((each for each in _flat(entity.get("claims")) if each["id"] == statement_id), None)


def qualifiers_of(statement: Json) -> list[Json]:
    return _flat(statement.get("qualifiers"))


def snaks_of(statement: Json) -> Iterator[Json]:
    yield statement["mainsnak"]
    yield from qualifiers_of(statement)
    for reference in statement.get("references", ()):
        yield from _flat(reference["snaks"])


def parts(statement: Json | None) -> set[Part]:
    if statement is None:
        return set()
    return {
        *(_single(statement, kind) for kind in ("mainsnak", "rank")),
        *map(_qualifier, qualifiers_of(statement)),
        *map(_reference, statement.get("references", ())),
    }


def extended(statement: Json, qualifiers: Iterable[Json] = (), references: Iterable[Json] = ()) -> Json:
    """A copy with those of the qualifiers and references that it does not have yet."""
    present = parts(statement)
    return _holding(
        statement,
        [*qualifiers_of(statement), *(each for each in qualifiers if _qualifier(each) not in present)],
        [*statement.get("references", ()), *(each for each in references if _reference(each) not in present)],
    )


def without(statement: Json, dropped: Collection[Part]) -> Json:
    """A copy that lacks these qualifiers and references."""
    return _holding(
        statement,
        [each for each in qualifiers_of(statement) if _qualifier(each) not in dropped],
        [each for each in statement.get("references", ()) if _reference(each) not in dropped],
    )


def of_kind(kind: PartKind, some: Iterable[Part]) -> set[Part]:
    return {part for part in some if part.kind == kind}


def qualifier_parts(statement: Json | None, property_id: str) -> set[Part]:
    return {_qualifier(each) for each in qualifiers_of(statement or {}) if each["property"] == property_id}


def merge(old: Json | None, new: Json | None, current: Json | None, spare: Collection[Part] = ()) -> Json | None:
    """Make the change from `old` to `new` in `current`, where others may have edited since. None is no statement.

    Whatever others did prevails, and the parts in `spare` are never removed.
    """
    if old is None or current is None:
        return new if old is None and current is None else current
    before, after = parts(old), parts(new)
    dropped = before - after - set(spare)
    if new is None and parts(current) <= dropped:
        return None
    merged = without(current, dropped)
    if new is None:  # somebody has built on the statement, so it stays
        return merged
    for kind in ("mainsnak", "rank"):
        if _single(current, kind) in dropped:
            merged[kind] = new[kind]
    return extended(
        merged,
        [each for each in qualifiers_of(new) if _qualifier(each) not in before],
        [each for each in new.get("references", ()) if _reference(each) not in before],
    )


def _holding(statement: Json, qualifiers: list[Json], references: list[Json]) -> Json:
    grouped: dict[str, list[Json]] = {key: [] for key in statement.get("qualifiers-order", ())}
    for qualifier in qualifiers:
        grouped.setdefault(qualifier["property"], []).append(qualifier)
    grouped = {key: group for key, group in grouped.items() if group}
    lists = {"qualifiers": grouped, "qualifiers-order": list(grouped), "references": references}
    return {key: value for key, value in (statement | lists).items() if value}


def _flat(grouped: dict[str, list[Json]] | None) -> list[Json]:
    """All statements or snaks, out of their groups by property. PHP writes an empty object as [], hence `or {}`."""
    return [each for group in (grouped or {}).values() for each in group]


def _content(snak: Json) -> str:
    """A snak as text to compare.

    It is in NFC, since the API gives that form while a revision has the text as stored.
    """
    value = entity_in(snak) or snak.get("datavalue", {}).get("value")
    text = json.dumps([snak["property"], snak["snaktype"], value], sort_keys=True, ensure_ascii=False)
    return unicodedata.normalize("NFC", text)


def _single(statement: Json, kind: Literal["mainsnak", "rank"]) -> Part:
    return Part(kind, statement["rank"] if kind == "rank" else _content(statement["mainsnak"]))


def _qualifier(snak: Json) -> Part:
    return Part("qualifier", _content(snak))


def _reference(reference: Json) -> Part:
    return Part("reference", " ".join(sorted(map(_content, _flat(reference["snaks"])))))
