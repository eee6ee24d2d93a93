"""Finding the pairs that lack a statement, and fetching what bears on them."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import zip_longest

from msgspec import Struct
from msgspec.structs import replace

from bot.borders import possible_neighbours
from bot.borders.age_rule import says_the_same
from bot.borders.dossier import ArticleClaims
from bot.borders.gather.articles import ArticleRequest, ReadArticle, articles_by_place
from bot.borders.gather.items import Places
from bot.borders.map_evidence import MappedPlace
from bot.borders.neighbours import reasons
from bot.borders.possible_neighbours import Levels
from bot.borders.readers import Claim, Wording
from bot.domain.age_rule import AgeRule, is_too_new
from bot.domain.places import Item, Place, Statement, Unavailable
from bot.domain.proposals import Reason
from bot.settings import Settings
from bot.sources.base import Source

MOST_CLAIMS = 4
"""Of one article on one border. More would only repeat them."""

Link = tuple[str, str]
"""A place, and another that may be its neighbour."""
Articles = list[ReadArticle | Reason]
StoredPairs = Callable[[Collection[str]], Collection[tuple[str, str]]]
"""Given some places, the subject and neighbour of each statement to or from them that an earlier run looked at."""


class End(Struct):
    position: MappedPlace
    regions: tuple[Place, ...] = ()
    statement: Statement | None = None
    """Its present statement that names the other end."""
    is_reported: bool = True
    """Whether it gets a proposal or a skip. One that has its statement does only if an earlier run said otherwise."""
    articles: tuple[ArticleClaims, ...] = ()
    """What its own articles say of the other end."""


class Pair(Struct):
    """All that bears on a border that one of its two places has no statement for. It is the same from either end."""

    ends: tuple[End, End]
    """The subject first."""
    skipped: Reason | None = None
    doubts: tuple[Reason, ...] = ()
    unread: Reason | None = None
    """Why an article could not be read."""


class Gatherer:
    """Fetches in a few rounds, each for the whole batch. Make a new one for each batch."""

    def __init__(self, source: Source, settings: Settings, stored: StoredPairs) -> None:
        self._source, self._settings, self._stored = source, settings, stored
        self._places = Places(source, settings)
        self._age_rule = AgeRule(settings.gate.min_age_days, source.read_at)
        self._named: dict[str, set[str]] = {}
        """For each place, the items that its articles give as neighbours though it has no statement for them."""

    def gather(self, subjects: Sequence[Item]) -> dict[str, list[Pair]]:
        self._places.add(subjects)
        stored = set(self._stored([subject.id for subject in subjects]))
        links = [link for link in self._candidates(subjects, stored) if self._is_open(link, stored)]
        items = self._places.known([id_ for link in links for id_ in link])
        self._places.add(items)
        links = [link for link in links if self._is_open(link, stored)]  # now that the merges around both are known
        ranks = Levels(self._source, items, self._settings.neighbours)
        pairs = {link: self._pair(link, stored, ranks) for link in links}
        self._add_shapes(pairs, ranks)
        self._add_articles({link: pair for link, pair in pairs.items() if not pair.skipped})
        dossiers: dict[str, list[Pair]] = {subject.id: [] for subject in subjects}
        for (subject, _), pair in pairs.items():
            dossiers[subject].append(pair)
        return dossiers

    def _candidates(self, subjects: Sequence[Item], stored: Collection[Link]) -> list[Link]:
        """Each subject with every item that an article, a statement, a shape or an earlier run puts beside it."""
        self._read_names(subjects)
        ids = {subject.id for subject in subjects}
        beside = self._named, self._source.bordering(ids), self._source.touching(subjects)
        links = {(id_, other) for id_ in ids for found in beside for other in found.get(id_, ())}
        links |= {(subject.id, other.id) for subject in subjects for other in self._places.neighbours(subject)}
        links |= {link for pair in stored for link in (pair, pair[::-1]) if link[0] in ids}
        self._places.fetch({other for _, other in links})
        return sorted(link for link in links if link[0] != link[1])

    def _is_open(self, link: Link, stored: Collection[Link]) -> bool:
        return link in stored or link[::-1] in stored or not (self._statements(link) and self._statements(link[::-1]))

    def _statements(self, link: Link) -> list[Statement]:
        """Those of the first place that name the second, or an item that was merged into it."""
        place, other = link
        named = (each for item in self._places.known([place]) for each in item.borders)
        return [each for each in named if other in (each.target, self._places.merged_into(each.target))]

    def _pair(self, link: Link, stored: Collection[Link], ranks: Levels) -> Pair:
        ends = self._end(link, stored, ranks), self._end(link[::-1], stored, ranks)
        if isinstance(other := self._places.items[link[1]], Unavailable):
            ends[1].is_reported = link[::-1] in stored
            return Pair(ends, Reason.of("the neighbour", other))
        sides = self._statements(link), self._statements(link[::-1])
        if any(side and not any(each.current for each in side) for side in sides):
            return Pair(ends, reasons.DENIED)
        if all(sides):
            return Pair(ends, reasons.HAS_STATEMENT)
        doubted = {reasons.SEVERAL_STATEMENTS: any(side[1:] for side in sides)} | {
            reasons.NO_VALUE._replace(detail=place.id): place.has_a_border_without_value
            for place in self._places.known(link)
        }
        return Pair(ends, doubts=tuple(filter(doubted.get, doubted)))

    def _end(self, link: Link, stored: Collection[Link], ranks: Levels) -> End:
        if not isinstance(item := self._places.items[link[0]], Item):
            return End(MappedPlace(Place(link[0], link[0])))
        present = (each for each in self._statements(link) if each.current)
        statement = min(present, key=lambda each: (each.partial, each.rank != "preferred"), default=None)
        regions = self._places.regions(item, ranks.units)
        return End(self._places.position(item), regions, statement, not statement or link in stored)

    def _add_shapes(self, pairs: Mapping[Link, Pair], ranks: Levels) -> None:
        """Whether the two are on one level is asked here, since a boundary file that has both tells it."""
        pairs = {link: pair for link, pair in pairs.items() if not pair.skipped}
        shapes = self._places.shapes([id_ for link in pairs for id_ in link])
        for link, pair in pairs.items():
            are_in_one_file = all(id_ in self._places.from_a_file for id_ in link)
            objection = ranks.objection(*self._places.known(sorted(link)), are_in_one_file=are_in_one_file)
            if objection and objection.kind in possible_neighbours.NO_NEIGHBOURS:
                pair.skipped = objection
                continue
            pair.doubts = (*filter(None, [objection]), *pair.doubts)
            for end in pair.ends:
                end.position = replace(end.position, shape=shapes.get(end.position.place.id))

    def _add_articles(self, pairs: Mapping[Link, Pair]) -> None:
        links = {each for link in pairs for each in (link, link[::-1])}
        self._read_names(self._places.known(sorted({place for place, _ in links})))
        latest = self._articles(links)
        said = {link: [*self._claims_on(articles, link[1])] for link, articles in latest.items()}
        young = {link for link, own in said.items() if own and all(map(self._is_young, own))}
        if young and not self._settings.neighbours.always_review:  # a reviewer needs no older revision
            for link, articles in self._articles(young, settled=True).items():
                older = {article.site: article for article in self._claims_on(articles, link[1])}
                said[link] = [_as_it_stood(article, older.get(article.site)) for article in said[link]]
        for link, pair in pairs.items():
            for end, side in zip(pair.ends, (link, link[::-1]), strict=True):
                end.articles = tuple(said[side])
            read = (each for side in sorted((link, link[::-1])) for each in latest[side])
            pair.unread = next((each for each in read if isinstance(each, Reason) and each.is_failure), None)

    def _read_names(self, places: Sequence[Item]) -> None:
        places = [place for place in places if place.id not in self._named]
        self._places.add(places)
        requests = [each._replace(sideless=True) for each in self._places.requests(places).values()]
        for id_, articles in articles_by_place(self._source, requests).items():
            self._named[id_] = {it for each in articles if isinstance(each, ReadArticle) for it in each.found.strangers}
        self._places.fetch({id_ for place in places for id_ in self._named[place.id]})

    def _articles(self, links: Collection[Link], *, settled: bool = False) -> dict[Link, Articles]:
        """The first place's articles, read with the second among its neighbours.

        One reading serves all that a place has a statement for or that its articles name. Any other has a reading of
        its own, so that the result is the same from either end and in any batch.
        """
        usual = self._places.requests(self._places.known(sorted({place for place, _ in links})))
        readings: dict[str, dict[tuple[str, ...], list[Link]]] = defaultdict(lambda: defaultdict(list))
        for place, other in sorted(links):
            added = {*self._named[place], other} - {each.id for each in usual[place].neighbours}
            readings[place][tuple(sorted(added))].append((place, other))
        found: dict[Link, Articles] = {}
        for some in zip_longest(*(own.items() for own in readings.values())):  # each place once at a time
            due = {served[0][0]: (added, served) for added, served in filter(None, some)}
            requests = [self._with(usual[place], added) for place, (added, _) in due.items()]
            for place, articles in articles_by_place(self._source, requests, settled=settled).items():
                found |= dict.fromkeys(due[place][1], articles)
        return found

    def _with(self, request: ArticleRequest, added: Sequence[str]) -> ArticleRequest:
        return request._replace(newcomers=self._places.known(added), sideless=True)

    def _claims_on(self, articles: Articles, other: str) -> Iterator[ArticleClaims]:
        for article in (each for each in articles if isinstance(each, ReadArticle)):
            if claims := _worth_checking([claim for claim in article.found.claims if claim.neighbour == other]):
                stood_days = self._age_rule.stood(article.timestamp)
                yield ArticleClaims(article.site, article.title, article.revision, "subject", claims, stood_days)

    def _is_young(self, article: ArticleClaims) -> bool:
        return is_too_new(article.stood_days, self._age_rule.days)


def _worth_checking(claims: Sequence[Claim]) -> tuple[Claim, ...]:
    """The sure ones that have a side. If none of them gives the border itself, also one other that does, or may."""
    claims = [_as_meant(claim) for claim in claims if not claim.link]
    sided = [claim for claim in claims if claim.directions and not claim.doubt][:MOST_CLAIMS]
    others = [claim for claim in claims if claim.wording.may_give_a_border(claim.doubt)]
    if others and all(claim.wording.is_vague for claim in sided):
        return min(others, key=lambda claim: bool(claim.doubt)), *sided
    return tuple(sided)


def _as_meant(claim: Claim) -> Claim:
    return replace(claim, wording=Wording.LIES) if claim.is_only_near and not claim.wording.is_vague else claim


def _as_it_stood(article: ArticleClaims, older: ArticleClaims | None) -> ArticleClaims:
    if not (older and says_the_same(article.claims, older.claims)):
        return article
    return replace(article, revision=older.revision, stood_days=older.stood_days)
