"""Entities of a Wikibase, in batches."""

from collections.abc import Collection, Iterator
from typing import Any, TypedDict

import msgspec
from msgspec import Raw

from bot.domain.places import Absence, Unavailable, as_item_id
from bot.domain.statement_json import Json
from bot.util.chunks import chunked
from bot.wiki.api import NAMES_PER_REQUEST, Value, Wiki
from bot.wiki.errors import ApiError, NoReply


class _Reply(TypedDict, total=False):
    entities: dict[str, Raw] | list[Any]  # PHP writes an empty object as []
    warnings: Any
    error: Json


def read_entities(
    wiki: Wiki, ids: Collection[str], limit: int, **filters: Value
) -> Iterator[tuple[str, Json | Unavailable]]:
    """Each id with its JSON as the wiki gives it, which may say `missing`. One over `limit` bytes is refused."""
    for id_, entity in read_undecoded(wiki, ids, limit, **filters):
        yield id_, entity if isinstance(entity, Unavailable) else msgspec.json.decode(entity)


def read_undecoded(
    wiki: Wiki, ids: Collection[str], limit: int, **filters: Value
) -> Iterator[tuple[str, Raw | Unavailable]]:
    """As `read_entities`, for a caller that needs only a small part of each."""
    # One malformed id would fail its whole batch.
    yield from ((id_, _refused(id_, "not an item id")) for id_ in ids if as_item_id(id_) != id_)
    for batch in wiki.in_batches((id_ for id_ in dict.fromkeys(ids) if as_item_id(id_) == id_), filters):
        while batch:
            answers = _read_batch(wiki, batch, limit, filters)
            yield from answers.items()
            batch = [id_ for id_ in batch if id_ not in answers]


def _read_batch(wiki: Wiki, ids: list[str], limit: int, filters: dict[str, Value]) -> dict[str, Raw | Unavailable]:
    """An answer for at least one of the ids: a reply that reaches its size cap leaves the others out."""
    try:
        reply = wiki.read("wbgetentities", _Reply, ids=ids, **filters)
    except ApiError as error:
        if error.error.get("id") not in ids:
            raise
        return {error.error["id"]: _refused(error.error["id"], error.info)}
    entities = reply.get("entities") or {}
    if answers := {id_: _within(limit, id_, entities[id_]) for id_ in ids if id_ in entities}:
        return answers
    if "truncated" not in str(reply.get("warnings")):
        raise NoReply(wiki.url, "answered without the entities that were asked for")
    if len(ids) > 1:
        return _read_batch(wiki, ids[:1], limit, filters)
    return {ids[0]: _refused(ids[0], "too large for the wiki's replies")}


def _within(limit: int, id_: str, entity: Raw) -> Raw | Unavailable:
    return Unavailable.too_large(id_, len(entity), limit) or entity


def _refused(id_: str, why: str) -> Unavailable:
    return Unavailable(Absence.REFUSED, f"{id_}: {why}")


def items_with_sitelinks(wiki: Wiki, site: str, titles: list[str]) -> dict[str, str]:
    """The item that links to each title. It knows every Wikipedia, but none of their redirects."""
    found: dict[str, str] = {}
    for batch in chunked(titles, NAMES_PER_REQUEST):
        reply = wiki.read("wbgetentities", sites=site, titles=batch, props="sitelinks", sitefilter=site)
        linked = (entity for entity in reply["entities"].values() if "missing" not in entity)
        found |= {entity["sitelinks"][site]["title"]: entity["id"] for entity in linked}
    return found
