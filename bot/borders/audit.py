"""Checking the directions that are on the wiki already."""

from collections.abc import Iterator, Sequence

from bot.borders.dossier import Dossier
from bot.borders.task import Borders
from bot.domain.audits import AuditLine, AuditVerdict
from bot.domain.evidence import Bearing, Evidence, Quote, Stance, judged_afresh
from bot.domain.proposals import Proposal
from bot.domain.wikidata_ids import Vocabulary


def audit(dossiers: Sequence[Dossier], task: Borders, ids: Vocabulary) -> Iterator[tuple[AuditLine, Proposal]]:
    """A line for each statement that has a direction, and what would be proposed if it had none."""
    for dossier, proposals in zip(dossiers, task.propose(dossiers), strict=True):
        for border, proposal in zip(dossier.borders, proposals, strict=True):
            if not (values := border.statement.directions):
                continue
            directions = ids.points_of(values)
            evidence = tuple(judged_afresh(proposal.evidence, proposal.survey, directions)) if directions else ()
            verdict, reason = _verdict(evidence)
            if len(directions) < len(values) and verdict is not AuditVerdict.CONTRADICTED:
                verdict, reason = AuditVerdict.UNKNOWN, "a value is not a known compass point"
            subject, target = proposal.subject, proposal.target
            names = subject.label, target.label if target else "no neighbour"
            reason = str(border.skipped or reason)
            target_id = border.statement.target
            yield (
                AuditLine(subject.id, target_id, names, proposal.statement, verdict, directions, reason, evidence),
                proposal,
            )


def _verdict(evidence: Sequence[Evidence]) -> tuple[AuditVerdict, str]:
    """When two statements disagree only one is wrong, so a contradiction stands only if it is not outweighed.

    The articles on one place count as one witness, in however many languages.
    """
    votes = {(piece.side if isinstance(piece, Quote) else type(piece), piece.stance) for piece in evidence}
    against, agreeing = (sum(each is stance for _, each in votes) for stance in (Stance.CONTRADICTS, Stance.AGREES))
    if (Bearing, Stance.CONTRADICTS) in votes and agreeing <= against:
        return AuditVerdict.CONTRADICTED, "the map contradicts it"
    if against > agreeing:
        return AuditVerdict.CONTRADICTED, "an article or the neighbour's statement contradicts it"
    if against and (Bearing, Stance.AGREES) in votes:
        return AuditVerdict.AGREES, "the map agrees, though some other evidence does not"
    if against:
        return AuditVerdict.UNKNOWN, "the evidence is divided"
    return (
        (AuditVerdict.AGREES, "the evidence agrees") if agreeing else (AuditVerdict.UNKNOWN, "no evidence either way")
    )
