"""The corrections task: for each direction on the wiki that the audit contradicts, the one to put in its place."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.borders.audit import audit
from bot.borders.confidence import confidence
from bot.borders.dossier import Dossier, OwnDirections
from bot.borders.task import Borders
from bot.domain.audits import AuditLine, AuditVerdict
from bot.domain.bearings import AGREES_WITHIN, Survey
from bot.domain.compass import Direction
from bot.domain.evidence import Bearing, Evidence, Stance, judged_afresh
from bot.domain.places import Item, Place, Statement
from bot.domain.proposals import Proposal, Reason
from bot.domain.tasks import TaskName
from bot.settings import Settings
from bot.sources.base import Source, Wanted
from bot.util.stopping import Stop

REVERSED_WITHIN = 45.0
"""How well the opposite of a wrong direction must fit the map for the mistake to be taken as a reversal."""

REPLACES = Reason("it would replace another editor's direction")
NOT_CONTRADICTED = Reason("the present direction is not contradicted")
REFERENCED = Reason("the statement has a reference")
UNKNOWN_VALUE = Reason("the statement has a value that is not a known compass point")
NO_BETTER = Reason("the evidence gives no better direction")

Audited = list[tuple[AuditLine, Proposal]]
"""For each of a place's statements that has a direction, the verdict and the correction, which may be skipped."""


class Corrections:
    name = TaskName.CORRECTIONS
    wanted = Wanted.BORDERS_WITH_DIRECTION

    def __init__(self, settings: Settings, written: OwnDirections = lambda _: (), stop: Stop | None = None) -> None:
        self._ids, self._borders = settings.ids, Borders(settings, written, stop, audit=True)

    def gather(self, source: Source, subjects: Sequence[Item]) -> dict[str, Dossier]:
        return self._borders.gather(source, subjects)

    def propose(self, dossiers: Sequence[Dossier]) -> list[list[Proposal]]:
        return [[proposal for _, proposal in place] for place in self.audit(dossiers).values()]

    def audit(self, dossiers: Sequence[Dossier]) -> dict[str, Audited]:
        statements = {border.statement.id: border.statement for dossier in dossiers for border in dossier.borders}
        found: dict[str, Audited] = {dossier.subject.place.id: [] for dossier in dossiers}
        for line, read in audit(dossiers, self._borders, self._ids):
            found[line.subject].append((line, self._correction(line, read, statements[line.statement])))
        return found

    def _correction(self, line: AuditLine, read: Proposal, statement: Statement) -> Proposal:
        """`read` is what would be proposed if the statement had no direction."""
        if reason := _only_listed(line, statement):
            return Proposal(
                self.name, _bare(read.subject), read.target and _bare(read.target), read.statement, skipped=reason
            )
        if not self._is_usable(read, line):
            directions = _by_the_map(line.directions, read.survey) if read.survey else ()
            evidence = tuple(judged_afresh(read.evidence, read.survey, directions)) if directions else ()
            read = replace(read, directions=directions, evidence=evidence, confidence=confidence(evidence), doubts=())
        return replace(
            read,
            task=self.name,
            replaces=line.directions,
            doubts=(REPLACES._replace(detail=f"that direction seems wrong, because {line.reason}"), *read.doubts),
            skipped=NO_BETTER if set(read.directions) in (set(), set(line.directions)) else None,
            searched=(),
            gaps=(),
        )

    def _is_usable(self, read: Proposal, line: AuditLine) -> bool:
        """Whether the articles give other directions that can be written, and the map is not against both."""
        is_other = set() < set(read.directions) <= self._ids.points.keys() and set(read.directions) != set(
            line.directions
        )
        return is_other and not (_map_contradicts(read.evidence) and _map_contradicts(line.evidence))


def _only_listed(line: AuditLine, statement: Statement) -> Reason | None:
    if line.verdict is not AuditVerdict.CONTRADICTED:
        return NOT_CONTRADICTED
    if statement.referenced:
        return REFERENCED
    return UNKNOWN_VALUE if statement.plain_direction or len(line.directions) < len(statement.directions) else None


def _by_the_map(present: Sequence[Direction], survey: Survey) -> tuple[Direction, ...]:
    """Those of the present directions that fit; or else their opposites; or else the point nearest to the bearing."""
    fitting = tuple(each for each in present if survey.sight(each).misfit <= AGREES_WITHIN)
    reversed_ = tuple(each.opposite for each in present if survey.sight(each.opposite).misfit <= REVERSED_WITHIN)
    return fitting or reversed_ or (Direction.nearest(survey.degrees, points=8),)


def _map_contradicts(evidence: Sequence[Evidence]) -> bool:
    return any(isinstance(piece, Bearing) and piece.stance is Stance.CONTRADICTS for piece in evidence)


def _bare(place: Place) -> Place:
    """The place without its outline, which only a review card needs."""
    return Place(place.id, place.label)
