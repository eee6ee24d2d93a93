"""Removals and corrections of the bot's own edits. A person decides on each."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.domain.compass import in_words
from bot.domain.edits import Step
from bot.domain.evidence import Quote, judged_afresh
from bot.domain.proposals import READER, Proposal, Reason
from bot.domain.statement_json import without
from bot.domain.tasks import TaskName

MISLEADING_REFERENCE = Reason("the bot's reference now backs what a person has changed")
JUDGED_WRONG = Reason("a spot check found the edit wrong")
WHAT_GOES = Reason("approving takes back")


def removal(written: Proposal, step: Step, why: Reason) -> Proposal:
    """To take back a step, which may be only a reference. The card shows the evidence on which it was written."""
    what = f"“{written.claim()}”" if step.adds_a_claim else "only the bot's reference"
    if step.adds_a_claim and step.before and written.retracts:  # what the bot corrected of its own does not come back
        step = replace(step, before=without(step.before, written.retracts.added))
    elif step.adds_a_claim and written.replaces:
        what += f", and puts back {in_words(written.replaces)}"
    return replace(
        written,
        task=TaskName.REMOVALS,
        statement=step.statement,
        retracts=step,
        directions=(),
        replaces=(),
        doubts=(why, WHAT_GOES._replace(detail=what)),
        gaps=(),
        reader=READER,
    )


def correction(written: Proposal, step: Step, why: Reason, quotes: Sequence[Quote]) -> Proposal:
    """To put the directions of these quotes, and a reference to them, in place of what the step wrote."""
    directions = tuple(dict.fromkeys(each for quote in quotes for each in quote.directions))
    others = [
        piece
        for piece in written.evidence
        if not (isinstance(piece, Quote) and (piece.site, piece.side) == (quotes[0].site, quotes[0].side))
    ]
    return replace(
        removal(written, step, why),
        task=TaskName.CORRECTIONS,
        directions=directions,
        replaces=written.directions,
        evidence=(*quotes, *judged_afresh(others, written.survey, directions)),
        models=(),
    )
