"""What the reader finds, and the wordings that it tells apart."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import combinations

from bot.borders import doubts
from bot.borders.english.lists import Member
from bot.borders.english.rows import Phrase
from bot.domain.compass import Direction, angle_between
from bot.domain.proposals import Reason


class Wording(Enum):
    """Each wording has its own hypothesis. X is the subject and Y the neighbour."""

    BORDERED_BY = "X is bordered by Y to the {side}"
    BORDERED_TO = "X is bordered to the {side} by Y"
    BORDERS = "X borders Y to the {side}"
    SHARES = "X shares a border with Y to the {side}"
    LIES_BEYOND = "X lies {opposite} of Y"
    BESIDE = "Y lies to the {side} of X"
    AROUND = "Y is to the {side}"
    ADJACENT = "X is next to Y to the {side}"
    SEPARATED = "X is separated from Y to the {side}"
    LINKED = "X is linked to Y to the {side}"
    BORDERS_IT = "Y borders X to the {side}"
    BORDERED_BY_IT = "Y is bordered by X to the {opposite}"
    SHARES_WITH_IT = "Y has a border with X to the {opposite}"
    EDGE = "Y is on the {sidern} border of X"
    EDGE_WITH = "X has a {sidern} border with Y"
    NEIGHBOUR = "Y is a {sidern} neighbour of X"
    NEIGHBOUR_OF = "X is a {opposite}ern neighbour of Y"

    @property
    def inverts(self) -> bool:
        """Whether it says where the subject lies, as seen from the neighbour."""
        return "{opposite}" in self.value


@dataclass
class Finding:
    """A list of places with the directions that the sentence gives it."""

    members: list[Member]
    directions: tuple[Direction, ...]
    sides: Sequence[Phrase]
    wording: Wording
    clause: list[Phrase]
    """The phrases that say it: the head of the clause and this item of its list."""
    doubt: Reason | None


def pair_up(
    members: list[Member], sides: Sequence[Phrase], wording: Wording, clause: list[Phrase], doubt: Reason | None
) -> Iterator[Finding]:
    """Give the members their directions: one each where it says "respectively", else all to all."""
    points = [point.opposite if wording.inverts else point for side in sides for point in side.points]
    respectively = any(phrase.says("respectively") for phrase in clause)
    if respectively and len(members) == len(points):
        for member, point in zip(members, points, strict=True):
            yield Finding([member], (point,), sides, wording, clause, doubt)
    elif members:
        spread = max((angle_between(a.degrees, b.degrees) for a, b in combinations(points, 2)), default=0)
        if (len(members) > 1 and spread > 45) or (respectively and spread):
            doubt = doubt or doubts.UNCLEAR_LIST  # "A and B to the north and east": both in both, or one in each?
        yield Finding(members, tuple(dict.fromkeys(points)), sides, wording, clause, doubt)
