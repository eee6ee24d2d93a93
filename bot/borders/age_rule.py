"""The age rule for what articles say of borders."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from bot.borders.dossier import ArticleClaims, Border, Dossier
from bot.borders.gather.articles import ArticleRequest, ReadArticle, articles_by_place
from bot.borders.proposal_from_evidence import reweighed
from bot.borders.readers import Claim
from bot.domain.age_rule import AgeRule, is_too_new
from bot.domain.compass import Direction
from bot.domain.evidence import Quote
from bot.domain.proposals import Proposal
from bot.domain.wikidata_ids import Vocabulary
from bot.sources.base import Source


def look_back(source: Source, dossiers: Iterable[Dossier], asked: Mapping[str, ArticleRequest], rule: AgeRule) -> None:
    """Where a border rests on a young revision, read the one that has stood, and cite that if it says the same.

    `asked` holds how each place's articles were read.
    """
    young = [
        (border, article, place.place.id)
        for dossier in dossiers
        for border in dossier.borders
        for article in _decisive_and_young(border, dossier, rule)
        if (place := dossier.subject if article.side == "subject" else border.neighbour)
    ]
    sites: dict[str, set[str]] = {}
    for _, article, id_ in young:
        sites.setdefault(id_, set()).add(article.site)
    older = articles_by_place(source, [asked[id_]._replace(sites=sites[id_]) for id_ in sites], settled=True)
    for border, article, id_ in young:
        for stood in (each for each in older[id_] if isinstance(each, ReadArticle) and each.site == article.site):
            if says_the_same(article.claims, stood.found.claims):
                settled = replace(article, revision=stood.revision, stood_days=rule.stood(stood.timestamp))
                border.articles = tuple(settled if each is article else each for each in border.articles)


def on_what_has_stood(proposal: Proposal, days: float, ids: Vocabulary) -> Proposal:
    """The proposal without its young quotes, if the others give the same directions.

    If that leaves a doubt on the same side's article, a person decides: a busy article would else wait for ever.
    """
    young = [piece for piece in proposal.evidence if isinstance(piece, Quote) and is_too_new(piece.stood_days, days)]
    left = reweighed(proposal, young, ids) if young and not proposal.doubts else None
    if not left or set(left.directions) != set(proposal.directions):
        return proposal
    is_doubted_reading = any(quote.doubts and quote.side == proposal.quotes[0].side for quote in left.quotes)
    return left if is_doubted_reading or not left.doubts else proposal


def _decisive_and_young(border: Border, dossier: Dossier, rule: AgeRule) -> Iterator[ArticleClaims]:
    """The young articles whose age can decide whether the border is written. Each may cost a request.

    Where the map can support a direction, one article that has stood is enough. Else it takes a second that agrees.
    """
    sure = [article for article in border.articles if _sure_directions(article)]
    if sure and all(each and (each.place.point or each.shape) for each in (dossier.subject, border.neighbour)):
        sure = _enough(sure, rule)
    return (article for article in sure if is_too_new(article.stood_days, rule.days))


def _enough(sure: Sequence[ArticleClaims], rule: AgeRule) -> list[ArticleClaims]:
    """The first article on its side for each set of directions, unless one that gives the same has stood."""
    alike: dict[frozenset[Direction], list[ArticleClaims]] = {}
    for article in (each for each in sure if each.side == sure[0].side):
        alike.setdefault(frozenset(_sure_directions(article)), []).append(article)
    return [same[0] for same in alike.values() if all(is_too_new(each.stood_days, rule.days) for each in same)]


def says_the_same(young: Iterable[Claim], older: Iterable[Claim]) -> bool:
    return _readings(young) <= _readings(older)


def _readings(claims: Iterable[Claim]) -> set[object]:
    """What must be the same in two revisions. The text around a passage may differ, if it raises no other doubt."""
    return {(it.neighbour, it.directions, it.sentence, it.doubt, it.link) for it in claims if it.is_read}


def _sure_directions(article: ArticleClaims) -> set[Direction]:
    return {direction for claim in article.claims if not claim.doubt for direction in claim.directions}
