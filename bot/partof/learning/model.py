"""A trained classifier. It is a table of weights in JSON, so loading one runs no code."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal

import msgspec

from bot.partof.learning.features import CandidatePair, pairs_in
from bot.partof.relations import Level, Opening, Relation
from bot.util.errors import UsageError
from bot.util.input_files import NotText, read_text

CLASSES = (None, Level.SUBURB_OF, Level.MUNICIPALITY_IN)

Scores = tuple[float, float, float]
"""One for each of the classes."""


class Classifier(msgspec.Struct, frozen=True):
    format: Literal["borderbot part-of 1"]
    bias: Scores
    weights: dict[str, Scores]

    @classmethod
    def load(cls, path: Path) -> "Classifier":
        try:
            return msgspec.json.decode(read_text(path), type=cls)
        except (NotText, msgspec.DecodeError, RecursionError) as error:
            why = "it is not JSON" if isinstance(error, NotText) else error
            raise UsageError(f"{path}: not a model from `borderbot part-of train` ({why})") from None

    def read(self, openings: Iterable[Opening]) -> Iterator[Relation | None]:
        return map(self.choose, pairs_in(openings))

    def choose(self, pairs: Iterable[CandidatePair]) -> Relation | None:
        """A place has one parent: that of the pair which beats "no relation" by most."""
        best, margin = None, 0.0
        for target, features in pairs:
            rows = [self.weights[feature] for feature in features if feature in self.weights]
            none, *scores = map(sum, zip(self.bias, *rows, strict=True))
            for level, score in zip(Level, scores, strict=True):
                if score - none > margin and target.mention:
                    best, margin = Relation(level, target.mention, target.start, target.end), score - none
        return best
