"""What the real model confirms and stops by itself, whatever the readers think."""

import pytest
from msgspec.structs import replace

from bot.borders import doubts
from bot.borders.model_check import Checker
from bot.borders.readers import Claim, Wording, excerpts
from bot.domain.compass import Direction
from bot.settings import Model
from tests.borders.corpus import Example
from training.samples import of_example

MULTILINGUAL = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"


def checked(checker, text, language="en", sides=(Direction.N,), wording=Wording.BORDERS):
    """The model's answer to a reader that puts Dray there."""
    article, subject, neighbours, *_ = of_example(Example(language, "Kelmar", text, ("Dray", "Sill"), {}))
    *_, excerpt = excerpts(article, subject, neighbours, {})
    claim = Claim("Dray", sides, wording, text, "", (), excerpt=excerpt)
    return checker.check({language: [claim]})[language][0]


VERBS = {
    "en": ("It {} Dray to the north and Sill to the east.", "borders", "bordered", "will border", "does not border"),
    "de": ("Sie {} im Norden an Dray und im Osten an Sill.", "grenzt", "grenzte", "grenzt künftig", "grenzt nicht"),
    "fr": ("Elle {} bordée au nord par Dray et à l'est par Sill.", "est", "a été", "sera", "n'est pas"),
    "es": ("{} al norte con Dray y al este con Sill.", "Limita", "Limitaba", "Limitará", "No limita"),
    "it": ("{} a nord con Dray e a est con Sill.", "Confina", "Confinava", "Confinerà", "Non confina"),
    "pt": ("{} divisa ao norte com Dray e a leste com Sill.", "Faz", "Fazia", "Fará", "Não faz"),
    "nl": ("Ze {} in het noorden aan Dray en in het oosten aan Sill.", "grenst", "grensde", "grenst straks"),
    "pl": ("{} od północy z Dray, a od wschodu z Sill.", "Graniczy", "Graniczyła", "Będzie graniczyć", "Nie graniczy"),
    "ru": ("{} на севере с Dray, на востоке с Sill.", "Граничит", "Граничил", "Будет граничить", "Не граничит"),
}


@pytest.mark.parametrize("language", VERBS)
def test_only_the_right_side_of_a_border_of_today_is_confirmed(checker, language):
    text, present, *others = VERBS[language]
    assert not checked(checker, text.format(present), language).doubts
    wrong = [checked(checker, text.format(verb), language) for verb in others]
    for sides in ([Direction.E], [Direction.S], [Direction.NE], [Direction.N, Direction.E]):
        wrong.append(checked(checker, text.format(present), language, tuple(sides)))
    assert {each.doubts for each in wrong} == {(doubts.NOT_ENTAILED,)}


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("Kelmar borders:\n* North: Dray", "Kelmar bordered:\n* North: Dray"),
        ("Neighbours:\n* Today\n** North: Dray", "Neighbours:\n* Until 1974\n** North: Dray"),
        ("Neighbours:\n* North: Dray (pop. 1200)", "Neighbours:\n* North: Dray (abolished)"),
        ("{|\n|+ Neighbours\n|-\n| North || Dray\n|}", "{|\n|+ Neighbours before 1974\n|-\n| North || Dray\n|}"),
        ("Kelmar is bordered by Dray to the north.", "Kelmar airport is bordered by Dray to the north."),
        ("Kelmar borders Dray to the north.", "Sill borders Dray to the north."),
        ("Kelmar lies south of Dray.", "Kelmar lies north of Dray."),
        ("== Geography ==\nIt borders Dray to the north.", "== Aarby ==\nIt borders Dray to the north."),
        ("It borders the sea and Dray to the north.", "It borders Dray, with the sea to the north."),
    ],
)
def test_the_model_minds_whose_borders_a_passage_gives_and_what_stands_around_it(checker, right, wrong):
    assert [bool(checked(checker, text).doubts) for text in (right, wrong)] == [False, True]


def test_the_premise_is_the_whole_passage_with_stand_ins_and_the_hypothesis_is_in_english(checker):
    text = "== Géographie ==\nKelmar, plus petite que Bern, est bordée au nord et à l'est par Dray (12 km) et Sill."
    answer = checked(checker, text, "fr", (Direction.N, Direction.E))
    premise = "Géographie\nAlba, plus petite que Bern, est bordée au nord et à l'est par Ford (12 km) et Gent."
    assert [(check.premise, check.hypothesis) for check in answer.checks] == [
        (premise, "Alba borders Ford to the north."),
        (premise, "Alba borders Ford to the east."),
    ]
    assert answer.entailment == min(check.entailment for check in answer.checks)


def test_the_model_is_told_what_kind_of_place_the_article_is_about(checker):
    text = "Kelmar is a county in Vorland.\n\n== Geography ==\nThe {} borders Dray to the north."
    county, village = (checked(checker, text.format(kind)) for kind in ("county", "village"))
    assert county.checks[0].premise.startswith("Alba (county)\nGeography\n")
    assert (county.doubts, village.doubts) == ((), (doubts.NOT_ENTAILED,))


@pytest.mark.parametrize("language", ["en", "ru"])
def test_the_models_of_a_copied_config_still_check(general_entailment, language):
    checker, (text, present, *_) = (
        Checker(Model(name=general_entailment.name, multilingual=MULTILINGUAL)),
        VERBS[language],
    )
    right, wrong = (checked(checker, text.format(present), language, (side,)) for side in (Direction.N, Direction.S))
    assert (right.doubts, wrong.doubts) == ((), (doubts.NOT_ENTAILED,))
    assert right.model == (general_entailment.name if language == "en" else MULTILINGUAL)


def test_a_claim_with_nothing_to_read_loads_no_model():
    claim = Claim("Q2", (Direction.N,), Wording.BOX, "north: Dray", "", ())
    answers = Checker(Model(name="no/such")).check({"en": [claim, replace(claim, neighbour="Q3")]})["en"]
    assert {(each.doubts, each.checks, each.model) for each in answers} == {((), (), "")}
