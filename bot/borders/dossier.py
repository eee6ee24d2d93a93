"""Gathering all that bears on the borders of some subjects."""

import logging
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import islice

from msgspec import Struct, msgpack

from bot.borders.language import Claim, Language
from bot.borders.reading import claims_in, lead_of, location_sections_of
from bot.domain.places import Absence, Article, Item, Place, Statement, Unavailable
from bot.domain.proposals import Reason
from bot.sources.base import Source
from bot.text import Sentence

logger = logging.getLogger(__name__)

Written = Callable[[Collection[str]], Collection[tuple[str, str]]]
"""Given some subjects, the pairs of subject and neighbour whose direction this bot wrote."""


class Account(Struct, frozen=True):
    """What one revision of an article says of one border, as seen from the article's own place."""

    site: str
    title: str
    revision: int
    claims: tuple[Claim, ...]


class Border(Struct):
    statement: Statement
    neighbour: Item | None = None
    skipped: Reason | None = None
    ours: Account | None = None
    theirs: Account | None = None
    statement_back: Statement | None = None
    shape: bytes | None = None
    """GeoJSON as MessagePack, which takes a tenth of the memory."""

    @property
    def has_evidence(self) -> bool:
        return not self.skipped and bool(self.ours or self.theirs or self.statement_back)


class Dossier(Struct):
    subject: Item
    borders: list[Border]
    regions: tuple[Place, ...] = ()
    unread: Reason | None = None
    """Why the subject's article could not be read."""
    shape: bytes | None = None

    @property
    def neighbours(self) -> list[Item]:
        """Today's only: a former neighbour often has the name of a current one, which is what the article means."""
        return [*{b.neighbour.id: b.neighbour for b in self.borders if b.neighbour and b.statement.current}.values()]

    @property
    def unanswered(self) -> list[Border]:
        return [border for border in self.borders if not border.skipped and not border.ours]


