"""The systems of Ramrakhiyani, Varma and Palshikar (2023), rebuilt from their paper as baselines.

Each takes a sentence of the lead that has a compass word and the neighbour's name, with the subject's name in place
of its pronoun, and ranks the eight principal points. It writes its best answer. The paper is about English.
For another language the hypothesis is translated, and any sentence or list row may serve.
"""

import re
import tomllib
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from bot.borders.readers.language import Language, language_of
from bot.borders.readers.patterns import kinds as group
from bot.domain.compass import PRINCIPAL_POINTS, Direction
from bot.domain.places import Article, Item
from bot.evaluation.gold_file import Label
from bot.evaluation.metrics import Answer
from bot.settings import Model
from bot.sources.base import Source
from bot.text.nli import Entailments, Premise, Question
from bot.text.nli.loading import mask_filler
from bot.text.page import Entry, Paragraph, blocks, lead_sentences

INFERENCE_MODEL = "FacebookAI/roberta-large-mnli"
MULTILINGUAL_MODEL = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"
MASK_MODEL = "google-bert/bert-large-cased"

BASIC = "{subject} shares borders with {neighbour} to the {side}."
PATTERNS = {
    r"shar\w+ [\w ]{0,20}borders? with": "{subject} shares land borders with {neighbour} to the {side}.",
    r"(bordered|bounded) (to|on|in) the": "{subject} is bordered to the {side} by {neighbour}.",
    r"(bordered|bounded|surrounded) by": "{subject} is bordered by {neighbour} to the {side}.",
    r"bounds": "{subject} bounds {neighbour} to its {side}.",
    r"border(s|ing)": "{subject} borders {neighbour} to the {side}.",
    r"(lying|lies?) [^.]{0,60}(north|south|east|west) of": "{subject} is lying to the {opposite} of {neighbour}.",
    r"(north|south|east|west) of": "{subject} is located {opposite} of {neighbour}.",
}
_COMPASS = re.compile(r"north|south|\beast|\bwest", re.IGNORECASE)
_POINTS = {f"{point}{ending}": point for point in PRINCIPAL_POINTS for ending in ("", "ern")}
_PRONOUN = re.compile(r"\b([Ii]t|[Tt]he (country|nation|archipelago|state|county|province))\b")


class Translation(NamedTuple):
    basic: str
    inverted: str
    points: list[str]


TRANSLATIONS = {
    code: Translation(**each)
    for code, each in tomllib.loads(Path(__file__).with_name("translations.toml").read_text("utf-8")).items()
}


class Case(NamedTuple):
    label: Label
    names: tuple[str, str]
    premise: str
    """Empty where no sentence qualifies."""

    @property
    def language(self) -> Language:
        return language_of(self.label.language or "en")

    @property
    def translation(self) -> Translation | None:
        """A language that has none is asked in English."""
        return TRANSLATIONS.get(self.language.code)

    def template(self, patterns: bool) -> str:
        """With `patterns`, the one that is worded like the sentence."""
        if not self.translation:
            return next((PATTERNS[key] for key in PATTERNS if patterns and re.search(key, self.premise)), BASIC)
        kinds = {kind for word in re.findall(r"\w+", self.premise.lower()) for kind in self.language.kinds(word)}
        inverted = patterns and "LIES" in kinds and kinds.isdisjoint(group("BORDER_WORD"))
        return self.translation.inverted if inverted else self.translation.basic

    def fill(self, template: str, side: str, opposite: str) -> str:
        return template.format(subject=self.names[0], neighbour=self.names[1], side=side, opposite=opposite)

    def hypothesis(self, template: str, point: Direction) -> str:
        words = self.translation.points if self.translation else PRINCIPAL_POINTS
        return self.fill(template, *(words[PRINCIPAL_POINTS.index(each)] for each in (point, point.opposite)))


