"""What `explain` prints."""

from collections.abc import Iterator, Sequence

from bot.domain.audits import AuditLine
from bot.domain.compass import in_words
from bot.domain.evidence import STAND_INS, Check, Quote
from bot.domain.proposals import Proposal
from bot.domain.write_thresholds import Verdict
from bot.util.terminal_text import printable


def show_explanation(proposal: Proposal, verdict: Verdict, present: AuditLine | None = None) -> None:
    """`present` is what the audit finds of a direction that the statement has already."""
    target = f" → {proposal.target.label} ({proposal.target.id})" if proposal.target else ""
    lines = [f"{proposal.subject.label} ({proposal.subject.id}){target}"]
    if present:
        lines.append(f"  {'on the wiki:':14}{in_words(present.directions)}; {present.verdict} ({present.reason})")
    for piece in present.evidence if present else proposal.evidence:
        lines.append(f"  {piece.stance.word + ':':14}{proposal.describe(piece)}")
        if isinstance(piece, Quote):
            place = f"section “{piece.section}”" if piece.section else "lead"
            details = [
                ("sentence", f"{piece.sentence} ({place}, revision {piece.revision})"),
                ("wording", piece.wording),
            ]
            details += [("the model", STAND_INS)] if piece.checks else []
            for premise, checks in piece.questions():
                details += [*(("premise", line) for line in premise.split("\n")), *_answers(checks)]
            lines += [f"    {name + ':':12}{value}" for name, value in details if value]
    for search in proposal.searched:
        lines.append(f"  {'searched:':14}{search.describe()}")
        lines += [f"    nearest miss: {search.miss}"] if search.miss else []
    lines += [f"  {'gap:':14}{gap.describe()}" for gap in proposal.gaps]
    lines += [f"  {'doubt:':14}{doubt}" for doubt in proposal.doubts]
    if not proposal.skipped:
        lines.append(f"  {'proposal:':14}{proposal.claim()}, confidence {proposal.confidence:.3f}")
    lines.append(f"  {'decision:':14}{verdict.decision.word} ({verdict.reason})")
    print(*map(printable, lines), "", sep="\n")


def _answers(checks: Sequence[Check]) -> Iterator[tuple[str, str]]:
    for check in checks:
        yield "hypothesis", check.hypothesis
        yield "entailment", f"{check.entailment:.1%} {check.verdict}".rstrip()
