"""Fetching the dossiers of some subjects from a source."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from msgspec.structs import replace

from bot.borders.age_rule import look_back
from bot.borders.dossier import ArticleClaims, Border, Dossier, OwnDirections, Side
from bot.borders.gather.articles import ReadArticle, articles_by_place
from bot.borders.gather.items import Places
from bot.borders.map_evidence import MappedPlace
from bot.borders.possible_neighbours import NAMED_LIKE_A_FEATURE, NO_NEIGHBOURS, Levels
from bot.domain.age_rule import AgeRule
from bot.domain.coverage_gaps import Gap, Lack, Search
from bot.domain.places import Item, Place, Statement, Unavailable
from bot.domain.proposals import HAS_DIRECTION, NO_ARTICLE, PARTLY_READ, Reason
from bot.settings import Settings
from bot.sources.base import Source
from bot.sources.parent_units import with_units_above


class Gatherer:
    """Fetches in a few rounds, each for the whole batch, and only what the round before showed to be needed.

    Make a new one for each batch.
    """

    def __init__(self, source: Source, settings: Settings, written: OwnDirections, *, audit: bool) -> None:
        self._source, self._settings, self._written = source, settings, written
        self._audit = audit
        self._age_rule = AgeRule(settings.gate.min_age_days, source.read_at)
        self._places = Places(source, settings)

    def gather(self, subjects: Sequence[Item]) -> dict[str, Dossier]:
        self._places.add(subjects)
        statements = {subject.id: [*self._with_skips(subject)] for subject in subjects}
        pairs = [(id_, each.target) for id_ in statements for each, skipped in statements[id_] if not skipped]
        # A finished place may lack neighbours too, so its articles are read for those.
        finished = [each.id for each in subjects if each.borders and not (self._audit or each.dissolved)]
        places = self._places.known([*(id_ for pair in pairs for id_ in pair), *finished])
        self._places.add(places)
        requests = self._places.requests(places)
        articles = articles_by_place(self._source, [*requests.values()])
        units = with_units_above(self._source, subjects)
        dossiers = {
            subject.id: Dossier(
                self._places.position(subject),
                [self._border(subject, *each, articles) for each in statements[subject.id]],
                self._places.regions(subject, units),
                (*self._unlocated(subject), *_strangers(subject, articles.get(subject.id, ()))),
            )
            for subject in subjects
        }
        self._keep_gaps_of_neighbours(dossiers)
        self._forget_own_statements(dossiers)
        self._add_shapes(dossiers.values())
        look_back(self._source, dossiers.values(), requests, self._age_rule)
        return dossiers

    def _with_skips(self, subject: Item) -> Iterator[tuple[Statement, Reason | None]]:
        """Each statement, and why it is not looked at."""
        chosen: dict[str | None, Statement] = {}
        # Of several for one neighbour: one for the whole place, then one that is done already, then the preferred.
        for statement in sorted(subject.borders, key=lambda s: (s.partial, not s.has_direction, s.rank != "preferred")):
            if statement.current:
                chosen.setdefault(statement.target, statement)
        for statement in subject.borders:
            neighbour = self._places.items.get(statement.target or "")
            reasons = {
                HAS_DIRECTION.kind: statement.has_direction and not self._audit,
                "has no direction": not statement.directions and self._audit,
                "deprecated": statement.rank == "deprecated",
                "ended": statement.ended,
                "starts in the future": statement.future,
                "no value or unknown value": not statement.target,
                "borders itself": statement.target == subject.id,
                "the place is dissolved": subject.dissolved,
                "the neighbour is dissolved": isinstance(neighbour, Item) and neighbour.dissolved,
                "the neighbour is listed twice": chosen.get(statement.target) is not statement and not self._audit,
            }
            absent = Reason.of("the neighbour", neighbour) if isinstance(neighbour, Unavailable) else None
            yield statement, next((Reason(kind) for kind, holds in reasons.items() if holds), absent)

    def _border(
        self,
        subject: Item,
        statement: Statement,
        skipped: Reason | None,
        articles: Mapping[str, Sequence[ReadArticle | Reason]],
    ) -> Border:
        neighbour = next(iter(self._places.known([statement.target])), None)
        if not neighbour:
            return Border(statement, skipped)
        gaps = tuple(self._gaps(subject, neighbour)) if statement.current else ()
        if skipped:
            return Border(statement, skipped, MappedPlace(self._places.described(neighbour)), gaps)
        said, searched = [], []
        sides: list[tuple[Side, Item, Item]] = [("subject", subject, neighbour), ("neighbour", neighbour, subject)]
        for side, place, other in sides:
            for article in (each for each in articles[place.id] if isinstance(each, ReadArticle)):
                site, title, found = article.site, article.title, article.found
                claims = tuple(claim for claim in found.claims if claim.neighbour == other.id)
                stood_days = self._age_rule.stood(article.timestamp)
                said += [ArticleClaims(site, title, article.revision, side, claims, stood_days)] if claims else []
                miss = claims[0].sentence if claims else found.misses.get(other.id, "")
                searched.append(Search(site, title, tuple(found.sections), miss))
        backs = (s for s in neighbour.borders if s.target == subject.id and s.current and not s.partial)
        return Border(
            statement,
            neighbour=self._places.position(neighbour),
            gaps=gaps,
            articles=tuple(said),
            searched=tuple(searched),
            unread=_unread(articles[subject.id], articles[neighbour.id]),
            statement_back=next((back for back in backs if back.directions), None),
        )

    def _gaps(self, subject: Item, neighbour: Item) -> Iterator[Gap]:
        yield from self._unlocated(neighbour)
        if not (subject.dissolved or neighbour.dissolved or any(s.target == subject.id for s in neighbour.borders)):
            yield Gap(Lack.STATEMENT_BACK, self._places.named(neighbour))

    def _unlocated(self, item: Item) -> Iterator[Gap]:
        if not (item.point or item.shape_page or item.dissolved):
            yield Gap(Lack.LOCATION, self._places.named(item))

    def _keep_gaps_of_neighbours(self, dossiers: Mapping[str, Dossier]) -> None:
        """No statement is missing between a place and a sea, its parent, or the like."""
        holders: list[tuple[str, Dossier | Border]] = [*dossiers.items()]
        holders += ((id_, border) for id_, dossier in dossiers.items() for border in dossier.borders)
        links = {(id_, gap.place.id) for id_, it in holders for gap in it.gaps if gap.lack is not Lack.LOCATION}
        self._places.fetch({other for _, other in links})
        pairs = {link: pair for link in links if len(pair := self._places.known(link)) == 2}
        levels = Levels(self._source, [item for pair in pairs.values() for item in pair], self._settings.neighbours)
        objections = {link: why.kind for link, pair in pairs.items() if (why := levels.objection(*pair))}
        wrong = {link for link, why in objections.items() if why in (*NO_NEIGHBOURS, NAMED_LIKE_A_FEATURE.kind)}
        for id_, it in holders:
            it.gaps = tuple(gap for gap in it.gaps if gap.lack is Lack.LOCATION or (id_, gap.place.id) not in wrong)

    def _forget_own_statements(self, dossiers: Mapping[str, Dossier]) -> None:
        """Drop the neighbours' statements whose direction this bot wrote: they would only echo its own reading."""
        backed = [
            (border, border.neighbour.place.id, subject)
            for subject, dossier in dossiers.items()
            for border in dossier.borders
            if border.neighbour and border.statement_back
        ]
        written = self._written({neighbour for _, neighbour, _ in backed}) if backed else ()
        for border, neighbour, subject in backed:
            if (neighbour, subject) in written:
                border.statement_back = None

    def _add_shapes(self, dossiers: Collection[Dossier]) -> None:
        mapped = [
            (dossier, border, border.neighbour)
            for dossier in dossiers
            for border in dossier.borders
            if border.neighbour and not border.skipped
            if border.articles or border.statement_back or self._audit or self._settings.map_silent
        ]
        ids = [position.place.id for dossier, _, neighbour in mapped for position in (dossier.subject, neighbour)]
        shapes = self._places.shapes(ids)
        for dossier, border, neighbour in mapped:
            dossier.subject = replace(dossier.subject, shape=shapes.get(dossier.subject.place.id))
            border.neighbour, border.with_shapes = replace(neighbour, shape=shapes.get(neighbour.place.id)), True


def _unread(ours: Sequence[ReadArticle | Reason], theirs: Sequence[ReadArticle | Reason]) -> Reason | None:
    refused = next((each for each in (*ours, *theirs) if isinstance(each, Reason) and each.is_failure), None)
    if refused or any(isinstance(article, ReadArticle) for article in ours):
        limits = (each.found.limit for each in ours if isinstance(each, ReadArticle) and each.found.limit)
        return refused or next((PARTLY_READ._replace(detail=limit) for limit in limits), None)
    return next((each for each in ours if isinstance(each, Reason) and each != NO_ARTICLE), NO_ARTICLE)


def _strangers(subject: Item, articles: Sequence[ReadArticle | Reason]) -> Iterator[Gap]:
    seen = {subject.id, *(border.target for border in subject.borders)}
    for article in (each for each in articles if isinstance(each, ReadArticle)):
        for id_, name in article.found.strangers.items():
            if id_ not in seen:
                seen.add(id_)
                yield Gap(Lack.STATEMENT, Place(id_, name), article.site)
