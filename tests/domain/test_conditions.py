"""The conditions that the community may set on unreviewed edits."""

import pytest

from bot.domain.compass import Direction
from bot.domain.evidence import Bearing, Quote, Stance, StatementBack
from bot.domain.write_thresholds import NOT_OPPOSITE, OFF_THE_MAP, TOO_MANY_DIRECTIONS, broken_conditions
from bot.settings import Gate
from tests.factories import proposal

N, NE, E = Direction.N, Direction.NE, Direction.E


def theirs(*directions, **fields):
    return Quote("enwiki", "Brill", 1, "", side="neighbour", directions=directions, stance=Stance.AGREES, **fields)


@pytest.mark.parametrize(
    ("ours", "evidence", "gate", "broken"),
    [
        ([N, NE], [], {"max_directions": 1}, [TOO_MANY_DIRECTIONS]),
        ([N, NE], [], {"max_directions": 2}, []),
        ([N], [theirs(NE)], {"max_off_opposite": 0}, [NOT_OPPOSITE]),
        ([N], [theirs(NE)], {"max_off_opposite": 45}, []),
        ([N], [theirs(N, NE)], {"max_off_opposite": 0}, [NOT_OPPOSITE]),
        ([N, NE], [theirs(NE, N)], {"max_off_opposite": 0}, []),
        ([N], [theirs(E, doubts=("unsure",))], {"max_off_opposite": 0}, []),
        ([N], [StatementBack("Q2$1", (NE,), stance=Stance.AGREES)], {"max_off_opposite": 30}, [NOT_OPPOSITE]),
        ([N], [Bearing(50, "shapes", 50, stance=Stance.AGREES)], {"max_off_map": 45}, [OFF_THE_MAP]),
        ([N], [Bearing(45, "shapes", 45, stance=Stance.AGREES)], {"max_off_map": 45}, []),
    ],
)
def test_each_condition_names_what_breaks_it_and_none_does_by_default(ours, evidence, gate, broken):
    made = proposal(directions=ours, evidence=tuple(evidence))

    assert [reason.kind for reason in broken_conditions(made, Gate(**gate))] == broken
    assert broken_conditions(made, Gate()) == []
