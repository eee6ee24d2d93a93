"""Natural-language inference. The one adapter for transformers and torch, which load only when first needed."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from cachetools import LRUCache

from bot.domain.errors import Failure
from bot.settings import Model

Pair = tuple[str, str]
"""A premise and a hypothesis."""

MAX_TOKENS = 512
BATCH_TOKENS = 1536


class Entailment:
    """Scores how surely premises entail hypotheses. No input is scored twice."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._scores: LRUCache[Pair, float] = LRUCache(200_000)

    def __call__(self, pairs: Sequence[Pair]) -> list[float]:
        scores = {pair: self._scores.get(pair) for pair in pairs}
        if new := [pair for pair, score in scores.items() if score is None]:
            for pair, score in self._score(new):
                scores[pair] = self._scores[pair] = score
        return [scores[pair] or 0.0 for pair in pairs]

    def _score(self, pairs: Sequence[Pair]) -> Iterator[tuple[Pair, float]]:
        tokenizer, network, entailment = self._loaded
        lengths = [len(ids) for ids in tokenizer(*map(list, zip(*pairs, strict=True)))["input_ids"]]
        # Cutting a premise short could cut off its "not", so one that does not fit entails nothing.
        yield from ((pair, 0.0) for pair, length in zip(pairs, lengths, strict=True) if length > MAX_TOKENS)
        waiting = sorted((length, pair) for pair, length in zip(pairs, lengths, strict=True) if length <= MAX_TOKENS)
        while waiting:
            batch = [waiting.pop()[1] for _ in range(min(len(waiting), BATCH_TOKENS // waiting[-1][0]))]
            inputs = tokenizer(*map(list, zip(*batch, strict=True)), padding=True, return_tensors="pt")
            logits = network(**inputs.to(network.device)).logits
            yield from zip(batch, logits.float().softmax(-1)[:, entailment].tolist(), strict=True)

    @cached_property
    def _loaded(self) -> tuple[Any, Any, int]:
        tokenizer, network = load(self.model, "AutoModelForSequenceClassification")
        for index, label in network.config.id2label.items():
            if label.lower().startswith("entail"):
                return tokenizer, network, int(index)
        raise Failure(f"the model {self.model.name} has no label for entailment: it is not an inference model")


def load(model: Model, kind: str) -> tuple[Any, Any]:
    """The tokenizer and network of a hub name or a folder, on the best device and in the best precision here."""
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    gpu = torch.cuda.is_available()
    precision = model.precision
    if precision == "auto":  # without the instructions for it, bfloat16 is several times slower
        precision = "bfloat16" if not gpu and torch.cpu._is_avx512_bf16_supported() else "float32"

    def read(**options: bool) -> tuple[Any, Any]:
        network = getattr(transformers, kind).from_pretrained(model.name, dtype=getattr(torch, precision), **options)
        return transformers.AutoTokenizer.from_pretrained(model.name, **options), network

    try:
        try:
            tokenizer, network = read(local_files_only=True)  # once it is here, the hub is not asked again
        except OSError:
            transformers.logging.enable_progress_bar()
            tokenizer, network = read()
    except (OSError, ValueError) as error:
        cause = str(error).strip().splitlines()[0]
        raise Failure(f"cannot load the model {model.name} (setting model.name): {cause}") from None
    return tokenizer, network.to("cuda" if gpu else "cpu").eval().requires_grad_(False)
