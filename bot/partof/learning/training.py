"""Training the maximum-entropy classifier, and the paper's table of feature groups."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.partof.german.reader import read
from bot.partof.learning.features import GROUPS, CandidatePair, pairs_in
from bot.partof.learning.model import CLASSES, Classifier
from bot.partof.relations import Relation
from bot.partof.sentence_files import Example, StatedRelation
from bot.util.errors import UsageError

ROWS = {"F0": ("F0",), "F0+F1": ("F0", "F1"), "F0+F2": ("F0", "F2"), "F0+F3": ("F0", "F3"), "all": GROUPS}
DEFAULT_READER = "default reader"
STRENGTHS = (1.0, 10.0, 100.0)
"""The inverse strengths of regularisation; the development set chooses one."""
FIFTHS = 5


class AnalysedExample(NamedTuple):
    example: Example
    pairs: list[CandidatePair]


class Split(NamedTuple):
    training: list[AnalysedExample]
    development: list[AnalysedExample]
    test: list[AnalysedExample]


@dataclass
class Score:
    right: int = 0
    wrong: int = 0
    missed: int = 0

    def add(self, example: Example, relation: Relation | None) -> None:
        found, labelled = (
            {StatedRelation(relation.level, relation.mention)} if relation else set(),
            set(example.relations),
        )
        self.right += len(found & labelled)
        self.wrong += len(found - labelled)
        self.missed += len(labelled - found)


def splits(examples: Sequence[Example]) -> list[Split]:
    """60/20/20 by place, in five rotations. A place's part depends on the places, not on their order."""
    samples = list(map(AnalysedExample, examples, pairs_in(example.opening for example in examples)))
    places = sorted({_place(each) for each in examples}, key=lambda place: hashlib.sha256(place.encode()).digest())
    fifth = {place: index % FIFTHS for index, place in enumerate(places)}
    parts = [[each for each in samples if fifth[_place(each.example)] == number] for number in range(FIFTHS)]
    turns = (parts[turn:] + parts[:turn] for turn in range(FIFTHS))
    return [Split(a + b + c, development, test) for a, b, c, development, test in turns]


def train(rotations: Sequence[Split]) -> tuple[Classifier, dict[str, Score]]:
    """The first rotation's model with all features, and each row's score over the test parts."""
    scores = {name: Score() for name in (*ROWS, DEFAULT_READER)}
    models = []
    for split in rotations:
        for name, groups in ROWS.items():
            candidates = (_fit(split.training, groups, strength) for strength in STRENGTHS)
            model = min(candidates, key=lambda each: _errors(each, split.development))
            for example, pairs in split.test:
                scores[name].add(example, model.choose(pairs))
        models.append(model)
        for example, _ in split.test:
            scores[DEFAULT_READER].add(example, read(example.opening))
    return models[0], scores


def table(scores: dict[str, Score]) -> Iterator[str]:
    yield f"{'features':<16}{'precision':>10}{'recall':>10}{'FP':>7}{'FN':>7}"
    for name, score in scores.items():
        precision, recall = (_share(score.right, others) for others in (score.wrong, score.missed))
        yield f"{name:<16}{precision:>10}{recall:>10}{score.wrong:>7}{score.missed:>7}"


def _fit(samples: Sequence[AnalysedExample], groups: tuple[str, ...], strength: float) -> Classifier:
    try:
        from sklearn.feature_extraction import DictVectorizer
        from sklearn.linear_model import LogisticRegression
    except ImportError:
        raise UsageError("this needs scikit-learn: pip install '.[train]'") from None

    rows = [(pair, label) for sample in samples for pair, label in _labelled(sample)]
    if len({label for _, label in rows}) < len(CLASSES):
        raise UsageError("too few sentences: the training part needs suburbs, municipalities and other places")
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform(
        {each: 1 for each in pair.features if each.startswith(groups)} for pair, _ in rows
    )
    fitted = LogisticRegression(C=strength, max_iter=1000).fit(matrix, [label for _, label in rows])
    weights = dict(zip(vectorizer.feature_names_, map(tuple, fitted.coef_.T.round(5).tolist()), strict=True))
    return Classifier("borderbot part-of 1", tuple(fitted.intercept_.round(5).tolist()), weights)


def _labelled(sample: AnalysedExample) -> Iterator[tuple[CandidatePair, int]]:
    """A label names a mention, not where it stands. If the text has it twice, neither is learned from."""
    levels = {label.object: label.type for label in sample.example.relations}
    mentions = [pair.target.mention for pair in sample.pairs]
    for pair, mention in zip(sample.pairs, mentions, strict=True):
        level = levels.get(mention or "")
        if not level or mentions.count(mention) == 1:
            yield pair, CLASSES.index(level)


def _errors(model: Classifier, samples: Iterable[AnalysedExample]) -> int:
    score = Score()
    for example, pairs in samples:
        score.add(example, model.choose(pairs))
    return score.wrong + score.missed


def _place(example: Example) -> str:
    return example.title or example.subject


def _share(right: int, others: int) -> str:
    return f"{right / (right + others):.1%}" if right + others else "-"
