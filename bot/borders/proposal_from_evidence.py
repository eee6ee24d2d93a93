"""One proposal from all the evidence on a border. It needs no model and no shapes, so `apply` can weigh again."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from msgspec.structs import replace

from bot.borders import doubts
from bot.borders.confidence import confidence
from bot.domain.bearings import Survey
from bot.domain.compass import Direction, in_words
from bot.domain.evidence import Bearing, Evidence, Quote, Stance, StatementBack, judged_afresh, stance_towards
from bot.domain.proposals import Proposal, Reason
from bot.domain.wikidata_ids import Vocabulary

NEIGHBOUR_ALONE_WITHIN = 45.0
"""How well the map must agree for a direction to be written from the neighbour's article alone."""

_OF_THE_BORDER = {doubt.kind for doubt in (*doubts.OF_THE_MAP, doubts.PARTIAL_STATEMENT, doubts.OWN_SENTENCE_UNREAD)}
"""The doubts that do not come from the evidence, and so are kept when the evidence is weighed again."""


def weighed(draft: Proposal, ids: Vocabulary) -> Proposal | None:
    """The draft with the directions, stances, doubts and confidence that its evidence gives. None if it gives none."""
    quotes = [piece for piece in draft.evidence if isinstance(piece, Quote)]
    backs = [piece for piece in draft.evidence if isinstance(piece, StatementBack)]
    sources: Sequence[Quote | StatementBack] = _followed(quotes, ids) or backs
    if not sources:
        return None
    directions = _directions(sources)
    others = judged_afresh([piece for piece in draft.evidence if piece not in sources], draft.survey, directions)
    evidence = (*(replace(piece, stance=Stance.SOURCE) for piece in sources), *others)
    reasons = [*_against(evidence, sources)]
    if unknown := [direction for direction in directions if direction not in ids.points]:
        reasons.append(doubts.UNKNOWN_POINT._replace(detail=in_words(unknown)))
    reasons += _unsure([source for source in sources if isinstance(source, Quote)])
    if _side(sources[0]) == "neighbour" and not _enough_alone(sources, evidence, draft.survey):
        reasons.append(doubts.NEIGHBOUR_ONLY)
    reasons += (doubt for doubt in draft.doubts if doubt.kind in _OF_THE_BORDER)
    if not any(piece.stance is Stance.AGREES for piece in evidence):
        reasons.append(doubts.UNSUPPORTED)
    return replace(
        draft,
        directions=directions,
        evidence=evidence,
        doubts=tuple(dict.fromkeys(reasons)),
        confidence=confidence(evidence),
    )


def reweighed(proposal: Proposal, stale: Collection[Quote], ids: Vocabulary) -> Proposal | None:
    """The proposal without the quotes that their articles no longer hold. Another article may now be followed."""
    left = tuple(piece for piece in proposal.evidence if piece not in stale)
    if len(left) == len(proposal.evidence):
        return proposal
    return weighed(replace(proposal, evidence=left), ids) if any(isinstance(p, Quote) for p in left) else None


def passage_of(article: Sequence[Quote]) -> list[Quote]:
    """The quotes of one article that count: the undoubted ones of the first section that has any, or else the first
    quote.
    """
    sure = [quote for quote in article if not quote.doubts]
    return [quote for quote in sure if quote.section == sure[0].section] or [*article[:1]]


def _followed(quotes: Sequence[Quote], ids: Vocabulary) -> list[Quote]:
    """What the one article that is followed says.

    The subject's article goes before the neighbour's, a sure reading before a doubted one, and directions that can be
    written before a compass point that has no item. Among equals the first language wins, which is English.
    """
    articles: defaultdict[tuple[str, str], list[Quote]] = defaultdict(list)
    for quote in quotes:
        articles[quote.site, quote.side].append(quote)

    def rank(said: list[Quote]) -> tuple[bool, ...]:
        unwritable = not said[0].doubts and not set(_directions(said)) <= ids.points.keys()
        return said[0].side == "neighbour", bool(said[0].doubts), unwritable

    return min(map(passage_of, articles.values()), key=rank, default=[])


def _directions(pieces: Sequence[Quote | StatementBack]) -> tuple[Direction, ...]:
    return tuple(dict.fromkeys(direction for piece in pieces for direction in piece.directions))


def _side(source: Quote | StatementBack) -> str:
    return source.side if isinstance(source, Quote) else "neighbour"


def _against(evidence: Sequence[Evidence], sources: Sequence[Quote | StatementBack]) -> Iterator[Reason]:
    """The contradictions, the map's first."""
    source, several = sources[0], len(_directions(sources)) > 1
    for piece in sorted(evidence, key=lambda piece: not isinstance(piece, Bearing)):
        if piece.stance is not Stance.CONTRADICTS:
            continue
        if isinstance(piece, Bearing):
            yield doubts.MAP_CONTRADICTS._replace(detail=f"{piece.direction} does not fit" if several else "")
        elif not (isinstance(piece, Quote) and isinstance(source, Quote)):
            yield doubts.STATEMENT_CONTRADICTS
        elif piece.side != source.side:
            yield doubts.ARTICLE_CONTRADICTS
        else:
            yield doubts.SELF_CONTRADICTORY if piece.site == source.site else doubts.LANGUAGE_CONTRADICTS


def _unsure(sources: Sequence[Quote]) -> Iterator[Reason]:
    for quote in sources:
        yield from [Reason(*parts) for parts in quote.doubt_parts] or map(Reason, quote.doubts)
        rest = _directions([other for other in sources if other is not quote])
        if rest and stance_towards(quote.directions, rest) is Stance.CONTRADICTS:
            yield doubts.SELF_CONTRADICTORY
        if quote.suspicion:
            yield Reason(quote.suspicion)


def _enough_alone(
    sources: Sequence[Quote | StatementBack], evidence: Sequence[Evidence], survey: Survey | None
) -> bool:
    """The neighbour's article suffices where it surely gives a single direction, and the map agrees closely."""
    [direction, *more] = _directions(sources)
    sure = all(isinstance(source, Quote) and not source.doubts for source in sources)
    on_the_map = any(isinstance(piece, Bearing) and piece.stance is Stance.AGREES for piece in evidence)
    return bool(
        sure and not more and on_the_map and survey and survey.sight(direction).misfit <= NEIGHBOUR_ALONE_WITHIN
    )
