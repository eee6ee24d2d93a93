import random

import pytest

from bot.domain.compass import POINTS, Direction
from bot.settings import OWN_MODEL, Model
from bot.text.nli import Entailment, Entailments, Mark, Premise, Question
from bot.text.nli.downloads import BASE, OWN_WEIGHTS, Repository
from bot.text.nli.encoding import Encoder
from bot.util.stopping import Stop, Stopped


def asked(before="", after=""):
    """Whether Bern lies east, and whether it lies west."""
    text, at = f"{before}Alba is bordered by Bern to the east.{after}", len(before)
    marks = Mark(at, at + 4, is_subject=True), Mark(at + 20, at + 24), Mark(at + 32, at + 36, Direction.E)
    sides = Direction.E, Direction.W
    return [Question(Premise(text, marks), f"Alba borders Bern to the {side}.", "Bern", side) for side in sides]


@pytest.fixture(params=["entailment", "general_entailment"])
def either(request):
    return request.getfixturevalue(request.param)


def test_scores_tell_entailment_from_the_rest(either):
    right, wrong = asked()
    scores = either([right, wrong, right])
    assert scores[right] > 0.5 > scores[wrong]


def test_a_premise_too_long_to_read_whole_entails_nothing(either):
    assert [*either(asked(after=" It is so." * 200)).values()] == [0.0, 0.0]


def test_a_place_or_a_direction_that_the_premise_lacks_is_not_entailed(entailment):
    right, _ = asked()
    absent = [right._replace(direction=side) for side in POINTS if side not in (Direction.E, Direction.W)]
    absent += right._replace(place="Ford"), right._replace(premise=Premise("")), Question(right.premise, "It is so.")
    assert set(entailment(absent).values()) == {0.0}


def test_a_stop_ends_the_scoring(entailment):
    with pytest.raises(Stopped):
        Entailment(entailment.name, stop=Stop(0))(asked())


@pytest.mark.parametrize("precision", ["auto", "float32"])
def test_a_score_does_not_depend_on_what_else_is_asked(precision):
    """Or shards would give other confidences than one run."""
    words = "Perhaps Today Once Since 1900 not , small hills Formerly".split()  # noqa: SIM905
    seeded = random.Random(1)
    questions = [asked(" ".join(seeded.choices(words, k=seeded.randrange(30))) + "\n")[0] for _ in range(40)]
    together, alone = Entailment(OWN_MODEL, precision)(questions), Entailment(OWN_MODEL, precision)
    assert together == pytest.approx({each: alone([each])[each] for each in questions}, abs=2e-4)


def test_both_precisions_give_like_scores():
    questions = [*asked(), *asked("History\n"), *asked("Geography\n", " So it is said.")]
    exact, rough = (Entailment(OWN_MODEL, precision)(questions) for precision in ("float32", "bfloat16"))
    assert rough == pytest.approx(exact, abs=0.05)


@pytest.mark.slow
def test_our_tokens_and_our_encoder_are_those_of_transformers(entailment):
    import torch
    import transformers
    from huggingface_hub import hf_hub_download

    from bot.text.nli import network
    from bot.text.nli.own_model import Base

    entailment.prove()
    base, texts = Base(BASE.folder()), ["Żary’s border with Ålen (7 km) runs ☃ north.", "Граничит на юге."]
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_file=hf_hub_download(BASE.name, "tokenizer.json", revision=BASE.commit), pad_token="<pad>"
    )
    inputs = tokenizer(texts, padding=True, return_tensors="pt")
    present = inputs["attention_mask"].bool()
    encoder = Encoder(BASE.folder())
    assert [encoder(Premise(text))[0].tokens for text in texts] == tokenizer(texts)["input_ids"]

    reference = transformers.BertModel.from_pretrained(BASE.name, revision=BASE.commit, num_hidden_layers=3)
    vectors = base.vectors(inputs["input_ids"]) + reference.embeddings.token_type_embeddings.weight[0]
    with torch.inference_mode():
        ours = network.encode(base.weights(3), vectors, present)
        assert torch.allclose(ours[present], reference(**inputs).last_hidden_state[present], atol=1e-4)


def test_the_scores_of_another_model_are_those_of_transformers(general_entailment):
    import torch
    import transformers

    questions = [*asked(), Question(Premise("Żary’s border with Ålen (7 km) runs north."), "Ålen is near Żary.")]
    name = general_entailment.prove()
    folder = str(Repository(name).folder())
    plain = transformers.pipeline("text-classification", folder, dtype=torch.float32, top_k=None)
    labels = plain([{"text": each.premise.text, "text_pair": each.hypothesis} for each in questions])
    expected = [next(each["score"] for each in scores if each["label"].lower() == "entailment") for scores in labels]
    assert Entailment(name, "float32")(questions) == pytest.approx(
        dict(zip(questions, expected, strict=True)), abs=1e-4
    )


def test_languages_that_have_the_same_model_share_it():
    entailments = Entailments(Model(name="no/such"))
    assert (entailments["en"].name, entailments["fr"].name) == ("no/such", OWN_MODEL)
    assert entailments["fr"] is entailments["ru"]


def test_our_weights_are_small_enough_to_ship():
    assert OWN_WEIGHTS.stat().st_size < 10**7
