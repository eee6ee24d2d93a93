"""These run spaCy's real German model; scripts/german_model.py installs it."""

import json
import pickle

import msgspec
import pytest

from bot.partof.learning import training
from bot.partof.learning.features import pairs_in
from bot.partof.learning.model import Classifier
from bot.partof.relations import Opening
from bot.partof.sentence_files import Example, StatedRelation
from bot.util.errors import UsageError
from tests.partof.cases import LINES, parse

EXAMPLES = [
    Example(
        opening.subject,
        opening.text,
        opening.mentions,
        [StatedRelation(*found)] if found else [],
        f"Place {number // 2}",
    )
    for number, (opening, found) in enumerate(map(parse, LINES))
]


def test_each_group_of_features_sees_what_the_paper_describes():
    text = "Aubach ist 1974 in die Stadt Bad Erlheim eingemeindet worden."
    ((pair,),) = pairs_in([Opening("Aubach", text, ["Bad Erlheim"])])
    expected = {"F0 distance 6", "F0 position 1", "F1 target-1 lemma stadt", "F1 target-1 tag NN"}
    assert expected | {"F2 chunk0 stadt", "F3 through stadt", "F3 verb ist", "F3 bracket werden"} <= set(pair.features)
    assert not any("erlheim" in feature.lower() for feature in pair.features)


def test_the_split_is_60_20_20_and_keeps_a_place_in_one_part():
    rotations = training.splits(EXAMPLES[:100])
    for split in rotations:
        places = [{sample.example.title for sample in part} for part in split]
        assert list(map(len, places)) == [30, 10, 10]
        assert len(set().union(*places)) == 50
    assert len({sample.example.text for split in rotations for sample in split.test}) == 100


@pytest.mark.slow
def test_train_prints_the_table_and_saves_a_model_that_read_can_use(borderbot, tmp_path):
    corpus, model = tmp_path / "corpus.jsonl", tmp_path / "model.json"
    corpus.write_bytes(b"\n".join(map(msgspec.json.encode, EXAMPLES)))
    table = borderbot("part-of", "train", corpus, "-o", model).stdout.splitlines()
    errors = {row[:16].strip(): sum(map(int, row.split()[-2:])) for row in table[1:]}
    assert list(errors) == ["F0", "F0+F1", "F0+F2", "F0+F3", "all", "default reader"]
    assert errors["all"] < errors["F0"] * 0.7
    assert json.loads(model.read_bytes())["weights"]

    questions = [
        ("Deuz", "Deuz ist ein Ortsteil der Stadt Netphen im Kreis Olpe.", ["Netphen", "Olpe"]),
        ("Daun", "Daun ist eine Stadt im Landkreis Vulkaneifel in Hessen.", ["Vulkaneifel", "Hessen"]),
        ("Daun", "", []),
    ]
    lines = "\n".join(json.dumps(Opening(*each)._asdict()) for each in questions)
    answers = borderbot("part-of", "read", "-", "--model", model, input=lines).stdout.splitlines()
    assert [json.loads(line)["relations"] for line in answers] == [
        [{"type": "suburb-of", "object": "Netphen"}],
        [{"type": "municipality-in", "object": "Vulkaneifel"}],
        [],
    ]


@pytest.mark.parametrize("count", [0, 4])
def test_too_small_a_corpus_is_refused(count):
    with pytest.raises(UsageError, match="too few sentences"):
        training.train(training.splits(EXAMPLES[:count]))


@pytest.mark.parametrize("content", [pickle.dumps({"weights": {}}), b"{}", b'{"format": "other"}'], ids=len)
def test_only_a_table_of_weights_loads(tmp_path, content):
    (tmp_path / "model").write_bytes(content)
    with pytest.raises(UsageError, match="not a model"):
        Classifier.load(tmp_path / "model")


def test_without_the_extra_train_says_what_to_install(borderbot, tmp_path):
    (tmp_path / "spacy.py").write_text("raise ImportError")
    (tmp_path / "corpus").write_bytes(msgspec.json.encode(EXAMPLES[0]))
    done = borderbot("part-of", "train", tmp_path / "corpus", env={"PYTHONPATH": str(tmp_path)}, status=2)
    assert "[train]" in done.stderr
