from pathlib import Path

import pytest
from msgspec.structs import replace

from bot.borders.readers import Wording, read
from bot.domain.places import Item
from tests.borders.corpus import example

LINES = [line for line in Path(__file__).with_name("sideless.txt").read_text("utf-8").splitlines() if line[0] != "#"]
NAMES = ("Dray", "Sill", "Ostra")


def borders(line, sideless=True):
    """The claims that surely give a border."""
    case = example(line, others=NAMES)
    subject, *others = (Item(name, {case.language: name}) for name in ("Kelmar", *NAMES))
    claims = read(case.article, subject, others, {}, sideless).claims
    return [each for each in claims if not (each.doubt or each.is_only_near or each.wording.is_vague)]


@pytest.mark.parametrize("line", LINES)
def test_the_neighbours_that_a_text_surely_names(line):
    assert sorted(claim.neighbour for claim in borders(line)) == sorted(
        line.rpartition("=>")[2].replace(";", "").split()
    )


def test_the_model_confirms_them(checker):
    claims = [(example(line).language, each) for line in LINES for each in borders(line)]
    answers = [checker.check({language: [claim]})[language][0] for language, claim in claims]
    assert all(answer.checks for answer in answers)
    assert sum(bool(answer.doubts) for answer in answers) <= len(answers) // 20


def test_the_model_can_refuse_one(checker):
    """The readers would not pass this sentence, so it is put into a claim that they did pass."""
    [claim] = borders("It borders Dray. =>")
    denied = claim.sentence.replace("borders", "never touched")
    shift = len(denied) - len(claim.sentence)
    [name], [span] = claim.excerpt.names, claim.spans
    names = (name._replace(start=name.start + shift, end=name.end + shift),)
    excerpt = replace(claim.excerpt, text=claim.excerpt.text.replace(claim.sentence, denied), names=names)
    spans = (replace(span, start=span.start + shift, end=span.end + shift),)
    [answer] = checker.check({"en": [replace(claim, sentence=denied, spans=spans, excerpt=excerpt)]})["en"]
    assert answer.doubts


def test_the_borders_task_does_not_read_them():
    assert not any(claim.wording is Wording.SIDELESS for line in LINES for claim in borders(line, sideless=False))


def test_only_a_link_makes_an_unknown_name_a_neighbour():
    case = example("It borders [[Dray]] and Sill. Nearby towns are [[Ostra]] and [[Wend]] to the south. =>")
    linked = {"Dray": "Q2", "Sill": "Q3", "Ostra": "Q4", "Wend": "Q5"}
    assert read(case.article, Item("Kelmar", {"en": "Kelmar"}), [], linked, True).strangers == {"Q2": "Dray"}
