"""Natural-language inference. The one adapter for torch and transformers, which load only when first needed."""

import math
from collections.abc import Iterable
from functools import cached_property

from bot.settings import Model
from bot.text.nli.loading import failing, inference_network, own_weights
from bot.text.nli.questions import MAX_TOKENS, Mark, Network, Premise, Question
from bot.util.stopping import Stop, Stopped

__all__ = ["MAX_TOKENS", "Entailment", "Entailments", "Mark", "Premise", "Question"]


class Entailment:
    """Scores how surely premises entail hypotheses, by one model."""

    def __init__(self, name: str, precision: str = "auto", stop: Stop | None = None) -> None:
        self.name, self._precision, self._stop = name, precision, stop

    def __call__(self, questions: Iterable[Question]) -> dict[Question, float]:
        scores: dict[Question, float] = {}
        if distinct := [*dict.fromkeys(questions)]:
            self._heed_stop()
            network = self._network
            with failing(f"the model {self.name} failed"):
                for question, score in network.entailments(distinct):
                    if math.isnan(score):
                        raise ValueError("a score is not a number, so its weights may be damaged")
                    scores[question] = score
                    self._heed_stop()
        return scores

    @cached_property
    def is_own(self) -> bool:
        """Whether it was trained for borders. It then needs a question's marks, place and direction."""
        return bool(own_weights(self.name))

    def prove(self) -> str:
        """Download, load and try the model now rather than at the first question. Gives its name, or a `Failure`."""
        _ = self._network
        return self.name

    @cached_property
    def _network(self) -> Network:
        return inference_network(self.name, self._precision)

    def _heed_stop(self) -> None:
        if self._stop:
            raise Stopped


class Entailments:
    """The `Entailment` of each language, as `entailments["fr"]`. Languages that have the same model share one."""

    def __init__(self, model: Model, stop: Stop | None = None) -> None:
        self._model = model
        self._by_name = {name: Entailment(name, model.precision, stop) for name in (model.name, model.multilingual)}

    def __getitem__(self, language: str) -> Entailment:
        return self._by_name[self._model.name_for(language)]
