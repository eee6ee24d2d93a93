"""Which places go with which side. A list may put either first, and may change its order on the way."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import combinations, pairwise
from typing import NamedTuple

from bot.borders.readers.patterns import Pattern, Point, Tokens
from bot.domain.compass import angle_between

BETWEEN_SIDES = Pattern("(ASIDE* COMMA|AND|AS_WELL|BUT+)?")
BETWEEN_MEMBERS = Pattern("(QUIET* COMMA|AND|AS_WELL)+ QUIET* BY? QUIET*")
PLACES_THEN_SIDE = Pattern("COMMA|LYING|QUIET* (LIES|BE|HAS+ / WHICH? BORDERS BY? SELF / OBJECT)? DASH|COLON|QUIET*")
SIDE_THEN_PLACES = Pattern(
    "COMMA|COLON|DASH|QUIET* (WHICH? SELF|SUBJECT? BORDER_WORD|LINK|LIES|BE|HAS|SEPARATES|QUIET SELF?+)*"
    " SELF? (BY|OF SELF)? BY|OF? COLON|COMMA|QUIET*"
)
SET_OFF = Pattern("^ COMMA (?! ANY* (BORDERS|LIES|BE|LINK / (?! WITH) BY))")
"""A comma parts a side from the places after it, unless a verb or "by" ties them together again."""
COMMA = Pattern("COMMA / THING|SELF COLON")
VERB = Pattern("LIES|BE|HAS|BORDERS")
CLAUSE_START = Pattern("(^ / COMMA|AND|BUT|STOP|COLON|DASH|SIDE|NEIGHBOUR|NOW|ASIDE|WITH&CAPITAL / COMMA WITH) $")
FRONTED = Pattern("^ COMMA ANY* BORDERS|BORDERED")
OWN_PHRASE = Pattern("AND COMMA+")
PHRASE_ENDS = Pattern("^ (COMMA|AND|AS_WELL|BUT|STOP|DASH|QUIET / $)")
SERIES = Pattern("^ COMMA|AND|AS_WELL|STOP|BY|BUT|QUIET* $")
STRONG_BREAK = Pattern("AS_WELL|BUT / COMMA AND / BY")
ACTS_ON_THE_NEXT = Pattern("^ SUBJECT BORDERS|SEPARATES BY|OF|SELF")
"""The river in "to the east, the Aar forms the border with Dray"."""
LEADS_ITS_PLACES = Pattern("^ (OFFSET / ROUND / BORDER (BREAK+ SIDE)* BY)")
"""A side that can only go with what follows: "north of", "clockwise from the north", "its northern border with"."""

Members = tuple[int, ...]


class Break(IntEnum):
    """What parts two members of a list."""

    COMMA = 0
    AND = 1
    STRONG = 2

    @classmethod
    def between(cls, tokens: Tokens, left: int, right: int) -> "Break":
        if tokens.hold(STRONG_BREAK, left + 1, right):
            return cls.STRONG
        return cls.AND if any(token.is_("AND") for token in tokens[left + 1 : right]) else cls.COMMA


class Distance(IntEnum):
    """How far a side stands from a list."""

    NEXT_TO_IT = 0
    AFTER_A_COMMA = 1
    SET_OFF = 2


class Pair(NamedTuple):
    """Places and the side that they lie on. Both are given by their positions among the tokens."""

    places: Members
    sides: tuple[int, ...]
    points: tuple[Point, ...]
    unclear: Members = ()
    """Those of the places that might go with another side, or with none."""

    @property
    def side_first(self) -> bool:
        return self.sides[0] < self.places[0]

    @property
    def first(self) -> int:
        return min(self.places[0], self.sides[0])

    @property
    def last(self) -> int:
        return max(self.places[-1], self.sides[-1])

    @property
    def gap(self) -> tuple[int, int]:
        """What stands between the places and the side."""
        return (self.sides[-1] + 1, self.places[0]) if self.side_first else (self.places[-1] + 1, self.sides[0])

    def doubting(self, places: Sequence[int]) -> "Pair":
        return self._replace(unclear=(*self.unclear, *places))


def pairs(tokens: Tokens) -> list[Pair]:
    found: list[Pair] = []
    for run in _runs_of_sides(tokens):
        for pair in _oriented(tokens, run, found[-1] if found else None):
            earlier = found[-1] if found else None
            if earlier and _shares_its_list(earlier, pair.places):
                found[-1:] = _parted(tokens, earlier, pair)
            elif pair.side_first:
                found.append(pair)
            else:
                found.append(pair.doubting(_may_have_another_side(tokens, pair, earlier)))
    return [each for pair in found for each in _one_by_one(tokens, pair)]


def _runs_of_sides(tokens: Tokens) -> Iterator[list[int]]:
    """Sides that follow each other, as in "to the north and east"."""
    run: list[int] = []
    for at in tokens.where("ANY_SIDE"):
        alone = tokens[at].is_("OFFSET", "ROUND") or (run and tokens[run[-1]].is_("OFFSET", "ROUND", "BRACKETED"))
        if run and (alone or not tokens.fit(BETWEEN_SIDES, run[-1] + 1, at)):
            yield run
            run = []
        run.append(at)
    if run:
        yield run


def _shares_its_list(earlier: Pair, places: Members) -> bool:
    return earlier.side_first and not set(earlier.places).isdisjoint(places)


def _oriented(tokens: Tokens, run: list[int], earlier: Pair | None) -> list[Pair]:
    """A side goes with the places that it stands closer to; where both are as close, the list keeps its order."""
    before, after = _members(tokens, run[0], -1), _members(tokens, run[-1], 1)
    sides_come_first = bool(earlier and _shares_its_list(earlier, before))
    if earlier and earlier.side_first and not tokens[earlier.sides[0]].is_("ROUND"):
        before = tuple(place for place in before if place != earlier.places[0])
    if tokens[run[0]].is_("OFFSET") or (after and tokens.hold(LEADS_ITS_PLACES, run[0])):
        before = ()
    if not before:
        return [_pair(tokens, after, run)] if after else []

    back = Distance.SET_OFF if tokens.hold(COMMA, before[-1], run[0]) else Distance.NEXT_TO_IT
    if after and not tokens[run[0]].is_("BRACKETED"):
        if back is Distance.NEXT_TO_IT and (both := _one_side_each(tokens, before, run, after)):
            return both
        ahead = _distance_ahead(tokens, run[-1], after[0])
        if ahead < back or (ahead == back and sides_come_first):
            return [_pair(tokens, after, run)]
    elif not after and sides_come_first and back is Distance.SET_OFF:
        return []  # this side is of something that was not read
    return [_pair(tokens, before, run[:-1] if _last_begins_a_clause(tokens, run) else run)]


def _distance_ahead(tokens: Tokens, side: int, place: int) -> Distance:
    if tokens.hold(SET_OFF, side + 1, place):
        return Distance.SET_OFF
    return Distance.AFTER_A_COMMA if tokens[side + 1].is_("COMMA") else Distance.NEXT_TO_IT


def _one_side_each(tokens: Tokens, before: Members, run: list[int], after: Members) -> list[Pair]:
    """ "Dray to the north, and to the east Sill": the run is cut at its strongest break, before a preposition."""
    is_tight = not tokens[run[-1] + 1].is_("COMMA")
    cuts = [n for n in range(1, len(run)) if is_tight or tokens.fit(OWN_PHRASE, run[n - 1] + 1, run[n])]
    if not cuts:
        return []
    ranks = [(Break.between(tokens, run[n - 1], run[n]) is Break.STRONG, not tokens[run[n]].is_("BARE")) for n in cuts]
    cut, is_unclear = max(zip(ranks, cuts, strict=True))[1], ranks.count(max(ranks)) > 1
    return [_pair(tokens, before, run[:cut], is_unclear), _pair(tokens, after, run[cut:], is_unclear)]


def _last_begins_a_clause(tokens: Tokens, run: list[int]) -> bool:
    """ "Dray to the north, and on the west it has a coast"."""
    return len(run) > 1 and not tokens[run[-1]].is_("BARE") and not tokens.hold(PHRASE_ENDS, run[-1] + 1)


def _pair(tokens: Tokens, places: Members, sides: Sequence[int], is_unclear: bool = False) -> Pair:
    is_unclear = is_unclear or any(tokens[side].is_("UNCLEAR") for side in sides)
    points = tuple(point for side in sides for point in tokens[side].points)
    return Pair(places, tuple(sides), points, places if is_unclear else ())


def _members(tokens: Tokens, side: int, step: int) -> Members:
    """The list that begins after a side (step 1) or ends before it (step -1)."""
    found: list[int] = []
    gap, last = SIDE_THEN_PLACES if step > 0 else PLACES_THEN_SIDE, side
    for at in range(side + step, len(tokens) if step > 0 else -1, step):
        token = tokens[at]
        if token.is_("ANY_SIDE"):
            break
        if not token.is_("PLACE", "THING") or (not found and step > 0 and tokens.hold(ACTS_ON_THE_NEXT, at)):
            continue
        side_by_side = found and abs(last - at) == 1 and token.is_("PLACE") and tokens[last].is_("PLACE")
        if not side_by_side and not tokens.fit(gap, min(last, at) + 1, max(last, at)):
            break
        if found and (_begins_a_remark(tokens, found[0], at) if step > 0 else tokens[last - 1].is_("WITH")):
            break
        found.append(at)
        gap, last = BETWEEN_MEMBERS, at
    return tuple(sorted(found))


def _begins_a_remark(tokens: Tokens, first: int, at: int) -> bool:
    """ "By Dray, with Sill nearby" is no list, nor is "by Dray, and Sill lies nearby"."""
    return tokens[at].is_("SUBJECT") or (tokens[at - 1].is_("WITH") and not tokens[first - 1].is_("WITH"))


def _breaks(tokens: Tokens, members: Sequence[int]) -> list[Break]:
    return [Break.between(tokens, left, right) for left, right in pairwise(members)]


def _parted(tokens: Tokens, side_first: Pair, side_last: Pair) -> list[Pair]:
    """Part one list between the side before it and the side after it, at the last of its strongest breaks."""
    members = sorted({*side_first.places, *side_last.places})
    if tokens[side_first.sides[0]].is_("ROUND") or len(members) < 2:
        has_its_own = members[0] == side_last.places[0] and len(members) < 3
        return [side_last] if has_its_own else [side_first, side_last._replace(places=tuple(members[-1:]))]
    breaks = _breaks(tokens, members)
    cut = 1 + max(range(len(breaks)), key=lambda n: (breaks[n], n))
    if Break.STRONG not in breaks and tokens.hold(FRONTED, *side_first.gap):
        unclear = members  # the first side may only say where the subject lies
    elif len(breaks) == 1 or breaks.count(Break.STRONG) == 1:
        unclear = []
    else:
        unclear = members[0 if breaks.count(Break.AND) > 1 else 1 : -1]
    return [
        side_first._replace(places=tuple(members[:cut])).doubting(unclear),
        side_last._replace(places=tuple(members[cut:])).doubting(unclear),
    ]


def _may_have_another_side(tokens: Tokens, pair: Pair, earlier: Pair | None) -> Members:
    """Where a side ends a list, the first members may not be meant: "Dray and Sill, and Ostra to the east"."""
    if _follows_an_unread_side(tokens, pair, earlier):
        return pair.places
    counts = _before_a_new_list(tokens, pair, earlier), _before_a_remark(tokens, pair), _before_brackets(tokens, pair)
    return pair.places[: max(counts)]


def _follows_an_unread_side(tokens: Tokens, pair: Pair, earlier: Pair | None) -> bool:
    """In "to the north it borders X Dray, to the east X Sill", an unknown X must not shift every name by one side."""
    start = earlier.last + 1 if earlier else 0
    return tokens.hold(COMMA, *pair.gap) and any(token.is_("SIDE") for token in tokens[start : pair.first])


def _before_a_new_list(tokens: Tokens, pair: Pair, earlier: Pair | None) -> int:
    """ "A, B, and C" is one list; in "A and B, and C" and in "A, and B" a finished one comes first."""
    places = pair.places
    if earlier and not earlier.side_first and tokens.hold(SERIES, earlier.last + 1, places[0]):
        return 0
    if tokens.hold(VERB, *pair.gap) and not tokens.hold(CLAUSE_START, 0, places[0]):
        return len(places) - tokens.hold(VERB, 0, places[0])  # "it borders Dray and Sill lies to the north"
    breaks = _breaks(tokens, places)
    ends = (n for n, each in enumerate(breaks) if each is Break.STRONG and (not n or breaks[n - 1] > Break.COMMA))
    return max(ends, default=-1) + 1


def _before_a_remark(tokens: Tokens, pair: Pair) -> int:
    """ "Dray in Wend and Sill to the north": a member with its own whereabouts has been placed already."""
    if tokens[pair.places[-1]].is_("APART"):
        return 0
    apart = (n for n, at in enumerate(pair.places[:-1]) if tokens[at].is_("APART") or tokens[at + 1].is_("ASIDE"))
    return max(apart, default=-1) + 1


def _before_brackets(tokens: Tokens, pair: Pair) -> int:
    """In "Dray, Sill (north)", the bracket may be of the last one only."""
    has_only_commas = set(_breaks(tokens, pair.places)) == {Break.COMMA}
    return len(pair.places) - 1 if has_only_commas and tokens[pair.sides[0]].is_("BRACKETED") else 0


def _one_by_one(tokens: Tokens, pair: Pair) -> list[Pair]:
    """With "respectively" each place has its own point. A clockwise list gives only its first place one."""
    places, points = pair.places, pair.points
    if tokens[pair.sides[0]].is_("ROUND"):
        return [pair._replace(places=places[:1], unclear=places[:1] if len(points) > 1 else ())]
    if not any(token.is_("RESPECTIVELY") for token in tokens[max(0, pair.first - 1) : pair.last + 3]):
        return [pair.doubting(places) if _may_each_have_their_own(pair) else pair]
    if len(places) != len(points):
        return [pair.doubting(places)]
    return [Pair((place,), pair.sides, (point,)) for place, point in zip(places, points, strict=True)]


def _may_each_have_their_own(pair: Pair) -> bool:
    """Several places with opposite points, or with as many points that lie far apart."""
    angles = (angle_between(a.direction.degrees, b.direction.degrees) for a, b in combinations(pair.points, 2))
    widest, is_one_each = max(angles, default=0), len(pair.places) == len(pair.points) and not pair.side_first
    return len(pair.places) > 1 and (widest > 135 or (widest >= 90 and is_one_each))
