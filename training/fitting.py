"""Fitting our weights to encoded samples."""

import logging
import random
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import torch
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

from bot.text.nli import network
from bot.text.nli.encoding import IN_PASSAGE, PLAIN, Encoded
from bot.text.nli.network import COUNTS, DIRECTIONS, FARTHEST, ROLES, UNSAID, WIDTH, Batch, Tensor, Weights

logger = logging.getLogger(__name__)

HEAD = 192
OPEN = -1


class Recipe(NamedTuple):
    depth: int = 8
    """How many of the base's twelve layers are used."""
    rank: int = 48
    steps: int = 5600
    batch: int = 32
    rate: float = 3e-4
    """For what changes the base. It learns more slowly at three times this."""
    head_rate: float = 1.5e-3
    dropout: float = 0.05
    forgetting: float = 0.02
    """The share of plain tokens that are blanked, so that no single word is relied on."""
    seed: int = 1


class Lesson(NamedTuple):
    encoded: Encoded
    answers: Sequence[Sequence[int]]
    """For each place and direction: 1 if it is stated, 0 if not, or OPEN."""


def fit(
    base: Weights,
    vectors: Callable[[Tensor], Tensor],
    lessons: Sequence[Lesson],
    recipe: Recipe,
    device: str,
    half: bool,
) -> dict[str, Tensor]:
    """Our weights. `vectors` looks tokens up in the base's vocabulary; with `half`, products are in bfloat16."""
    torch.manual_seed(recipe.seed)
    ours = {name: each.to(device, copy=True).requires_grad_() for name, each in _untrained(base, recipe.rank)}
    weights = {name: each.to(device, torch.bfloat16 if half else None) for name, each in base.items()} | ours
    head = [each for name, each in ours.items() if name.startswith("head.")]
    rest = [each for name, each in ours.items() if not name.startswith("head.")]
    groups = [{"params": head, "lr": recipe.head_rate}, {"params": rest, "lr": recipe.rate}]
    optimiser = torch.optim.Adam(groups, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (0.03 * recipe.steps), 1 - step / recipe.steps)
    )
    losses = []
    for step, some in zip(range(1, recipe.steps + 1), _batches(lessons, recipe), strict=False):
        batch = Batch.of([lesson.encoded for lesson in some], 0, device)
        looked_up = vectors(batch.tokens).to(device)
        forgotten = (torch.rand(batch.tokens.shape, device=device) < recipe.forgetting) & (
            batch.roles % IN_PASSAGE == PLAIN
        )
        # The fused attention is not repeatable on a GPU, and slow to run backwards on a CPU.
        with torch.autocast(device, torch.bfloat16, half), sdpa_kernel(SDPBackend.MATH):
            logits = network.logits(weights, batch, looked_up * ~forgotten[..., None], recipe.dropout)
        loss = _loss(logits, some)
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(ours.values(), 1.0)
        optimiser.step()
        schedule.step()
        losses.append(loss.detach())
        if step % 200 == 0:
            logger.info("step %d of %d: loss %.4f", step, recipe.steps, torch.stack(losses[-200:]).mean())
    return {name: each.detach().cpu().half() for name, each in ours.items()}


def _untrained(base: Weights, rank: int) -> Iterator[tuple[str, Tensor]]:
    """With these the encoder is still the base's."""
    for name, weight in base.items():
        if weight.dim() == 1:
            yield name, weight
        elif name.startswith("encoder."):
            yield f"{name}.up", torch.zeros(len(weight), rank)
            yield f"{name}.down", torch.randn(rank, weight.shape[1]) / weight.shape[1] ** 0.5
    yield "roles", torch.randn(ROLES, WIDTH) * 0.005  # small beside the vectors of words, which it would drown
    shapes = {
        "name": (WIDTH, 2 * HEAD),
        "point": (WIDTH, 2 * HEAD),
        "whole": (WIDTH, HEAD),
        "layout": (COUNTS * (2 * FARTHEST + 1), HEAD),
        "hidden": (HEAD, HEAD),
        "answer": (HEAD, 2),
    }
    for part, shape in shapes.items():
        yield from ((f"head.{part}.{name}", each) for name, each in torch.nn.Linear(*shape).state_dict().items())


def _batches(lessons: Sequence[Lesson], recipe: Recipe) -> Iterator[list[Lesson]]:
    """Without end. The lessons of a batch are of like length, which saves padding."""
    chance, size = random.Random(recipe.seed), recipe.batch
    while True:
        order = sorted(lessons, key=lambda lesson: len(lesson.encoded.tokens) * chance.uniform(0.85, 1.15))
        batches = [order[start : start + size] for start in range(0, len(order), size)]
        yield from chance.sample(batches, len(batches))


def _loss(logits: Tensor, lessons: Sequence[Lesson]) -> Tensor:
    """A long sentence has more pairs than a row, but counts only by the root of their number."""
    blank = [[OPEN] * DIRECTIONS] * logits.shape[1]
    answers = torch.tensor([[*each.answers, *blank][: len(blank)] for each in lessons], device=logits.device)
    counted = (answers != OPEN) & (logits > UNSAID)
    losses = functional.binary_cross_entropy_with_logits(logits, answers.float(), reduction="none") * counted
    return (losses.sum((1, 2)) / counted.sum((1, 2)).clamp(1).sqrt()).mean()