class Gatherer:
    """Fetches in a few rounds, each for the whole batch, and only what the round before showed to be needed."""

    def __init__(self, source: Source, language: Language, written: Written, *, audit: bool = False) -> None:
        self._source, self._language, self._written, self._audit = source, language, written, audit

    def gather(self, subjects: Sequence[Item]) -> dict[str, Dossier]:
        dossiers = [Dossier(subject, [*self._borders(subject)]) for subject in subjects]
        busy = [dossier for dossier in dossiers if any(not border.skipped for border in dossier.borders)]
        self._add_neighbours(busy)
        busy = [dossier for dossier in busy if any(not border.skipped for border in dossier.borders)]
        self._add_leads(busy)
        self._add_sections(busy)
        self._add_statements_back(busy)
        self._add_shapes(busy)
        return {dossier.subject.id: dossier for dossier in dossiers}

    def _borders(self, subject: Item) -> Iterator[Border]:
        chosen: dict[str | None, Statement] = {}
        # Of several current statements for one neighbour: one that is done already, else the preferred, else the first.
        for statement in sorted(subject.borders, key=lambda s: (not s.directions, s.rank != "preferred")):
            if statement.current:
                chosen.setdefault(statement.target, statement)
        for statement in subject.borders:
            reasons = {
                "has a direction already": statement.directions and not self._audit,
                "has no direction": not statement.directions and self._audit,
                "deprecated": statement.rank == "deprecated",
                "ended": statement.ended,
                "no value or unknown value": not statement.target,
                "borders itself": statement.target == subject.id,
                "the neighbour is listed twice": chosen.get(statement.target) is not statement and not self._audit,
            }
            yield Border(statement, skipped=next((Reason(kind) for kind, holds in reasons.items() if holds), None))

    def _add_neighbours(self, dossiers: Sequence[Dossier]) -> None:
        """Skipped neighbours are fetched too: their names must not be taken for those of others."""
        regions = {d.subject.id: _regions(d.subject) for d in dossiers}
        wanted = {b.statement.target for d in dossiers for b in d.borders if b.statement.target}
        items: dict[str, Item | Unavailable] = {dossier.subject.id: dossier.subject for dossier in dossiers}
        items |= self._source.items(sorted(wanted.union(*regions.values()) - items.keys()))
        for dossier in dossiers:
            found = (items[id_] for id_ in regions[dossier.subject.id])
            dossier.regions = tuple(Place(r.id, r.label(self._language.code)) for r in found if isinstance(r, Item))
            for border in dossier.borders:
                neighbour = items.get(border.statement.target or "")
                if isinstance(neighbour, Item):
                    border.neighbour = neighbour
                elif neighbour and not border.skipped:
                    border.skipped = Reason.of("the neighbour", neighbour)

    def _add_leads(self, dossiers: Sequence[Dossier]) -> None:
        places = {d.subject.id: d.subject for d in dossiers}
        places |= {b.neighbour.id: b.neighbour for d in dossiers for b in d.borders if b.neighbour and not b.skipped}
        articles = self._articles(places.values(), self._source.leads)
        leads = {
            id_: lead_of(article, self._language) for id_, article in articles.items() if isinstance(article, Article)
        }
        for dossier in dossiers:
            if isinstance(article := articles[dossier.subject.id], Reason):
                dossier.unread = article
            for border in dossier.borders:
                if not border.skipped and (neighbour := border.neighbour) and leads.get(neighbour.id):
                    claims = claims_in(leads[neighbour.id], neighbour, [dossier.subject], self._language, {})
                    border.theirs = _account(articles[neighbour.id], [c for c in claims if not c.doubt and not c.link])
        self._add_ours(dossiers, articles, leads)

    def _add_sections(self, dossiers: Sequence[Dossier]) -> None:
        silent = [dossier for dossier in dossiers if not dossier.unread and dossier.unanswered]
        articles = self._articles([dossier.subject for dossier in silent], self._source.articles)
        sections = {
            id_: location_sections_of(article, self._language)
            for id_, article in articles.items()
            if isinstance(article, Article)
        }
        self._add_ours(silent, articles, sections)

    def _add_ours(
        self, dossiers: Sequence[Dossier], articles: Mapping[str, Article | Reason], texts: Mapping[str, list[Sentence]]
    ) -> None:
        """Links are resolved, at the cost of requests, only for texts whose names alone leave a neighbour open."""
        language = self._language
        readable = [(dossier, text) for dossier in dossiers if (text := texts.get(dossier.subject.id))]
        claims = {d.subject.id: claims_in(text, d.subject, d.neighbours, language, {}) for d, text in readable}
        links = {d.subject.id: _links_to_resolve(d, text, claims[d.subject.id], language) for d, text in readable}
        linked = self._source.linked_items(language.site, sorted(set().union(*links.values())))
        for dossier, text in readable:
            subject = dossier.subject
            if own := {title: linked[title] for title in links[subject.id] if title in linked}:
                claims[subject.id] = claims_in(text, subject, dossier.neighbours, language, own)
            for border in dossier.unanswered:
                about_it = [claim for claim in claims[subject.id] if claim.neighbour == border.statement.target]
                border.ours = _account(articles[subject.id], about_it)

    def _add_statements_back(self, dossiers: Sequence[Dossier]) -> None:
        backs = [
            (border, border.neighbour.id, statement)
            for dossier in dossiers
            for border in dossier.borders
            if border.neighbour and not border.skipped
            for statement in border.neighbour.borders
            if statement.target == dossier.subject.id and statement.directions and statement.current
        ]
        written = self._written({neighbour for _, neighbour, _ in backs}) if backs else ()
        for border, neighbour, statement in backs:
            if (neighbour, statement.target) not in written:
                border.statement_back = statement

    def _add_shapes(self, dossiers: Sequence[Dossier]) -> None:
        mapped = [
            (dossier, border, border.neighbour)
            for dossier in dossiers
            for border in dossier.borders
            if border.neighbour and (border.has_evidence or (self._audit and not border.skipped))
        ]
        places = {item.id: item for dossier, _, neighbour in mapped for item in (dossier.subject, neighbour)}
        waiting, shapes = iter(places.values()), {}
        while some := [*islice(waiting, 50)]:
            for id_, shape in self._source.shapes(some).items():
                if isinstance(shape, Unavailable):
                    logger.warning("%s: %s; its coordinates are used", id_, Reason.of("the shape", shape))
                else:
                    shapes[id_] = msgpack.encode(shape)
        for dossier, border, neighbour in mapped:
            dossier.shape, border.shape = shapes.get(dossier.subject.id), shapes.get(neighbour.id)

    def _articles(
        self, items: Collection[Item], fetch: Callable[[str, Collection[str]], Mapping[str, Article | Unavailable]]
    ) -> dict[str, Article | Reason]:
        site = self._language.site
        pages = fetch(site, sorted({item.sitelinks[site] for item in items if site in item.sitelinks}))
        return {item.id: _own_article(item, pages.get(item.sitelinks.get(site, ""))) for item in items}


def _links_to_resolve(
    dossier: Dossier, text: Sequence[Sentence], claims: Sequence[Claim], language: Language
) -> set[str]:
    sure = {claim.neighbour for claim in claims if not claim.link}
    if all(border.statement.target in sure for border in dossier.unanswered):
        return set()
    known = {neighbour.sitelinks.get(language.site) for neighbour in dossier.neighbours}
    return {target for sentence in text for target in language.links_near_sides(sentence) if target not in known}


def _regions(subject: Item) -> list[str]:
    parents = [statement.target for statement in subject.located_in if statement.current][:1]
    return [id_ for id_ in dict.fromkeys([*parents, subject.country]) if id_ and id_ != subject.id]


def _own_article(item: Item, page: Article | Unavailable | None) -> Article | Reason:
    if isinstance(page, Unavailable) and page.why is Absence.REFUSED:
        return Reason.of("the article", page)
    if not isinstance(page, Article):
        return Reason("no article")
    return page if page.item == item.id else Reason("the article belongs to another item", page.item or page.title)


def _account(article: Article | Reason, claims: Sequence[Claim]) -> Account | None:
    if not claims or isinstance(article, Reason):
        return None
    return Account(article.site, article.title, article.revision, tuple(claims))
