"""Any model that transformers can run."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import transformers

from bot.text.nli.hardware import Hardware
from bot.text.nli.questions import MAX_TOKENS, Question

BATCH_TOKENS = 768


class TransformersNetwork:
    def __init__(self, folder: Path, hardware: Hardware) -> None:
        self._tokenizer, self._network = load(folder, "AutoModelForSequenceClassification", hardware)
        labels = [n for n, label in self._network.config.id2label.items() if label.lower().startswith("entail")]
        if len(labels) != 1:
            raise ValueError("it has no label for entailment, so it is not an inference model")
        [self._label] = labels

    def entailments(self, questions: Sequence[Question]) -> Iterator[tuple[Question, float]]:
        tokens = {question: self._tokenizer(question.premise.text, question.hypothesis) for question in questions}
        lengths = {question: len(each["input_ids"]) for question, each in tokens.items()}
        yield from ((question, 0.0) for question in questions if lengths[question] > MAX_TOKENS)
        waiting = sorted((each for each in questions if lengths[each] <= MAX_TOKENS), key=lengths.__getitem__)
        while waiting:
            batch = [waiting.pop() for _ in range(min(len(waiting), BATCH_TOKENS // lengths[waiting[-1]]))]
            padded = self._tokenizer.pad([tokens[each] for each in batch], return_tensors="pt")
            logits = self._network(**padded.to(self._network.device)).logits
            yield from zip(batch, logits.float().softmax(-1)[:, self._label].tolist(), strict=True)


def load(folder: Path, kind: str, hardware: Hardware) -> tuple[Any, Any]:
    """The tokenizer and the network. `kind` names one of transformers' AutoModel classes."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    network, report = getattr(transformers, kind).from_pretrained(folder, dtype="auto", output_loading_info=True)
    # For what is missing, transformers makes up an empty vocabulary and random weights.
    if not any((folder / name).exists() for name in ("tokenizer.json", *tokenizer.vocab_files_names.values())):
        raise ValueError("its tokenizer is missing")
    if report["missing_keys"]:
        raise ValueError(f"its weights lack {min(report['missing_keys'])}")
    _convert(network, hardware.dtype)
    return tokenizer, network.to(hardware.device).eval().requires_grad_(False)


def _convert(network: Any, precision: Any) -> None:
    """Leave the vocabulary as stored if it is only for look-ups: it is half the model, and is never read whole."""
    vocabulary = network.get_input_embeddings()
    shared = sum(weight is vocabulary.weight for _, weight in network.named_parameters(remove_duplicate=False)) > 1
    for weight in network.parameters():
        if shared or weight is not vocabulary.weight:
            weight.data = weight.data.to(precision)
    vocabulary.register_forward_hook(lambda _module, _ids, vectors: vectors.to(precision))
