"""Train the model that checks readings.

    python -m training [SNAPSHOT...] [--top-up] [--output FOLDER]

It learns from the written examples, from the labelled snapshots, and from variants of both. Name the folder in
model.name and model.multilingual to try the result; by default it replaces the weights in the package.
"""

import argparse
import logging
import random
import re
import time
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, filterfalse
from pathlib import Path
from statistics import fmean

import torch
from safetensors.torch import load_file, save_file

from bot.borders.model_premises import STAND_INS, disguised
from bot.domain.compass import POINTS
from bot.text.nli import MAX_TOKENS, Entailment, Question
from bot.text.nli.downloads import BASE, OWN_WEIGHTS
from bot.text.nli.encoding import Encoder
from bot.text.nli.hardware import Hardware
from bot.text.nli.loading import from_hub
from bot.text.nli.own_model import Base
from tests.borders.corpus import FILES, examples
from training.fitting import OPEN, TOP_UP, Lesson, Recipe, fit
from training.generated import row, sentence
from training.phrases import LANGUAGES
from training.samples import Sample, of_example, of_snapshot, possible
from training.variants import joined, varied

TEXTS = sorted(Path(__file__).with_name("text").glob("*.txt"))
ROWS, SENTENCES = 450, 90
"""How many are generated in a round, for each language."""
TRIED = 12
"""One in so many of the real and the training texts is kept back, to try the result on."""


def originals(snapshots: Sequence[Path]) -> tuple[list[Sample], list[Sample]]:
    """The samples to train on, and those that are kept back. Real text matters most, so it counts twice."""

    def written(files: Iterable[Path]) -> list[Sample]:
        return [sample for file in files for example in examples(file) for sample in of_example(example).samples()]

    def is_kept_back(sample: Sample) -> bool:
        return zlib.crc32(sample.excerpt.text[-30:].encode()) % TRIED == 0

    articles = (each for folder in snapshots for each in of_snapshot(folder, for_training=True))
    real = [sample for article in articles for sample in article.samples()]
    texts = [*written(TEXTS), *real]
    used = [*written(sorted(FILES.values())), *filterfalse(is_kept_back, [*texts, *real])]
    return [each for each in used if each.language in LANGUAGES and (each.stated or not each.unknown)], [
        *filter(is_kept_back, texts)
    ]


def variants(samples: Sequence[Sample], chance: random.Random) -> Iterator[Sample]:
    for language in sorted({sample.language for sample in samples}):
        own = [sample for sample in samples if sample.language == language]
        some = [*own, *(sentence(language, chance, spoiled=chance.random() < 0.25) for _ in range(SENTENCES))]
        yield from (varied(sample, chance, spoiled=False) for sample in some)
        yield from (varied(each, chance, spoiled=True) for each in some if each.stated and chance.random() < 0.4)
        yield from (row(language, chance, spoiled=chance.random() < 0.45) for _ in range(ROWS))
        short = [each for each in own if re.fullmatch(r".{,140}\.", each.excerpt.text)]
        for first in (each for each in short if each.stated and chance.random() < 0.15):
            yield joined(first, chance.choice(short), chance)


def lesson_of(sample: Sample, encoder: Encoder, chance: random.Random) -> Lesson:
    premise, stand_ins = disguised(sample.excerpt, chance.sample(STAND_INS[:10], 10) + STAND_INS[10:])
    encoded, places = encoder(premise)
    answers = {(stand_ins.get(item), side): OPEN for item, side in sample.unknown}
    answers |= {(stand_ins[item], side): 1 for item, side in sample.stated}
    return Lesson(encoded, [[answers.get((place, side), 0) for side in POINTS] for place in places])


def round_of(samples: Sequence[Sample], encoder: Encoder, seed: str) -> list[Lesson]:
    """Each round has variants of its own."""
    chance = random.Random(seed)
    lessons = (lesson_of(sample, encoder, chance) for sample in variants(samples, chance))
    return [each for each in lessons if each.answers and each.encoded.points and len(each.encoded.tokens) <= MAX_TOKENS]


def try_on(samples: Sequence[Sample], entailment: Entailment) -> None:
    stated, others = [], []
    for sample in samples:
        premise, stand_ins = disguised(sample.excerpt)
        for item, side in possible(sample.excerpt) - sample.unknown:
            (stated if (item, side) in sample.stated else others).append(Question(premise, "", stand_ins[item], side))
    scores = entailment([*stated, *others])
    for least in (0.05, 0.1, 0.2, 0.5, 0.9):
        right, wrong = (100 * fmean(scores[each] >= least for each in some) for some in (stated, others))
        logging.info("From %.2f it confirms %.1f%% of what is stated, and %.1f%% of the rest", least, right, wrong)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("snapshots", type=Path, nargs="*")
    parser.add_argument("--output", type=Path, default=OWN_WEIGHTS.parent, metavar="FOLDER")
    parser.add_argument("--top-up", action="store_true", help="go on from the weights in the package, which is quicker")
    for name, default, topping in zip(Recipe._fields, Recipe(), TOP_UP, strict=True):
        parser.add_argument(f"--{name}", type=type(default), help=f"default: {default}, or {topping} with --top-up")
    arguments, start = parser.parse_args(), time.monotonic()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    arguments.output.mkdir(parents=True, exist_ok=True)
    given = {name: value for name in Recipe._fields if (value := getattr(arguments, name)) is not None}
    recipe = (TOP_UP if arguments.top_up else Recipe())._replace(**given)
    base, encoder = from_hub(BASE, lambda folder: (Base(folder), Encoder(folder)), BASE.name)
    samples, kept_back = originals(arguments.snapshots)
    logging.info("%d passages", len(samples))
    rounds = (round_of(samples, encoder, f"{recipe.seed} {number}") for number in count())
    device, dtype = Hardware.best("auto")
    half = device != "cpu" or dtype is torch.bfloat16
    weights = fit(base, rounds, recipe, device, half, load_file(OWN_WEIGHTS) if arguments.top_up else None)
    save_file(weights, arguments.output / OWN_WEIGHTS.name, {"recipe": repr(recipe)})
    logging.info("Wrote %s after %.0f s", arguments.output / OWN_WEIGHTS.name, time.monotonic() - start)
    try_on(kept_back, Entailment(str(arguments.output)))


if __name__ == "__main__":
    main()
