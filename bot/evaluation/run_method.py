"""A method's answers to labelled pairs."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from bot.borders.task import Borders
from bot.domain.places import Article, Item, readable, site_language
from bot.domain.proposals import Proposal
from bot.domain.write_thresholds import Decision, decide
from bot.evaluation import Method, paper_baselines
from bot.evaluation.gold_file import Label
from bot.evaluation.metrics import Answer
from bot.pipeline.shards_and_chunks import in_chunks
from bot.settings import Gate, Settings
from bot.sources.base import Source
from bot.sources.snapshot import Snapshot
from bot.text.nli.loading import own_weights
from bot.util.errors import UsageError


def answers(labels: Sequence[Label], method: Method, model: str | None, settings: Settings) -> list[Answer]:
    """`model` takes the place of the method's own, in every language."""
    parts = []
    for folder in dict.fromkeys(label.snapshot for label in labels):
        source = Snapshot(Path(folder), settings)
        parts.append(([_with_language(label, source) for label in labels if label.snapshot == folder], source))
    if method is Method.BORDERBOT:
        chosen = settings.model.model_copy(update={"name": model, "multilingual": model} if model else {})
        task = Borders(settings.model_copy(update={"model": chosen}))
        return [answer_of(*pair, settings.gate) for part in parts for pair in proposals_for(*part, task)]
    cases = [case for part in parts for case in paper_baselines.cases(*part)]
    system: Callable[[paper_baselines.Case], Answer]
    if method in (Method.MASK, Method.MASK_DEMO):
        if any(case.label.language != "en" for case in cases):
            raise UsageError(f"--method {method} works on English articles only")
        system = paper_baselines.MaskFilling(
            model or paper_baselines.MASK_MODEL, demonstration=method is Method.MASK_DEMO
        )
    else:
        if model and own_weights(model):
            raise UsageError(f"--method {method} needs a general inference model, and {model} reads only borders")
        multilingual = settings.model.multilingual
        system = paper_baselines.Inference(
            model or paper_baselines.INFERENCE_MODEL,
            model or (paper_baselines.MULTILINGUAL_MODEL if own_weights(multilingual) else multilingual),
            patterns=method is Method.NLI_PATTERNS,
        )
    return [system(case) if case.premise else Answer(case.label, case.names) for case in cases]


def _with_language(label: Label, source: Source) -> Label:
    subject = source.items([label.subject])[label.subject]
    titles = subject.sitelinks if isinstance(subject, Item) else {}
    held = (site for site, title in titles.items() if isinstance(source.articles(site, [title])[title], Article))
    return replace(label, language=label.language or site_language(next(held, "enwiki")))


def proposals_for(labels: Sequence[Label], source: Source, task: Borders) -> Iterator[tuple[Label, Proposal | None]]:
    found = {}
    for batch in in_chunks(dict.fromkeys(label.subject for label in labels)):
        items = [*readable(source.items(batch)).values()]
        for proposals in task.propose([*task.gather(source, items).values()]):
            for proposal in sorted(proposals, key=lambda proposal: not proposal.skipped):
                found[proposal.subject.id, proposal.target and proposal.target.id] = proposal
    return ((label, found.get((label.subject, label.neighbour))) for label in labels)


def answer_of(label: Label, proposal: Proposal | None, gate: Gate) -> Answer:
    if not proposal or not proposal.target:
        return Answer(label, (label.subject, label.neighbour))
    return Answer(
        label,
        (proposal.subject.label, proposal.target.label),
        proposal.directions,
        proposal.directions,
        proposal.confidence,
        decide(proposal, gate).decision is Decision.WRITE,
        " ".join(quote.sentence for quote in proposal.quotes),
    )