def cases(labels: Sequence[Label], source: Source) -> Iterator[Case]:
    for label in labels:
        subject, neighbour = map(source.items([label.subject, label.neighbour]).get, (label.subject, label.neighbour))
        if not isinstance(subject, Item) or not isinstance(neighbour, Item):
            yield Case(label, (label.subject, label.neighbour), "")
            continue
        language = language_of(label.language or "en")
        name, title = subject.label(language.code), subject.sitelinks.get(language.site, "")
        article = source.leads(language.site, [title])[title]
        found = [*_naming(article, neighbour, language)] if isinstance(article, Article) else []
        text, shown = min(
            found, key=lambda pair: not re.search("border|bound", pair[0]), default=("", neighbour.label(language.code))
        )
        yield Case(label, (name, shown), text and _with_subject(text, name, language))


def _naming(article: Article, neighbour: Item, language: Language) -> Iterator[tuple[str, str]]:
    """The sentences that have a compass word and the neighbour's name, each with that name as it stands there."""
    names = [re.sub(r"( \(|, ).*", "", each) for each in neighbour.names(language.code)]
    if language.code == "en":
        opening = islice((each.text for each in lead_sentences(article)), 10)
        yield from ((text, name) for text in opening for name in names if name in text and _COMPASS.search(text))
        return
    patterns = [_inflected(name, language) for name in (*names, *neighbour.other_names(language.code))]
    for block in blocks(article):
        texts = block.sentences if isinstance(block, Paragraph) else [block.text] if isinstance(block, Entry) else []
        for text in (each.text for each in texts if language.may_give_direction(each.text)):
            yield from ((text, found[0]) for pattern in patterns if (found := re.search(pattern, text, re.IGNORECASE)))


def _inflected(name: str, language: Language) -> str:
    """A pattern for the name, in which each word may have another ending if the language inflects names."""
    words = [re.escape(word[: max(3, len(word) - 2)]) + r"\w{0,5}" for word in name.split()]
    return r"\b" + (" ".join(words) if language.endings else re.escape(name))


def _with_subject(sentence: str, name: str, language: Language) -> str:
    """Many languages leave the subject out, so there its name is put in front."""
    if language.code == "en":
        return _PRONOUN.sub(name.replace("\\", ""), sentence, count=1)
    first, _, rest = sentence.partition(" ")
    if "IT" in language.kinds(first.lower()):
        return f"{name} {rest}"
    return sentence if name in sentence else f"{name}: {sentence}"


class Inference:
    """Eight hypotheses a pair, each against the whole sentence."""

    def __init__(self, model: str, multilingual: str = "", *, patterns: bool) -> None:
        self._entailments = Entailments(Model(name=model, multilingual=multilingual or model, precision="float32"))
        self._patterns = patterns

    def __call__(self, case: Case) -> Answer:
        template = case.template(self._patterns)
        asked = {Question(Premise(case.premise), case.hypothesis(template, each)): each for each in PRINCIPAL_POINTS}
        scores = self._entailments[case.language.code](asked)
        return _answer(case, sorted(((scores[question], point) for question, point in asked.items()), reverse=True))


class MaskFilling:
    """The model's three likeliest words for a gap where the direction belongs, with or without the sentence before."""

    def __init__(self, model: str, *, demonstration: bool) -> None:
        self._tokenizer, self._network = mask_filler(model)
        self._demonstration = demonstration

    def __call__(self, case: Case) -> Answer:
        tokenizer, template = self._tokenizer, case.template(patterns=True)
        prompt = case.fill(template, tokenizer.mask_token, tokenizer.mask_token)
        texts = [case.premise, prompt] if self._demonstration else [prompt]
        inputs = tokenizer(*texts, truncation="only_first", max_length=512, return_tensors="pt").to(
            self._network.device
        )
        gap: Any = self._network(**inputs).logits[inputs["input_ids"] == tokenizer.mask_token_id][-1]
        scores, words = gap.softmax(-1).topk(3)
        guesses = [_POINTS.get(tokenizer.decode(word).strip().lower()) for word in words]
        turned = [guess and (guess.opposite if "{opposite}" in template else guess) for guess in guesses]
        return _answer(case, [*zip(scores.tolist(), turned, strict=True)])


def _answer(case: Case, ranking: Sequence[tuple[float, Direction | None]]) -> Answer:
    score, best = ranking[0]
    ranked = tuple(direction for _, direction in ranking)
    return Answer(case.label, case.names, ranked, (best,) if best else (), score, bool(best), case.premise)
