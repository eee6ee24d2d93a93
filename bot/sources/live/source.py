"""The live wikis behind the `Source` protocol."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from datetime import UTC, datetime
from functools import cache, partial
from typing import Any, TypeVar

from msgspec import DecodeError, Raw
from msgspec.structs import replace

from bot.domain.age_rule import AgeRule
from bot.domain.entity_json import LABEL_LANGUAGES, SITES, decode_entity, is_dated_ahead, parse_item
from bot.domain.places import Absence, Article, Item, Shape, Unavailable, readable
from bot.domain.statement_json import Json
from bot.domain.wikidata_ids import Vocabulary
from bot.scope.options import Scope
from bot.settings import Settings
from bot.sources.base import Wanted
from bot.sources.dump import candidates_in_dump
from bot.sources.key_value_file import OnDemand
from bot.sources.live.cache import Cache, Download
from bot.sources.live.candidate_filter import Candidates
from bot.sources.live.listing_journal import Journal
from bot.sources.live.listing_queries import LISTERS
from bot.sources.shapes import ShapeIndex, simplified
from bot.util.errors import UsageError
from bot.util.fingerprints import fingerprint
from bot.util.stopping import Stop, Stopped
from bot.wiki.api import Value, Wiki
from bot.wiki.commons_maps import parse_shape
from bot.wiki.entities import read_entities, read_undecoded
from bot.wiki.older_revisions import read_settled
from bot.wiki.pages import download_articles, read_links, read_versions
from bot.wiki.sparql import QueryService
from bot.wiki.templates import read_expansions

T = TypeVar("T")

LISTED_BY = {"wikis", "part_of", "ids"}
"""The settings that bear on a listing."""


class LiveSource:
    metered = True
    _filters: dict[str, Value] = {
        "props": "info|labels|descriptions|aliases|sitelinks|claims",
        "languages": LABEL_LANGUAGES,
        "sitefilter": SITES,
    }

    def __init__(self, settings: Settings, scope: Scope, stop: Stop, kept: Cache) -> None:
        self.wiki = settings.wikis.wikibase
        self.sites: Collection[str] = tuple(settings.wikis.wikipedias)
        self.has_scope = bool(scope)
        self.read_at = datetime.now(UTC)
        self._age_rule = AgeRule(settings.gate.min_age_days, self.read_at)
        self._settings, self._scope, self._stop, self._cache = settings, scope, stop, kept
        self._service = QueryService(settings.wikis, stop)
        self._open = cache(lambda url: Wiki(url, settings, stop))

    def subjects(self, wanted: Wanted, *, resume: bool = False) -> Iterator[str]:
        scope = self._scope
        if scope.items:
            yield from scope.items
        elif scope.dump:
            yield from candidates_in_dump(scope.dump, wanted, self._settings, self._stop)
        else:
            listing = fingerprint(wanted, str(scope), self._settings.model_dump_json(include=LISTED_BY))
            journal = Journal(self._cache, listing, self._stop, resume=resume)
            lister = LISTERS[wanted](self, self._settings, self._open, self._service, journal)
            candidates = Candidates(wanted, self, self._settings, lister, journal)
            yield from candidates.find(scope.within, scope.of_class, everything=scope.everything)

    def items(self, ids: Collection[str]) -> Mapping[str, Item | Unavailable]:
        def versions(some: list[str]) -> Iterator[tuple[str, str]]:
            found = read_entities(self._open(self.wiki), some, self._settings.limits.entity, props="info")
            return ((id_, _version(entity)) for id_, entity in found if not isinstance(entity, Unavailable))

        def download(some: list[str]) -> Iterator[Download]:
            return (_item(id_, data, self._settings.ids) for id_, data in self._download_entities(some))

        load = self._current(f"item {self.wiki}", ids, Item, download, versions)
        return {id_: load(id_) for id_ in ids}

    def holders(self, property_id: str, codes: Collection[str]) -> Mapping[str, Collection[str]]:
        return self._service.holders(property_id, codes, self._settings.ids.end_time)

    def bordering(self, ids: Collection[str]) -> Mapping[str, Collection[str]]:
        return self._service.naming(self._settings.ids.shares_border, ids) if self._service.url else {}

    def touching(self, items: Collection[Item]) -> Mapping[str, Collection[str]]:
        """Commons cannot be searched by position, so only the neighbours of a place's neighbours are tried."""

        def beside(places: Iterable[Item]) -> set[str]:
            return {border.target for place in places for border in place.borders if border.target}

        mapped = [item for item in items if item.shape_page]
        near = readable(self.items(beside(mapped)))
        rings = {
            item.id: beside(near[id_] for id_ in beside([item]) if id_ in near) - beside([item]) for item in mapped
        }
        tried = readable(self.items({id_ for own, ring in rings.items() if ring - {own} for id_ in (own, *ring)}))
        index = ShapeIndex.of(self.shapes(tried.values())) if tried else None
        return {id_: ring.intersection(index.touching(id_)) for id_, ring in rings.items() if index}

    def leads(self, site: str, titles: Collection[str]) -> Mapping[str, Article | Unavailable]:
        return self._articles(site, titles, lead_only=True)

    def articles(self, site: str, titles: Collection[str]) -> Mapping[str, Article | Unavailable]:
        return self._articles(site, titles, lead_only=False)

    def settled(self, site: str, titles: Collection[str]) -> Mapping[str, Article | Unavailable]:
        wiki, latest = self._wikipedia(site), self.articles(site, titles)

        def download(some: list[str]) -> Iterator[Download]:
            yield from (Download(title, page) for title in some if isinstance(page := latest[title], Unavailable))
            pages = ((title, page) for title in some if isinstance(page := latest[title], Article))
            yield from (Download(*each) for each in read_settled(wiki, pages, self._age_rule, limit))

        limit = self._settings.limits.page
        return OnDemand(titles, self._current(f"settled {site} {wiki.url}", titles, Article, download))

    def linked_items(self, site: str, titles: Collection[str]) -> Mapping[str, str]:
        return self._looked_up(f"link {site}", titles, lambda some: read_links(self._wikipedia(site), some))

    def expansions(self, site: str, templates: Collection[str]) -> Mapping[str, str]:
        return self._looked_up(f"template {site}", templates, lambda some: read_expansions(self._wikipedia(site), some))

    def shapes(self, items: Collection[Item]) -> Mapping[str, Shape | Unavailable]:
        def download(some: list[str]) -> Iterator[Download]:
            for title, shape, version in self._download_shapes(some):
                yield Download(title, simplified(shape, title) if isinstance(shape, dict) else shape, version)

        commons = self._open(self._settings.wikis.commons)
        titles = {item.id: item.shape_page for item in items if item.shape_page}
        group = f"shape {self._age_rule.days:g} {commons.url}"
        load = self._current(group, titles.values(), dict, download, partial(read_versions, commons))
        mapped = (id_ for id_, title in titles.items() if f"{group} {title}" in self._cache)
        return OnDemand(mapped, lambda id_: load(titles[id_]))

    def remembered(self, name: str, inputs: object, kind: type[T], work: Callable[[], T]) -> T:
        return self._cache.remembered(name, inputs, kind, work)

    def _articles(self, site: str, titles: Collection[str], *, lead_only: bool) -> Mapping[str, Article | Unavailable]:
        if not titles:
            return {}
        wiki = self._wikipedia(site)

        def download(some: list[str]) -> Iterable[Download]:
            found = download_articles(wiki, site, some, self._settings.limits.page, lead_only=lead_only)
            return map(Download._make, found)

        group = f"{'lead' if lead_only else 'article'} {site} {wiki.url}"
        return OnDemand(titles, self._current(group, titles, Article, download, partial(read_versions, wiki)))

    def _download_entities(self, ids: list[str]) -> Iterator[tuple[str, Raw | Unavailable]]:
        return read_undecoded(self._open(self.wiki), ids, self._settings.limits.entity, **self._filters)

    def _download_shapes(self, titles: list[str]) -> Iterator[Download]:
        """The shape of a young page gets no version, since it changes as the page ages."""
        commons, limit, rule = self._open(self._settings.wikis.commons), self._settings.limits.shape, self._age_rule
        young = []
        for title, page, version in download_articles(commons, "commonswiki", titles, limit):
            if isinstance(page, Article) and rule.is_young(page.timestamp):
                young.append((title, replace(page, text="")))
            else:
                yield Download(title, _shape(page), version)
        for title, page in read_settled(commons, young, rule, limit):
            too_new = Unavailable(Absence.REFUSED, f"{title}: it has not stood for {rule.days:g} days")
            yield Download(title, too_new if page == Unavailable(Absence.MISSING) else _shape(page))

    def _looked_up(
        self, group: str, names: Collection[str], look_up: Callable[[list[str]], Mapping[str, str | None]]
    ) -> dict[str, str]:
        """Answers that have no revision, and that every run therefore asks for again."""

        def download(some: list[str]) -> list[Download]:
            found = look_up(some) if some else {}
            return [Download(name, found.get(name)) for name in some]

        load = self._current(group, names, str, download)
        return {name: value for name in names if (value := load(name)) is not None}

    def _current(
        self,
        group: str,
        names: Iterable[str],
        kind: type,
        download: Callable[[list[str]], Iterable[Download]],
        versions: Callable[[list[str]], Iterable[tuple[str, str]]] = lambda _: (),
    ) -> Callable[[str], Any]:
        """Bring these entries of the cache up to date. Returns a function that loads one."""
        refresh = partial(
            self._cache.refresh,
            group,
            [*names],
            lambda some: self._until_stop(download(some)),
            lambda some: self._until_stop(versions(some)),
        )
        refresh()
        return lambda name: self._cache.current(f"{group} {name}", kind, refresh)

    def _until_stop(self, values: Iterable[T]) -> Iterator[T]:
        for value in values:
            if self._stop:
                raise Stopped
            yield value

    def _wikipedia(self, site: str) -> Wiki:
        if site not in self.sites:
            raise UsageError(f"wikis.wikipedias: no address for {site}")
        return self._open(self._settings.wikis.wikipedias[site])


def _shape(page: Article | Unavailable) -> Shape | Unavailable | None:
    return parse_shape(page) if isinstance(page, Article) else None if page.why is Absence.MISSING else page


def _item(id_: str, data: Raw | Unavailable, ids: Vocabulary) -> Download:
    if isinstance(data, Unavailable):
        return Download(id_, data)
    try:
        entity = decode_entity(data, ids)
    except (DecodeError, UnicodeDecodeError, RecursionError) as error:
        return Download(id_, Unavailable(Absence.REFUSED, f"{id_}: not a Wikibase entity ({error})"))
    item = parse_item(entity, ids, id_)
    return Download(id_, item, "" if isinstance(item, Item) and is_dated_ahead(entity) else _version(entity))


def _version(entity: Json) -> str:
    """A text that changes with the entity. It includes the id, since a merge changes that."""
    if "missing" in entity:
        return "missing"
    return f"{entity.get('id')} {entity['lastrevid']}" if "lastrevid" in entity else ""
