"""Gathering all that bears on the borders of some subjects."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

from msgspec import Struct

from bot.borders.language import Claim, Language
from bot.borders.reading import claims_in, lead_of, location_sections_of
from bot.domain.places import Absence, Article, Item, Place, Shape, Statement, Unavailable
from bot.domain.proposals import Reason
from bot.sources.base import Source
from bot.text import Sentence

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
    shape: Shape | None = None

    @property
    def has_evidence(self) -> bool:
        return not self.skipped and bool(self.ours or self.theirs or self.statement_back)


class Dossier(Struct):
    subject: Item
    borders: list[Border]
    regions: tuple[Place, ...] = ()
    unread: Reason | None = None
    """Why the subject's article could not be read."""
    shape: Shape | None = None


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
        linked = self._linked(leads.values())
        for dossier in dossiers:
            subject = dossier.subject
            if isinstance(article := articles[subject.id], Reason):
                dossier.unread = article
            else:
                self._add_ours(dossier, article, leads[subject.id], linked)
            for border in dossier.borders:
                if border.skipped or not (neighbour := border.neighbour) or not leads.get(neighbour.id):
                    continue
                claims = claims_in(leads[neighbour.id], neighbour, [subject], self._language, linked)
                border.theirs = _account(articles[neighbour.id], [c for c in claims if not c.doubt and not c.link])

    def _add_sections(self, dossiers: Sequence[Dossier]) -> None:
        silent = [d for d in dossiers if not d.unread and any(not b.skipped and not b.ours for b in d.borders)]
        fetched = self._articles([dossier.subject for dossier in silent], self._source.articles)
        articles = {id_: article for id_, article in fetched.items() if isinstance(article, Article)}
        sections = {id_: location_sections_of(article, self._language) for id_, article in articles.items()}
        linked = self._linked(sections.values())
        for dossier in silent:
            if text := sections.get(dossier.subject.id):
                self._add_ours(dossier, articles[dossier.subject.id], text, linked)

    def _add_ours(
        self, dossier: Dossier, article: Article, text: Sequence[Sentence], linked: Mapping[str, str]
    ) -> None:
        # A former neighbour often has the name of a current one, and the article of today means the current one.
        neighbours = {b.neighbour.id: b.neighbour for b in dossier.borders if b.neighbour and b.statement.current}
        claims = claims_in(text, dossier.subject, [*neighbours.values()], self._language, linked)
        for border in dossier.borders:
            if not border.skipped and not border.ours:
                border.ours = _account(article, [c for c in claims if c.neighbour == border.statement.target])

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
        shapes = {
            id_: shape for id_, shape in self._source.shapes([*places.values()]).items() if isinstance(shape, dict)
        }
        for dossier, border, neighbour in mapped:
            dossier.shape, border.shape = shapes.get(dossier.subject.id), shapes.get(neighbour.id)

    def _articles(
        self, items: Collection[Item], fetch: Callable[[str, Collection[str]], Mapping[str, Article | Unavailable]]
    ) -> dict[str, Article | Reason]:
        site = self._language.site
        pages = fetch(site, sorted({item.sitelinks[site] for item in items if site in item.sitelinks}))
        return {item.id: _own_article(item, pages.get(item.sitelinks.get(site, ""))) for item in items}

    def _linked(self, texts: Collection[Sequence[Sentence]]) -> Mapping[str, str]:
        telling = (sentence for text in texts for sentence in text if self._language.may_name_a_side(sentence))
        return self._source.linked_items(
            self._language.site, sorted({link.target for s in telling for link in s.links})
        )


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
