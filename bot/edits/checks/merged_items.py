"""Statements that name an item which was merged into another. They mean that other, and bots soon rewrite them."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from bot.domain.edits import Step
from bot.domain.statement_json import Json, entity_in, extended, find_statement, item_snak, parts, reference
from bot.edits.saving.wikibase_requests import Reader
from bot.store.borders import Record, ends_of

Merges = Mapping[str, str]
"""Former ids, and the item that each is now."""


def merges_behind(reader: Reader, records: Sequence[Record]) -> Merges:
    """What was merged into either end of a new statement. One that exists is known by its id, and needs no look."""
    ends = {end for record in records if not record.proposal.statement for end in ends_of(record.proposal)}
    pages = {each["pageid"]: each["id"] for each in reader.entities(ends).values() if "missing" not in each}
    return {merged.id: pages[merged.into] for merged in reader.merged_into(pages)}


def with_present_ids(entity: Json, merges: Merges) -> Json:
    """The entity as it will read once the values of its statements are rewritten."""
    if not (merges and entity.get("claims")):
        return entity
    claims = {name: [_rewritten(each, merges) for each in group] for name, group in entity["claims"].items()}
    return entity | {"claims": claims}


def after_a_merge(reader: Reader, step: Step, entity: Json) -> Step:
    """The step with the new id wherever its statement has that now, if the value that it wrote was merged."""
    current = find_statement(entity, step.statement)
    old, new = (entity_in(each["mainsnak"]) if each else None for each in (step.after, current))
    if not (old and new) or old == new or reader.entities([old])[old]["id"] != new:
        return step
    merges = {old: new}

    def as_it_is_now(cited: Json) -> Json:
        rewritten = reference(_with_present_id(snak, merges) for group in cited["snaks"].values() for snak in group)
        return rewritten if parts(extended(current or {}, references=[rewritten])) == parts(current) else cited

    before, after = (
        each and _rewritten(each, merges) | {"references": [*map(as_it_is_now, each.get("references", ()))]}
        for each in (step.before, step.after)
    )
    return replace(step, before=before, after=after)


def _rewritten(statement: Json, merges: Merges) -> Json:
    return statement | {"mainsnak": _with_present_id(statement["mainsnak"], merges)}


def _with_present_id(snak: Json, merges: Merges) -> Json:
    present = merges.get(entity_in(snak) or "")
    return item_snak(snak["property"], present) if present else snak
