"""The confidence ranks proposals, and a proposal that it holds back says why."""

import math

import pytest
from msgspec.structs import replace

from bot.borders.confidence import confidence
from bot.domain.write_thresholds import LOW_CONFIDENCE, decide
from bot.settings import Gate


def off_north(degrees):
    return math.sin(math.radians(degrees)), math.cos(math.radians(degrees))


def test_the_further_a_direction_is_off_the_map_the_lower_it_stands(border):
    ranked = [border(at=off_north(degrees)).confidence for degrees in (5, 25, 45, 65, 80, 120)]
    assert ranked == sorted(set(ranked), reverse=True)
    assert ranked[2] >= Gate().write > ranked[4]


def test_the_less_sure_the_model_the_lower_it_stands(border):
    quote, *others = border().evidence
    ranked = [confidence([replace(quote, entailment=score), *others]) for score in (1, 0.6, 0.2, 0.01)]
    assert ranked == sorted(set(ranked), reverse=True)


@pytest.mark.parametrize(("degrees", "gate"), [(79, Gate()), (50, Gate(write=0.998))])
def test_a_proposal_that_the_bearing_holds_back_names_the_bearing(border, degrees, gate):
    reason = decide(border(at=off_north(degrees), theirs="It borders Kelmar to the south."), gate).reason
    assert reason.kind == LOW_CONFIDENCE
    assert reason.detail.endswith(f"since the bearing on the map is {degrees}° from “north”")


def test_a_proposal_that_the_model_s_score_holds_back_names_that(border):
    proposal = border()
    quote, *others = proposal.evidence
    evidence = replace(quote, entailment=0.6), *others
    reason = decide(replace(proposal, evidence=evidence, confidence=confidence(evidence)), Gate(write=0.9992)).reason
    assert reason.detail.endswith("since the model is only 60% sure")
