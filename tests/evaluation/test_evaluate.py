import json

import pytest
from msgspec.structs import replace

from bot.domain.compass import Direction
from bot.domain.error_rates import wilson_interval
from bot.domain.wikidata_ids import LANGUAGES
from bot.evaluation import Method
from bot.evaluation.gold_file import read_labels
from bot.evaluation.metrics import Answer
from bot.evaluation.paper_baselines import Inference, cases
from bot.evaluation.report import text_lines
from bot.evaluation.run_method import answers
from bot.evaluation.sample import write_sample
from bot.sources.snapshot import Snapshot
from tests.snapshots import kelmar, write_lines


@pytest.fixture
def labelled(tmp_path):
    folder = kelmar(tmp_path / "s", "It lies south of [[Dray]]. It borders [[Sill]] to the east.")
    labels = {"Q2": ["north"], "Q3": ["southeast"]}
    write_lines(
        folder / "gold.jsonl", [{"subject": "Q1", "neighbour": id_, "directions": d} for id_, d in labels.items()]
    )
    return folder


def test_a_line_separator_inside_a_label_does_not_end_its_line(tmp_path):
    line = '{"subject": "Q1", "neighbour": "Q2", "directions": ["north"], "note": "one\u2028two"}\r\n'
    (tmp_path / "gold.jsonl").write_bytes(line.encode())
    assert [label.directions for label in read_labels(tmp_path)] == [(Direction.N,)]


def test_evaluate_prints_the_figures_and_the_errors_and_draws_the_curves(borderbot, labelled, tmp_path):
    shown = borderbot("evaluate", labelled, "--chart", tmp_path / "curves.png").stdout
    assert "wrong write: Kelmar → Sill: east; labelled southeast." in shown
    assert "P@1              0.5000" in shown
    assert "write precision  0.5000 (1 of 2 wrong; 95% interval 0.0945 to 0.9055)" in shown
    assert (tmp_path / "curves.png").read_bytes().startswith(b"\x89PNG")


def test_the_published_method_chooses_its_template_by_the_wording_and_minds_the_inversion(
    labelled, settings, general_entailment
):
    dray, sill = cases(read_labels(labelled), Snapshot(labelled, settings))
    assert dray.premise == "Kelmar lies south of Dray."
    system = Inference(general_entailment.name, patterns=True)
    assert [system(case).chosen for case in (dray, sill)] == [("north",), ("east",)]
    assert len(system(dray).ranked) == 8


@pytest.mark.slow
def test_the_published_method_asks_in_the_language_of_the_article(tmp_path, settings):
    folder = write_sample(tmp_path / "sample", settings.ids)
    source, labels = Snapshot(folder, settings), read_labels(folder)
    items = source.items([label.subject for label in labels])
    labels = [replace(label, language="ru") for label in labels if "ruwiki" in items[label.subject].sitelinks]
    dorvia, *_ = cases(labels, source)
    assert dorvia.premise.startswith("Велания: Граничит на севере с Дорвией")
    assert dorvia.hypothesis(dorvia.template(patterns=True), Direction.N) == "Велания граничит на севере с Дорвией."
    assert [answer.chosen for answer in answers(labels[:1], Method.NLI_BASIC, None, settings)] == [("north",)]


@pytest.mark.slow
def test_mask_filling_ranks_three_words(borderbot, labelled):
    model = "distilbert/distilbert-base-uncased"
    shown = borderbot("evaluate", labelled, "--method", "mask-demo", "--model", model, "--sample", "1").stdout
    assert "stated pairs     1" in shown
    assert "P@3 " in shown


def test_no_writes_are_not_shown_as_a_precision_of_zero(labelled):
    silent = [Answer(label, (label.subject, label.neighbour)) for label in read_labels(labelled)]
    assert "write precision  unknown: nothing would be written" in text_lines(silent)


def test_the_interval_is_honest_when_nothing_was_wrong():
    assert wilson_interval(100, 100) == pytest.approx((0.963, 1), abs=0.001)


def test_without_a_snapshot_the_built_in_set_is_used_and_marked_as_such(borderbot):
    done = borderbot("evaluate", "--json")
    pairs = [json.loads(line) for line in done.stdout.splitlines()]
    assert "labelled by a language model" in done.stderr
    assert {pair["language"] for pair in pairs} == {*LANGUAGES}
    assert not [pair for pair in pairs if pair["written"] and not pair["right"]]
    first = pairs[0]
    assert (first["names"], first["labelled"], first["directions"], first["written"]) == (
        ["Marrowby", "Oxcombe Vale"],
        ["north"],
        ["north"],
        True,
    )
