"""This bot's answers to labelled pairs."""

from collections.abc import Iterator, Sequence

from bot.borders.task import Borders
from bot.domain.gate import Decision, decide
from bot.domain.places import Item
from bot.domain.proposals import Proposal
from bot.evaluation.labels import Label
from bot.evaluation.metrics import Answer
from bot.pipeline.batches import in_batches
from bot.settings import Gate
from bot.sources.base import Source


def proposals_for(labels: Sequence[Label], source: Source, task: Borders) -> Iterator[tuple[Label, Proposal | None]]:
    found = {}
    for batch in in_batches(dict.fromkeys(label.subject for label in labels)):
        items = [item for item in source.items(batch).values() if isinstance(item, Item)]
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
