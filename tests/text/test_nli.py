import pytest

from bot.domain.errors import Failure
from bot.domain.stopping import Stop, Stopped
from bot.settings import Model
from bot.text.nli import Entailment

PREMISE = "X is bordered by Y to the east."
PAIRS = [
    (PREMISE, "X borders Y to the east."),
    (PREMISE, "X borders Y to the west."),
    ("X lies north of Y.", "X is big."),
]


def test_scores_tell_entailment_from_the_rest(entailment):
    assert [score > 0.5 for score in entailment([*PAIRS, PAIRS[0]])] == [True, False, False, True]


def test_the_shortcuts_change_no_score(entailment):
    import torch
    import transformers

    name = entailment.model.name
    plain = transformers.pipeline("text-classification", name, dtype=torch.float32, top_k=None, device="cpu")
    labels = plain([{"text": premise, "text_pair": hypothesis} for premise, hypothesis in PAIRS])
    expected = [next(each["score"] for each in scores if each["label"].lower() == "entailment") for scores in labels]
    assert Entailment(Model(name=name, precision="float32"))(PAIRS) == pytest.approx(expected, abs=1e-4)
    assert Entailment(Model(name=name, precision="bfloat16"))(PAIRS) == pytest.approx(expected, abs=0.05)


def test_a_premise_too_long_to_read_whole_entails_nothing(entailment):
    assert entailment([(PREMISE + " It is so." * 200, PREMISE)]) == [0.0]


def test_a_stop_ends_the_scoring(entailment):
    with pytest.raises(Stopped):
        Entailment(entailment.model, Stop(0))(PAIRS)


def test_a_model_that_cannot_be_had_is_named(tmp_path):
    with pytest.raises(Failure, match=f"cannot load the model {tmp_path}"):
        Entailment(Model(name=str(tmp_path)))(PAIRS)
