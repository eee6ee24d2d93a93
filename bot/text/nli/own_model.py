"""Our own model: a base from the hub, with the weights that training/ makes."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import torch
from cachetools import LRUCache
from safetensors import safe_open
from safetensors.torch import load_file

from bot.domain.compass import POINTS, Direction
from bot.text.nli import network
from bot.text.nli.encoding import Encoded, Encoder
from bot.text.nli.hardware import Hardware
from bot.text.nli.network import Batch, Tensor
from bot.text.nli.questions import MAX_TOKENS, Premise, Question
from bot.util.chunks import chunked

BATCH_TOKENS = 512
"""Enough that the time goes into multiplying rather than into fetching weights."""
PADDED_TO = 16
"""A premise is padded to a multiple of this whatever else is in its batch, so that its scores are always the same."""
REMEMBERED = 5000
"""The scores of so many premises are kept, since a passage speaks of several borders."""


class Base:
    """The weights of the base model."""

    def __init__(self, folder: Path) -> None:
        self._file = folder / "model.safetensors"

    def weights(self, depth: int) -> dict[str, Tensor]:
        with safe_open(self._file, "pt") as tensors:
            return {name: tensors.get_tensor(name) for name in tensors.offset_keys() if network.is_used(name, depth)}

    def vocabulary(self) -> Tensor:
        with safe_open(self._file, "pt") as tensors:
            return tensors.get_tensor("embeddings.word_embeddings.weight")

    def vectors(self, tokens: Tensor) -> Tensor:
        """The vocabulary is four fifths of the base and is never needed whole, so it stays in the file.

        The system may map 2 MiB of the file for each row, so the file is let go after every few.
        """
        distinct, places = tokens.clamp(0).cpu().unique(return_inverse=True)
        return torch.cat([self.vocabulary()[some] for some in distinct.split(48)])[places]


Table = dict[tuple[str, Direction | None], float]
"""The scores of a premise, by place and direction. One that is not there is 0."""


class _Input(NamedTuple):
    premise: Premise
    encoded: Encoded
    places: list[str]

    @property
    def length(self) -> int:
        return -(-len(self.encoded.tokens) // PADDED_TO) * PADDED_TO

    @property
    def is_answerable(self) -> bool:
        return bool(self.encoded.names and self.encoded.points) and self.length <= MAX_TOKENS


class OwnNetwork:
    def __init__(self, base: Path, ours: Path, encoder: Encoder, hardware: Hardware) -> None:
        self._base, self._encoder, self._hardware = Base(base), encoder, hardware
        trained = load_file(ours)
        weights = network.merged(self._base.weights(network.depth_of(trained)) | trained)
        self._weights = {  # the head is small, and in float32 its scores do not depend on the size of the batch
            name: each.to(hardware.device, torch.float32 if name.startswith("head.") else hardware.dtype, copy=True)
            for name, each in weights
        }
        self._tables = LRUCache[Premise, Table](REMEMBERED)

    def entailments(self, questions: Sequence[Question]) -> Iterator[tuple[Question, float]]:
        by_premise = defaultdict(list)
        for question in questions:
            by_premise[question.premise].append(question)
        for premise, table in self._read(by_premise):
            self._tables[premise] = table
            yield from ((each, table.get((each.place, each.direction), 0.0)) for each in by_premise[premise])

    def _read(self, premises: Collection[Premise]) -> Iterator[tuple[Premise, Table]]:
        known = {premise: self._tables[premise] for premise in premises if premise in self._tables}
        inputs = [_Input(premise, *self._encoder(premise)) for premise in premises if premise not in known]
        yield from known.items()
        yield from ((each.premise, {}) for each in inputs if not each.is_answerable)
        longest_first = sorted((each for each in inputs if each.is_answerable), key=lambda each: -each.length)
        alike = groupby(longest_first, lambda each: each.length)
        batches = [batch for length, same in alike for batch in chunked(same, BATCH_TOKENS // length)]
        for tables in self._hardware.map(self._forward, batches):
            yield from tables.items()

    def _forward(self, inputs: Sequence[_Input]) -> dict[Premise, Table]:
        device, dtype = self._hardware
        batch = Batch.of([each.encoded for each in inputs], inputs[0].length, device)
        with torch.inference_mode():
            vectors = self._base.vectors(batch.tokens).to(device, dtype)
            scores = network.logits(self._weights, batch, vectors).sigmoid().round(decimals=4).tolist()
        return {
            each.premise: {
                (place, direction): score
                for place, row in zip(each.places, rows, strict=False)
                for direction, score in zip(POINTS, row, strict=True)
                if score
            }
            for each, rows in zip(inputs, scores, strict=True)
        }
