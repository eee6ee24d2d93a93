"""From what was read to a proposal: the directions, each piece of evidence, the doubts and the confidence."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import groupby

from bot.borders import doubts
from bot.borders.dossier import Account, Border
from bot.borders.language import Claim
from bot.domain.compass import Direction, angle_between, in_words
from bot.domain.evidence import Bearing, Check, Evidence, Quote, Stance, StatementBack
from bot.domain.proposals import Reason
from bot.domain.vocabulary import Vocabulary

Scores = Mapping[tuple[str, str], float]

ENTAILED = 0.5
AGREES_WITHIN = 45.0
CONTRADICTS_BEYOND = 90.0


def believed(account: Account, scores: Scores) -> list[Claim]:
    """The claims that count: the sure ones, or failing those, the ones of the first sentence."""
    sure = [claim for claim in account.claims if not doubts_of(claim, scores)]
    return sure or [claim for claim in account.claims if claim.sentence == account.claims[0].sentence]


def quotes(
    account: Account, claims: Sequence[Claim], scores: Scores, stance: Stance, *, theirs: bool
) -> Iterator[Quote]:
    """A quote for each sentence, with its directions turned to be seen from the subject."""
    for sentence, group in groupby(claims, lambda claim: claim.sentence):
        same = list(group)
        questions = dict.fromkeys(claim.question for claim in same)
        yield Quote(
            account.site,
            account.title,
            account.revision,
            sentence,
            spans=tuple(sorted({span for claim in same for span in claim.spans}, key=lambda span: span.start)),
            side="neighbour" if theirs else "subject",
            section=same[0].section,
            wording=same[0].wording,
            directions=directions_of(same, theirs=theirs),
            checks=tuple(Check(*question, round(scores[question], 2)) for question in questions if question in scores),
            stance=stance,
        )


def directions_of(claims: Sequence[Claim], *, theirs: bool = False) -> tuple[Direction, ...]:
    return tuple(dict.fromkeys(d.opposite if theirs else d for claim in claims for d in claim.directions))


def stance_towards(directions: Collection[Direction], other: Collection[Direction]) -> Stance:
    """Two accounts of a long border may each name only a part of it, so one close pair is agreement."""
    gaps = [min(angle_between(ours.degrees, theirs.degrees) for theirs in other) for ours in directions]
    if min(gaps) > CONTRADICTS_BEYOND:
        return Stance.CONTRADICTS
    return Stance.AGREES if min(gaps) <= AGREES_WITHIN and max(gaps) <= CONTRADICTS_BEYOND else Stance.SILENT


def directions_back(border: Border, ids: Vocabulary) -> tuple[Direction, ...]:
    points = map(ids.point_of, border.statement_back.directions if border.statement_back else ())
    return tuple(point.opposite for point in points if point)


def their_side(border: Border, directions: Sequence[Direction], ids: Vocabulary) -> Iterator[Evidence]:
    """What the neighbour's article and the neighbour's statement say to these directions."""
    if account := border.theirs:
        stance = stance_towards(directions, directions_of(account.claims, theirs=True))
        yield from quotes(account, account.claims, {}, stance, theirs=True)
    if border.statement_back and (back := directions_back(border, ids)):
        stance = stance_towards(directions, back)
        # A direction imported from Wikipedia may be this bot's, run by someone else: it can only speak against.
        echo = border.statement_back.imported and stance is Stance.AGREES
        yield StatementBack(border.statement_back.id, back, stance=Stance.SILENT if echo else stance)


def read_from(
    border: Border, scores: Scores, ids: Vocabulary
) -> tuple[tuple[Direction, ...], list[Evidence], list[Reason]]:
    """The directions to propose, the textual evidence and the doubts about the reading."""
    if account := border.ours or border.theirs:
        theirs, claims = not border.ours, believed(account, scores)
        directions = directions_of(claims, theirs=theirs)
        evidence: list[Evidence] = [*quotes(account, claims, scores, Stance.SOURCE, theirs=theirs)]
        evidence += (
            piece for piece in their_side(border, directions, ids) if not (theirs and isinstance(piece, Quote))
        )
        found = [doubt for claim in claims for doubt in doubts_of(claim, scores)]
        said = [piece.directions for piece in evidence if isinstance(piece, Quote) and piece.stance is Stance.SOURCE]
        if any(stance_towards(said[0], other) is Stance.CONTRADICTS for other in said[1:]):
            found.append(doubts.SELF_CONTRADICTORY)
        return directions, evidence, [doubts.NEIGHBOUR_ONLY] * theirs + found
    back = directions_back(border, ids)
    if not back or not border.statement_back:
        return (), [], []
    return back, [StatementBack(border.statement_back.id, back, stance=Stance.SOURCE)], [doubts.NEIGHBOUR_ONLY]


def all_doubts(
    directions: Sequence[Direction],
    evidence: Sequence[Evidence],
    read: Sequence[Reason],
    located: bool,
    ids: Vocabulary,
) -> tuple[Reason, ...]:
    """Every doubt, gravest first."""
    against = {
        Bearing: doubts.MAP_CONTRADICTS,
        Quote: doubts.ARTICLE_CONTRADICTS,
        StatementBack: doubts.STATEMENT_CONTRADICTS,
    }
    found = [against[type(piece)] for piece in evidence if piece.stance is Stance.CONTRADICTS]
    if unknown := [direction for direction in directions if direction not in ids.points]:
        found.append(doubts.UNKNOWN_POINT._replace(detail=in_words(unknown)))
    found += read
    if not located:
        found.append(doubts.NO_LOCATION)
    if not any(piece.stance is Stance.AGREES for piece in evidence):
        found.append(doubts.UNSUPPORTED)
    return tuple(dict.fromkeys(found))


def doubts_of(claim: Claim, scores: Scores) -> list[Reason]:
    entailed = scores.get(claim.question, 0.0) >= ENTAILED
    link = doubts.LINKS_ELSEWHERE._replace(detail=claim.link) if claim.link else None
    return [doubt for doubt in (claim.doubt, link, None if entailed else doubts.NOT_ENTAILED) if doubt]
