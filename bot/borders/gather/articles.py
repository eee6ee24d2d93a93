"""Reading the articles on some places, in each language that is worth it.

An article is read once, against all the neighbours of its own place. That one reading then serves every border of
the place, from either side.
"""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from functools import partial
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from bot.borders.readers import Found, read
from bot.domain.entity_json import SITES
from bot.domain.places import Absence, Article, Item, Unavailable, readable, site_language
from bot.domain.proposals import NO_ARTICLE, OTHER_ARTICLE, Reason
from bot.sources.base import Source
from bot.util.fingerprints import fingerprint

ROUNDS = 3
"""An article is read as it is, then with its templates expanded, then with the links that those held resolved."""


class ReadArticle(Struct, frozen=True):
    site: str
    title: str
    revision: int
    found: Found
    timestamp: datetime | None = None


class ArticleRequest(NamedTuple):
    place: Item
    neighbours: Sequence[Item]
    sites: Collection[str]
    newcomers: Sequence[Item] = ()
    """Further places to take for neighbours, though no statement says so."""
    sideless: bool = False
    """Whether to read the neighbours that an article names without a side, too."""


def articles_by_place(
    source: Source, requests: Sequence[ArticleRequest], *, settled: bool = False
) -> dict[str, list[ReadArticle | Reason]]:
    """For each place, its articles in the order of `SITES`, or why one could not be read.

    With `settled`, each is read in the revision that has stood.
    """
    articles: dict[str, list[ReadArticle | Reason]] = {request.place.id: [] for request in requests}
    for site in SITES:
        if present := [each for each in requests if site in each.sites and site in each.place.sitelinks]:
            for id_, article in _read_site(source, site, present, settled).items():
                articles[id_].append(article)
    return articles


def sites_worth_reading(source: Source, places: Collection[Item], countries: Collection[str]) -> dict[str, set[str]]:
    """The Wikipedias to read for each place.

    From live wikis these are the English one and those of the official languages of the place's country. All are read
    from a snapshot, for a country, and where the country or its languages are not known.
    """
    everywhere = {place.id: set(source.sites) for place in places}
    local = [place for place in places if source.metered and place.country and place.id not in countries]
    homes = _items(source, {place.country for place in local if place.country})
    languages = _items(source, {id_ for home in homes.values() for id_ in home.official_languages})
    for place in local:
        home = homes.get(place.country or "")
        spoken = (languages[id_].language_code for id_ in (home.official_languages if home else ()) if id_ in languages)
        if codes := {code.partition("-")[0] for code in spoken if code}:
            everywhere[place.id] = {site for site in source.sites if site_language(site) in {"en", *codes}}
    return everywhere


def _items(source: Source, ids: Collection[str]) -> dict[str, Item]:
    return readable(source.items(sorted(ids))) if ids else {}


def _read_site(
    source: Source, site: str, requests: Sequence[ArticleRequest], settled: bool
) -> dict[str, ReadArticle | Reason]:
    """Read articles on one Wikipedia.

    Between rounds, the links and templates that all of them need are fetched together.
    """
    titles = sorted({request.place.sitelinks[site] for request in requests})
    pages = source.settled(site, titles) if settled else source.articles(site, titles)
    results: dict[str, ReadArticle | Reason] = {}
    links: dict[str, set[str]] = {request.place.id: set() for request in requests}
    templates: dict[str, set[str]] = {request.place.id: set() for request in requests}
    linked: Mapping[str, str] = {}
    expanded: Mapping[str, str] = {}
    for number in range(ROUNDS):
        if number:
            linked = source.linked_items(site, sorted(set().union(*(links[r.place.id] for r in requests))))
            expanded = source.expansions(site, sorted(set().union(*(templates[r.place.id] for r in requests))))
        curious = []
        for request in requests:
            place, neighbours, sideless = request.place, [*request.neighbours, *request.newcomers], request.sideless
            article = _own(place, pages[place.sitelinks[site]])
            if isinstance(article, Reason):
                results[place.id] = article
                continue
            # Only the answers to its own questions, or its reading would depend on the rest of the batch.
            own_links, own_templates = _only(linked, links[place.id]), _only(expanded, templates[place.id])
            if number and not (own_links or own_templates):
                continue
            newcomers = fingerprint([each.id for each in request.newcomers])
            found = source.remembered(
                f"{site} {place.id} {number} {settled} {sideless} {newcomers}",
                (article.revision, place, neighbours, own_links, own_templates),
                Found,
                partial(read, replace(article, expansions=own_templates), place, neighbours, own_links, sideless),
            )
            results[place.id] = ReadArticle(site, article.title, article.revision, found, article.timestamp)
            if not (links[place.id].issuperset(found.links) and templates[place.id].issuperset(found.templates)):
                links[place.id].update(found.links)
                templates[place.id].update(found.templates)
                curious.append(request)
        if not (requests := curious):
            break
    return results


def _only(answers: Mapping[str, str], asked: Collection[str]) -> dict[str, str]:
    return {key: answers[key] for key in sorted(asked) if key in answers}


def _own(item: Item, page: Article | Unavailable) -> Article | Reason:
    if isinstance(page, Unavailable):
        return Reason.of("the article", page) if page.why is Absence.REFUSED else NO_ARTICLE
    if not page.item:
        return Reason(NO_ARTICLE.kind, f"its link leads to “{page.title}”, which belongs to no item")
    return page if page.item == item.id else Reason(OTHER_ARTICLE.kind, page.item)
