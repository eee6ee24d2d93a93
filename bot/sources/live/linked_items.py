"""Following links between items by cheap questions, each of which an index of the query service or the wiki answers."""

import logging
from collections.abc import Collection, Iterator
from functools import cached_property

from bot.domain.places import as_item_id
from bot.domain.statement_json import Json
from bot.sources.live.listing_journal import Journal
from bot.util.chunks import chunked
from bot.wiki.api import NAMES_PER_REQUEST, Wiki
from bot.wiki.errors import ServiceError
from bot.wiki.sparql import WITHOUT_IT, QueryService, QueryTooLarge

log = logging.getLogger(__name__)

AT_ONCE = 200
"""Values in one question."""


class Backlinks:
    def __init__(self, wikibase: Wiki, journal: Journal) -> None:
        self._wiki, self._journal = wikibase, journal

    def to(self, entity: str) -> Iterator[list[str]]:
        """The items that use this property or item anywhere, oldest first, a reply at a time."""
        position: Json | None = {}
        while position is not None:
            ids, position = self._page(entity, position)
            yield ids

    def _page(self, entity: str, position: Json) -> tuple[list[str], Json | None]:
        def ask() -> tuple[list[str], Json | None]:
            space = self._namespaces["wikibase-property" if entity.startswith("P") else "wikibase-item"]
            found, following = self._wiki.query_from(
                position,
                list="backlinks",
                bltitle=f"{space['name']}:{entity}".removeprefix(":"),
                blnamespace=self._namespaces["wikibase-item"]["id"],
                bllimit="max" if position else NAMES_PER_REQUEST,  # a run with a small --limit may need no more
            )
            ids = (as_item_id(page["title"].rpartition(":")[2]) for page in found.get("backlinks", ()))
            return [*filter(None, ids)], following

        return self._journal.answer(("backlinks", entity, position), tuple[list[str], Json | None], ask)

    @cached_property
    def _namespaces(self) -> dict[str, Json]:
        """By the kind of entity that they hold. Wikidata has its items in the main one; other wikis may not."""
        usual: dict[str, Json] = {"wikibase-item": {"id": 0, "name": ""}, "wikibase-property": {"name": "Property"}}
        spaces = next(self._wiki.query(meta="siteinfo", siprop="namespaces")).get("namespaces", {})
        return usual | {space.get("defaultcontentmodel"): space for space in spaces.values()}


class Graph:
    """Each query starts from given items and follows one property."""

    def __init__(self, service: QueryService, backlinks: Backlinks, journal: Journal) -> None:
        self._service, self._backlinks, self._journal = service, backlinks, journal

    def pointing(self, link: str, values: Collection[str], also: str = "", using: str = "") -> Iterator[list[str]]:
        """The items whose `link`, such as `wdt:P131`, leads to one of the values, and that fit the pattern `also`.

        A question that proves too large is split by its values. For a single value, the wiki's backlinks to it are
        put to the service instead, or those to the property `using`, if every item that is sought uses that.
        """
        for some in chunked(values, AT_ONCE):
            yield from self._split(f"?item {link} ?value . {also}", some, using)

    def descend(self, link: str, top: Collection[str], also: str = "") -> Iterator[list[str]]:
        """`top`, and then level by level all that leads to it by `link` and fits the pattern `also`."""
        seen, level = set(top), [*top]
        while level:
            yield level
            level = sorted({id_ for ids in self.pointing(link, level, also) for id_ in ids} - seen)
            seen.update(level)

    def _split(self, pattern: str, values: list[str], using: str) -> Iterator[list[str]]:
        question = f"{one_of('?value', values)} {pattern}"
        if (ids := self._ask(question)) is not None:
            yield ids
        elif half := len(values) // 2:
            yield from self._split(pattern, values[:half], using)
            yield from self._split(pattern, values[half:], using)
        else:
            for linking in filter(None, self._backlinks.to(using or values[0])):
                yield from self._among(linking, question)

    def _among(self, ids: list[str], question: str) -> Iterator[list[str]]:
        if (found := self._ask(f"{one_of('?item', ids)} {question}")) is not None:
            yield found
        elif half := len(ids) // 2:
            yield from self._among(ids[:half], question)
            yield from self._among(ids[half:], question)
        else:
            raise ServiceError(self._service.url, f"cannot answer even a query about one item. {WITHOUT_IT}")

    def _ask(self, pattern: str) -> list[str] | None:
        """None for a question that is too large."""

        def ask() -> tuple[list[str] | None]:
            try:
                return (self._service.items(pattern),)
            except QueryTooLarge as error:
                log.info("%s; asking for less", error)
                return (None,)

        return self._journal.answer(pattern, tuple[list[str] | None], ask)[0]


def one_of(variable: str, items: Collection[str]) -> str:
    return f"VALUES {variable} {{ {' '.join(f'wd:{item}' for item in items)} }}"
