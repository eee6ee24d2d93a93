"""Fitting our weights to encoded samples."""

import logging
import random
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import torch
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

from bot.text.nli import network
from bot.text.nli.encoding import IN_PASSAGE, PLAIN, Encoded
from bot.text.nli.network import COUNTS, DIRECTIONS, FARTHEST, ROLES, UNSAID, WIDTH, Batch, Tensor, Weights
from bot.text.nli.own_model import Base
from bot.util.chunks import chunked

logger = logging.getLogger(__name__)

HEAD = 192
OPEN = -1
TOKENS_AT_ONCE = 3072
"""A batch with more is worked through in parts, so that memory stays low."""
LOGGED_EVERY = 50


class Recipe(NamedTuple):
    depth: int = 10
    """How many of the base's twelve layers are used."""
    rank: int = 56
    steps: int = 3000
    batch: int = 128
    rate: float = 7e-4
    """For what changes the base."""
    head_rate: float = 1.5e-3
    dropout: float = 0.1
    forgetting: float = 0.02
    """The share of plain tokens that are blanked, so that no single word is relied on."""
    seed: int = 1


TOP_UP = Recipe(steps=1000, batch=64, rate=2e-4, head_rate=4e-4, seed=2)
"""For going on from trained weights."""


class Lesson(NamedTuple):
    encoded: Encoded
    answers: Sequence[Sequence[int]]
    """For each place and direction: 1 if it is stated, 0 if not, or OPEN."""


def fit(
    base: Base,
    rounds: Iterable[Sequence[Lesson]],
    recipe: Recipe,
    device: str,
    half: bool,
    start: Weights | None = None,
) -> dict[str, Tensor]:
    """Our weights, from as many rounds of lessons as the steps take. With `half`, products are in bfloat16.

    It goes on from the weights in `start`, if there are any, and keeps their depth and rank. It then gives the mean of
    those and the new ones, which forgets less than the new ones alone.
    """
    torch.manual_seed(recipe.seed)
    fixed, vocabulary = base.weights(network.depth_of(start) if start else recipe.depth), base.vocabulary().to(device)
    first = start.items() if start else _untrained(fixed, recipe.rank)
    ours = {name: each.to(device, torch.float32, copy=True).requires_grad_() for name, each in first}
    weights = {name: each.to(device, torch.bfloat16 if half else None) for name, each in fixed.items()} | ours
    head = [each for name, each in ours.items() if name.startswith("head.")]
    rest = [each for name, each in ours.items() if not name.startswith("head.")]
    groups = [{"params": head, "lr": recipe.head_rate}, {"params": rest, "lr": recipe.rate}]
    optimiser = torch.optim.Adam(groups, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (0.03 * recipe.steps), 1 - step / recipe.steps)
    )

    def loss_of(part: Sequence[Lesson]) -> Tensor:
        batch = Batch.of([lesson.encoded for lesson in part], 0, device)
        is_plain = batch.roles % IN_PASSAGE == PLAIN
        forgotten = is_plain & (torch.rand(batch.tokens.shape, device=device) < recipe.forgetting)
        vectors = vocabulary[batch.tokens.clamp(0)] * ~forgotten[..., None]
        # The fused attention is not repeatable on a GPU, and slow to run backwards on a CPU.
        with torch.autocast(device, torch.bfloat16, half), sdpa_kernel(SDPBackend.MATH):
            logits = network.logits(weights, batch, vectors, recipe.dropout)
        return _loss(logits, part)

    total = 0.0
    for step, some in zip(range(1, recipe.steps + 1), _batches(rounds, recipe), strict=False):
        optimiser.zero_grad()
        for part in chunked(some, TOKENS_AT_ONCE // max(len(lesson.encoded.tokens) for lesson in some)):
            loss = loss_of(part) / len(some)
            loss.backward()
            total += loss.detach()
        torch.nn.utils.clip_grad_norm_(ours.values(), 1.0)
        optimiser.step()
        schedule.step()
        if step % LOGGED_EVERY == 0:
            logger.info("step %d of %d: loss %.4f", step, recipe.steps, total / LOGGED_EVERY)
            total = 0.0
    fitted = {name: each.detach().cpu().half() for name, each in ours.items()}
    return {name: (start[name] + each) / 2 for name, each in fitted.items()} if start else fitted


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


def _batches(rounds: Iterable[Sequence[Lesson]], recipe: Recipe) -> Iterator[list[Lesson]]:
    """The lessons of a batch are of like length, which saves padding."""
    chance, size = random.Random(recipe.seed), recipe.batch
    for lessons in rounds:
        order = sorted(lessons, key=lambda lesson: len(lesson.encoded.tokens) * chance.uniform(0.85, 1.15))
        batches = [order[start : start + size] for start in range(0, len(order), size)]
        yield from chance.sample(batches, len(batches))


def _loss(logits: Tensor, lessons: Sequence[Lesson]) -> Tensor:
    """A long sentence has more pairs than a row, but counts only by the root of their number."""
    blank = [[OPEN] * DIRECTIONS] * logits.shape[1]
    answers = torch.tensor([[*each.answers, *blank][: len(blank)] for each in lessons], device=logits.device)
    counted = (answers != OPEN) & (logits > UNSAID)
    losses = functional.binary_cross_entropy_with_logits(logits, answers.float(), reduction="none") * counted
    return (losses.sum((1, 2)) / counted.sum((1, 2)).clamp(1).sqrt()).sum()
