"""The arithmetic of our own model, for training and for use alike.

The first layers of a BERT encoder read the premise. A small head then scores each pair of a name and a compass word:
does that place lie that way from the subject, or the opposite way? So one pass answers every hypothesis.

The encoder is written out here because importing transformers takes as long as a whole small run.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import torch
from torch.nn import functional

from bot.text.nli.encoding import Encoded

Tensor = Any
Weights = Mapping[str, Tensor]

WIDTH, HEADS = 384, 12
ROLES = 8
"""A token is plain, the subject, another place or a compass word; and it stands in the passage or around it."""
COUNTS, FARTHEST = 6, 7
"""How many counts place a mark in its premise, and the largest difference in one that the head tells apart."""
DIRECTIONS = 16
UNSAID = -30.0
"""The logit of a direction for which the premise has no compass word."""


class Batch(NamedTuple):
    """The fields of `Encoded` for several premises, padded with -1."""

    tokens: Tensor
    roles: Tensor
    names: Tensor
    points: Tensor

    @classmethod
    def of(cls, premises: Sequence[Encoded], length: int, device: str) -> "Batch":
        def padded(rows: Sequence[Sequence[object]], blank: object, length: int = 0) -> Tensor:
            length = max(length, *map(len, rows))
            return torch.tensor([[*row, *[blank] * (length - len(row))] for row in rows], device=device)

        tokens, roles, names, points = zip(*premises, strict=True)
        blank = [-1] * (2 + COUNTS)
        return cls(padded(tokens, -1, length), padded(roles, -1, length), padded(names, blank), padded(points, blank))


def depth_of(weights: Weights) -> int:
    return len({name.split(".")[2] for name in weights if name.startswith("encoder.layer.")})


def is_used(name: str, depth: int) -> bool:
    """Whether a weight of the base is needed, other than its vocabulary."""
    layers = (f"encoder.layer.{number}." for number in range(depth))
    return name.startswith(("embeddings.LayerNorm.", "embeddings.position_embeddings.", *layers))


def merged(weights: Weights) -> Iterator[tuple[str, Tensor]]:
    """The same network with less work for each token: each product of low rank is added to its matrix once."""
    for name, each in weights.items():
        if f"{name}.up" in weights:
            yield name, each.addmm(weights[f"{name}.up"].float(), weights[f"{name}.down"].float())
        elif not name.endswith((".up", ".down")):
            yield name, each.float()


def logits(weights: Weights, batch: Batch, vectors: Tensor, dropout: float = 0.0) -> Tensor:
    """For each premise, place and direction. `vectors` are those of the tokens in the base's vocabulary."""
    vectors = vectors + functional.embedding(batch.roles.clamp(0), weights["roles"])
    return _best_of_pairs(batch, _pairs(weights, batch, encode(weights, vectors, batch.tokens >= 0, dropout)))


def encode(weights: Weights, vectors: Tensor, present: Tensor, dropout: float = 0.0) -> Tensor:
    """The last hidden state of transformers' BertModel. `present` is false for padding."""

    def norm(name: str, rows: Tensor) -> Tensor:
        scale, shift = weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"]
        return functional.layer_norm(rows, (WIDTH,), scale, shift, 1e-12)

    def output(name: str, change: Tensor, rows: Tensor) -> Tensor:
        return norm(name, rows + functional.dropout(_dense(weights, f"{name}.dense", change), dropout))

    positions = weights["embeddings.position_embeddings.weight"][: vectors.shape[1]]
    rows = functional.dropout(norm("embeddings", vectors + positions), dropout)
    for layer in (f"encoder.layer.{number}" for number in range(depth_of(weights))):
        queries, keys, values = (
            _dense(weights, f"{layer}.attention.self.{part}", rows).unflatten(2, (HEADS, -1)).transpose(1, 2)
            for part in ("query", "key", "value")
        )
        attended = functional.scaled_dot_product_attention(queries, keys, values, present[:, None, None])
        rows = output(f"{layer}.attention.output", attended.transpose(1, 2).flatten(2), rows)
        rows = output(f"{layer}.output", functional.gelu(_dense(weights, f"{layer}.intermediate.dense", rows)), rows)
    return rows


def _pairs(weights: Weights, batch: Batch, rows: Tensor) -> Tensor:
    """For each premise, name and compass word, the logits of "that way" and "the opposite way"."""
    rows = rows.float()
    each = torch.arange(len(rows), device=rows.device)[:, None]
    name, name_gate = _dense(weights, "head.name", rows[each, batch.names[..., 1]])[:, :, None].chunk(2, -1)
    point, point_gate = _dense(weights, "head.point", rows[each, batch.points[..., 1]])[:, None].chunk(2, -1)
    apart = (batch.names[:, :, None, 2:] - batch.points[:, None, :, 2:]).clamp(-FARTHEST, FARTHEST) + FARTHEST
    layout = functional.one_hot(apart, 2 * FARTHEST + 1).flatten(3).to(name.dtype)
    whole = _dense(weights, "head.whole", rows[:, None, :1])
    hidden = functional.gelu(name + point + name_gate * point_gate + _dense(weights, "head.layout", layout) + whole)
    return _dense(weights, "head.answer", functional.gelu(_dense(weights, "head.hidden", hidden))).float()


def _best_of_pairs(batch: Batch, pairs: Tensor) -> Tensor:
    """A place and a direction get the highest logit of the pairs that could say so."""
    places, said = batch.names[:, :, None, :1], batch.points[:, None, :, :1]
    directions = torch.cat([said, (said + DIRECTIONS // 2) % DIRECTIONS], -1)
    pairs = pairs.masked_fill((places < 0) | (said < 0), UNSAID)
    best = pairs.new_full((len(pairs), batch.names.shape[1] * DIRECTIONS), UNSAID)
    cells = (places * DIRECTIONS + directions).clamp(0)
    return best.scatter_reduce(1, cells.flatten(1), pairs.flatten(1), "amax").unflatten(1, (-1, DIRECTIONS))


def _dense(weights: Weights, name: str, rows: Tensor) -> Tensor:
    """To a matrix of the base, training adds a product of low rank (LoRA)."""
    product = functional.linear(rows, weights[f"{name}.weight"], weights[f"{name}.bias"])
    if (up := weights.get(f"{name}.weight.up")) is None:
        return product
    return product + functional.linear(functional.linear(rows, weights[f"{name}.weight.down"]), up)
