"""The samples that the model is trained on, and the fitting."""

import json
import random

import pytest
from safetensors.torch import load_file

from bot.domain.compass import Direction
from bot.text.nli import network
from bot.text.nli.downloads import BASE, OWN_WEIGHTS
from bot.text.nli.encoding import Encoder
from bot.text.nli.own_model import Base
from tests.borders.corpus import Example, examples
from tests.snapshots import page, save
from tests.sources.world import entity
from training.__main__ import TEXTS, lesson_of
from training.fitting import TOP_UP, Recipe, fit
from training.generated import row, sentence
from training.samples import NON_COMMERCIAL, is_set_aside, of_example, of_snapshot, possible
from training.variants import varied


def samples(text, **expected):
    return [*of_example(Example("en", "Kelmar", text, ("Dray", "Sill"), expected)).samples()]


def test_a_label_that_two_passages_could_have_given_is_left_open():
    first, second = samples(
        "It borders Dray to the north and Sill to the east. It once bordered Dray to the south.", Dray={"N"}, Sill={"E"}
    )
    assert (first.stated, second.stated) == ({("Sill", Direction.E)}, set())
    assert first.unknown == second.unknown == {("Dray", Direction.N)}


def test_places_that_are_set_aside_and_pages_under_a_non_commercial_licence_are_not_trained_on(tmp_path):
    ids = [f"Q{number}" for number in range(1, 13)]
    sources = {id_: f"github:{NON_COMMERCIAL} data" if number % 2 else "" for number, id_ in enumerate(ids)}
    pages = [page(id_, id_, "It borders Dray to the north.") | {"source": sources[id_]} for id_ in ids]
    folder = save(tmp_path, [entity(id_, id_) for id_ in (*ids, "Q99")], pages)
    labels = ({"subject": id_, "neighbour": "Q99", "directions": ["north"]} for id_ in ids)
    (folder / "gold.jsonl").write_text("\n".join(map(json.dumps, labels)))
    used, left = ({each.subject.id for each in of_snapshot(folder, for_training=it)} for it in (True, False))
    assert used == {id_ for id_ in ids if not sources[id_] and not is_set_aside(id_)} != set()
    assert left == set(ids) - used


def test_a_harmless_variant_states_its_turned_compass_word_and_a_spoiled_one_states_nothing():
    [sample], chance = samples("Kelmar borders Dray to the north.", Dray={"N"}), random.Random(1)
    for _ in range(200):
        kept = varied(sample, chance, spoiled=False)
        excerpt = kept.excerpt
        sides = [Direction(excerpt.text[point.start : point.end].replace("-", "")) for point in excerpt.points]
        assert kept.stated == {(name.items[0], side) for name in excerpt.names for side in sides}
    assert sum(not varied(sample, chance, spoiled=True).stated for _ in range(200)) > 170


@pytest.mark.parametrize("file", TEXTS, ids=lambda file: file.stem)
def test_every_language_gives_variants_and_rows_with_all_their_gaps_filled(file):
    chance = random.Random(1)
    some = [sample for example in [*examples(file)][:40] for sample in of_example(example).samples()]
    made = [varied(each, chance, spoiled=it) for each in some * 5 for it in (False, True)]
    made += [row(file.stem, chance, spoiled=it) for it in (False, True) * 200]
    made += [sentence(file.stem, chance, spoiled=it) for it in (False, True) * 200]
    assert some
    assert all(each.stated <= possible(each.excerpt) for each in made)
    assert not [each.excerpt.text for each in made if set(each.excerpt.text) & set("<>[]{}\\")]


@pytest.fixture
def lessons(entailment):
    """A border of today, and a past one."""
    entailment.prove()
    return [
        lesson_of(samples(f"It {verb} Dray to the north.", **expected)[0], Encoder(BASE.folder()), random.Random(1))
        for verb, expected in (("borders", {"Dray": {"N"}}), ("bordered", {}))
    ]


def confirmed(ours, lessons):
    base, batch = Base(BASE.folder()), network.Batch.of([lesson.encoded for lesson in lessons], 0, "cpu")
    weights = dict(network.merged(base.weights(network.depth_of(ours)) | ours))
    return (network.logits(weights, batch, base.vectors(batch.tokens))[:, 0, 0] > 0).tolist()


def test_fitting_learns_and_gives_the_same_weights_for_the_same_seed(lessons):
    recipe = Recipe(depth=1, rank=2, steps=40, batch=2, rate=3e-3)
    first, second = (fit(Base(BASE.folder()), [lessons] * 40, recipe, "cpu", half=False) for _ in range(2))
    assert all(first[name].equal(second[name]) for name in first)
    assert confirmed(first, lessons) == [True, False]


def test_a_top_up_changes_the_weights_in_the_package_and_keeps_their_shape_and_what_they_know(lessons):
    start, recipe = load_file(OWN_WEIGHTS), TOP_UP._replace(depth=1, steps=2)
    result = fit(Base(BASE.folder()), [lessons[:1]] * 2, recipe, "cpu", half=False, start=start)
    assert {name: each.shape for name, each in result.items()} == {name: each.shape for name, each in start.items()}
    assert not result["roles"].equal(start["roles"])
    assert confirmed(result, lessons) == [True, False]
