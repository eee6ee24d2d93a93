"""One proposal from the evidence on a missing border. It needs no model and no shapes, so `apply` can weigh again."""

from collections.abc import Collection, Iterator, Sequence

from msgspec.structs import replace

from bot.borders import doubts
from bot.borders import proposal_from_evidence as of_directions
from bot.borders.neighbours import reasons
from bot.borders.readers import Wording
from bot.domain.compass import Direction
from bot.domain.evidence import Bearing, Evidence, Line, Quote, SharedBorder, Stance, StatementBack, judged
from bot.domain.proposals import Proposal, Reason
from bot.domain.wikidata_ids import Vocabulary

TWO_SOURCES, ONE_SOURCE, DOUBTED = 0.995, 0.95, 0.5
"""Confidences. They only sort the proposals: the doubts decide what waits."""

_CONTRADICTIONS = {
    doubt.kind
    for doubt in (
        doubts.MAP_CONTRADICTS,
        doubts.ARTICLE_CONTRADICTS,
        doubts.LANGUAGE_CONTRADICTS,
        doubts.STATEMENT_CONTRADICTS,
        doubts.SELF_CONTRADICTORY,
    )
}


def weighed(draft: Proposal, ids: Vocabulary) -> Proposal | None:
    """The draft with its direction, stances, doubts and confidence. None if nothing says that there is a border.

    A draft has the doubts about the pair itself, and its line on the map if that is clear.
    """
    quotes = [piece for piece in draft.evidence if isinstance(piece, Quote)]
    others = [piece for piece in draft.evidence if not isinstance(piece, Quote) and _speaks_for_it(piece)]
    asserting = [quote for quote in quotes if not Wording(quote.wording).is_vague]
    if not (asserting or others):
        return None

    unsure = [] if others or any(not quote.doubts for quote in asserting) else asserting
    directions, giving, against = _direction(draft, unsure, ids)
    cited = [piece for piece in giving if isinstance(piece, Quote)]
    if not cited and asserting and (not others or any(not quote.doubts for quote in asserting)):
        cited = [min(asserting, key=lambda quote: (bool(quote.doubts), quote.side == "neighbour"))]
    evidence = _with_stances(draft, [*dict.fromkeys([*giving, *cited, *others])], directions)

    of_the_reading = (Reason(*parts) for quote in unsure for parts in quote.doubt_parts)
    found = [*dict.fromkeys([*against, *draft.doubts, *of_the_reading])]
    sources = len(_independent_sources(asserting, others))
    confidence = DOUBTED if found else TWO_SOURCES if sources > 1 else ONE_SOURCE
    found = found or ([*_too_weak(evidence, directions)] if sources > 1 else [reasons.ONE_SOURCE])
    return replace(draft, directions=directions, evidence=evidence, doubts=tuple(found), confidence=confidence)


def reweighed(proposal: Proposal, stale: Collection[Quote], ids: Vocabulary) -> Proposal | None:
    """The proposal without these quotes. It keeps its doubts."""
    left = tuple(piece for piece in proposal.evidence if piece not in stale)
    return proposal if len(left) == len(proposal.evidence) else weighed(replace(proposal, evidence=left), ids)


def _speaks_for_it(piece: Evidence) -> bool:
    return isinstance(piece, StatementBack) or (isinstance(piece, SharedBorder) and piece.touch)


def _direction(
    draft: Proposal, unsure: Sequence[Quote], ids: Vocabulary
) -> tuple[tuple[Direction, ...], Sequence[Evidence], list[Reason]]:
    """The direction, the evidence that gives it, and what contradicts it.

    It is an article's, else the neighbour's statement's, else the map's. One that is contradicted, or that has no
    item, is left out: the borders task can take it up once the statement is there. Of doubted quotes, only
    those in `unsure` count, on which the border itself rests.
    """
    said = [it for it in draft.evidence if isinstance(it, Quote | StatementBack) and it.directions]
    sure = tuple(piece for piece in said if piece in unsure or not (isinstance(piece, Quote) and piece.doubts))
    if stated := of_directions.weighed(replace(draft, evidence=sure, doubts=()), ids):
        against = [doubt for doubt in stated.doubts if doubt.kind in _CONTRADICTIONS]
        if against or not set(stated.directions) <= ids.points.keys():
            return (), (), against
        giving = [_unjudged(piece) for piece in stated.evidence if piece.stance is Stance.SOURCE]
        return stated.directions, [piece for piece in sure if _unjudged(piece) in giving], []
    lines = [piece for piece in draft.evidence if isinstance(piece, Line) and piece.direction in ids.points]
    return (lines[0].directions, lines, []) if lines else ((), (), [])


def _unjudged(piece: Evidence) -> Evidence:
    return replace(piece, stance=Stance.SILENT)


def _with_stances(
    draft: Proposal, sources: Sequence[Evidence], directions: Sequence[Direction]
) -> tuple[Evidence, ...]:
    """What is cited, then what else was found, and the map last."""
    rest = [it for it in draft.evidence if it not in sources and not isinstance(it, Bearing)]
    agreeing = (it for it in rest if isinstance(it, Quote) and not it.doubts and not Wording(it.wording).is_vague)
    stances = dict.fromkeys(agreeing, Stance.AGREES)
    rest = [replace(it, stance=stances.get(it, Stance.SILENT)) if isinstance(it, Quote) else it for it in rest]
    survey = None if any(isinstance(piece, Line) for piece in sources) else draft.survey
    checks = judged(rest, survey, directions) if directions else rest
    return (*(replace(piece, stance=Stance.SOURCE) for piece in sources), *checks)


def _independent_sources(quotes: Sequence[Quote], others: Sequence[Evidence]) -> set[str]:
    """Wikipedias translate each other, so all articles are one source, along with a statement that came from one."""
    found = {"Wikipedia" for quote in quotes if not quote.doubts}
    for piece in others:
        if isinstance(piece, SharedBorder) and "" not in piece.data_sets:
            found.add("shapes")
        elif isinstance(piece, StatementBack) and not piece.inferred:
            found.add("Wikipedia" if piece.imported else "statement")
    return found


def _too_weak(evidence: Sequence[Evidence], directions: Sequence[Direction]) -> Iterator[Reason]:
    """A direction that is written unreviewed needs as much as in the other tasks."""
    if line := next((piece for piece in evidence if isinstance(piece, Line)), None):
        yield from [doubts.NO_SOURCE] * ("" in line.data_sets)
    elif directions and not any(isinstance(it, Bearing) and it.stance is Stance.AGREES for it in evidence):
        yield reasons.DIRECTION_UNCHECKED
