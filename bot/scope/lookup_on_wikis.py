"""From a scope as the user typed it to one that holds QIDs alone."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from bot.domain.entity_json import parse_item
from bot.domain.places import Item, site_language
from bot.scope.item_lists import names_in_records
from bot.scope.name_parsing import ItemName, only_match
from bot.scope.options import Scope
from bot.settings import Settings
from bot.util.errors import UsageError
from bot.util.input_files import read_text
from bot.util.stopping import Stop
from bot.wiki.api import NAMES_PER_REQUEST, Wiki
from bot.wiki.entities import items_with_sitelinks, read_entities
from bot.wiki.pages import CATEGORY, category_members, read_links
from bot.wiki.sparql import BadQuery, QueryService

log = logging.getLogger(__name__)

LONGEST_QUERY = 200_000
"""Bytes."""


class ScopeResolver:
    """Looks up the names in a scope. A title without a language is looked up on `usual_site`."""

    def __init__(self, settings: Settings, usual_site: str, stop: Stop) -> None:
        self._settings, self._usual_site, self._stop = settings, usual_site, stop

    def resolve(self, scope: Scope) -> Scope:
        """Names, files, queries and categories become `items`; units and classes become QIDs."""
        names = [*scope.names(), *(name for path in scope.queries for name in self._results(path, scope.column))]
        items = self._items(names) + [id_ for text in scope.categories for id_ in self._members(text, scope.depth)]
        if items:
            return Scope(tuple(dict.fromkeys(items)))
        return replace(
            scope,
            within=tuple(self._items([ItemName.parse(text, "--within") for text in scope.within])),
            of_class=tuple(self._items([ItemName.parse(text, "--class") for text in scope.of_class])),
        )

    def _items(self, names: Sequence[ItemName]) -> list[str]:
        titles = defaultdict(list)
        for name in names:
            if not name.item:
                titles[name.site or self._usual_site].append(name.title)
        linked = {site: self._linked(site, batch) for site, batch in titles.items()}
        return [
            name.item or linked[name.site or self._usual_site].get(name.title) or self._labelled(name) for name in names
        ]

    def _linked(self, site: str, titles: list[str]) -> dict[str, str | None]:
        wikis = self._settings.wikis
        if site in wikis.wikipedias:
            return read_links(self._open(wikis.wikipedias[site]), titles)
        return {**items_with_sitelinks(self._open(wikis.wikibase), site, titles)}

    def _labelled(self, name: ItemName) -> str:
        """The item whose label or alias is exactly this."""
        settings, wikibase = self._settings, self._open(self._settings.wikis.wikibase)
        language = site_language(name.site) if name.site in settings.ids.wikipedias else settings.language
        reply = wikibase.read("wbsearchentities", search=name.title, language=language, limit=NAMES_PER_REQUEST)
        ids = [hit["id"] for hit in reply["search"] if hit["match"]["text"].casefold() == name.title.casefold()]
        entities = read_entities(wikibase, ids, settings.limits.entity)
        items = [parse_item(entity, settings.ids) for _, entity in entities if isinstance(entity, dict)]
        if found := only_match(name, [item for item in items if isinstance(item, Item)], language):
            return found
        site = name.site or self._usual_site
        raise UsageError(
            f"{name.where}: found nothing called {name.title!r}: no article on {site}, and no item's label"
        )

    def _results(self, path: Path, column: str | None) -> list[ItemName]:
        try:
            rows = QueryService(self._settings.wikis, self._stop).own_query(read_text(path, LONGEST_QUERY))
        except BadQuery as error:
            raise UsageError(f"--sparql {path}: {error}") from None
        if not (names := names_in_records(rows, path, column)):
            raise UsageError(f"--sparql {path}: the query has no results")
        return names

    def _members(self, text: str, depth: int) -> Iterator[str]:
        name = ItemName.parse(text, "--category")
        site = name.site or self._usual_site
        if name.item:
            raise UsageError(f"--category {text}: give the name or the address of a Wikipedia category")
        if site not in self._settings.wikis.wikipedias:
            raise UsageError(f"--category {text}: the setting wikis.wikipedias does not name {site}")
        wikipedia = self._open(self._settings.wikis.wikipedias[site])
        [page] = next(wikipedia.query(titles=name.title)).get("pages", [{}])[:1]
        level = {page["title"].partition(":")[2] if page.get("ns") == CATEGORY else name.title}
        seen, items = {*level}, list[str]()
        for _ in range(depth + 1):
            found = [category_members(wikipedia, category) for category in sorted(level)]
            items += [id_ for members, _ in found for id_ in members]
            level = {category for _, below in found for category in below} - seen
            seen |= level
        deeper = f"--depth {depth + 1} would add the articles of {len(level):,} more subcategories"
        if not items:
            raise UsageError(
                f"--category {text}: "
                + (f"no articles; {deeper}" if level else f"no such category on {site}, or an empty one")
            )
        if level:
            log.info("%s: %s", text, deeper)
        return iter(items)

    def _open(self, url: str) -> Wiki:
        return Wiki(url, self._settings, self._stop)
