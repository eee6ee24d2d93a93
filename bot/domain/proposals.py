"""A proposed edit, and the states that it goes through."""

from enum import StrEnum
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from bot.domain.age_rule import LONGEST
from bot.domain.bearings import Survey
from bot.domain.compass import Direction, angle_between, in_words
from bot.domain.coverage_gaps import Gap, Search
from bot.domain.edits import Step
from bot.domain.evidence import Bearing, Evidence, Line, Quote, Stance, StatementBack, judged
from bot.domain.places import Absence, Place, Unavailable
from bot.domain.tasks import TaskName as TaskName

READER = 2
"""The version of the reading code. Raise it after mending a misreading: what older versions stored then waits for
review, or for the next run."""


class Reason(NamedTuple):
    """Why a proposal is held back or skipped: a fixed phrase to count and filter by, and the particulars."""

    kind: str
    detail: str = ""
    absence: Absence | None = None
    """Set where the reason is that something could not be read."""

    @classmethod
    def of(cls, what: str, absence: Unavailable) -> "Reason":
        outcome = "refused" if absence.why is Absence.REFUSED else "merged or deleted"
        detail = f"into {absence.merged_into}" if absence.merged_into else absence.detail
        return cls(f"{what} was {outcome}", detail, absence.why)

    @property
    def is_failure(self) -> bool:
        """Whether it only says that something could not be read, and so nothing about the border."""
        return self.absence is Absence.REFUSED

    def __str__(self) -> str:
        return f"{self.kind}: {self.detail}" if self.detail else self.kind


HAS_DIRECTION = Reason("has a direction already")
NOT_STATED = Reason("no direction is stated")
NO_ARTICLE = Reason("no article")
OTHER_ARTICLE = Reason("the article belongs to another item")
PARTLY_READ = Reason("a limit stopped the reading of the article")
SILENCES = (NOT_STATED.kind, NO_ARTICLE.kind, OTHER_ARTICLE.kind, PARTLY_READ.kind)
"""The reasons to skip a border that is in order, but of which no article gives the direction."""
MAP_NEEDS_REVIEW = Reason("it is clear from the map, but map.always_review is on")
"""The only doubt of a clear proposal. Those of a whole region can be accepted by a sample."""
MAP_CONTRADICTS = Reason("the map contradicts it")
ARTICLE_CONTRADICTS = Reason("the neighbour's article contradicts it")
STATEMENT_CONTRADICTS = Reason("the neighbour's statement contradicts it")
ARTICLE_FIRST = Reason("an article gives a direction, which the borders task proposes")
DISCARDED = Reason("the run that read it was discarded")


class Found(StrEnum):
    """What a task found of a border. Of several findings, the one that comes first here counts."""

    PROPOSAL = "proposal"
    SILENCE = "silence"
    DIRECTION = "direction"
    """The statement has one."""
    UNREAD = "unread"
    """There is a border, but it could not be read, its neighbour was merged, or it is left to a later run."""
    NO_BORDER = "no border"


NEEDS_A_DIRECTION = (Found.PROPOSAL, Found.SILENCE)


class Proposal(Struct, frozen=True, omit_defaults=True, weakref=True):
    """What a task found out about one statement. It holds no decision: the write policy derives that from it."""

    task: TaskName
    subject: Place
    target: Place | None = None
    """The neighbour, or the proposed parent."""
    statement: str = ""
    """The id of the statement to qualify; empty where the proposal is a new statement."""
    directions: tuple[Direction, ...] = ()
    confidence: float = 0.0
    evidence: tuple[Evidence, ...] = ()
    doubts: tuple[Reason, ...] = ()
    """Each of these needs a person, whatever the confidence. The gravest comes first."""
    skipped: Reason | None = None
    """Set where there is nothing to propose."""
    models: tuple[str, ...] = ()
    """The models that checked any of its sentences; none for a box or a table."""
    reader: int = 0
    """The version of the reading code that made it; see `READER`."""
    regions: tuple[Place, ...] = ()
    """The units that the subject lies in, nearest first."""
    replaces: tuple[Direction, ...] = ()
    """The directions that the statement has now, where the proposal is to correct them."""
    present: tuple[Direction, ...] = ()
    """Likewise, where it is skipped because it has them."""
    survey: Survey | None = None
    """Where the neighbour lies on the map, if that can be trusted. A silent border has it too."""
    searched: tuple[Search, ...] = ()
    """For a silent border: the articles that were read in vain."""
    gaps: tuple[Gap, ...] = ()
    """What Wikidata lacks. The gaps of the subject itself are listed on its first proposal only."""
    retracts: Step | None = None
    """What of the bot's own earlier edit it takes back."""

    @property
    def source(self) -> Evidence | None:
        """The first piece of evidence that it was read from."""
        return next((piece for piece in self.evidence if piece.stance is Stance.SOURCE), None)

    @property
    def quotes(self) -> tuple[Quote, ...]:
        """The sentences that it was read from; all stand in one revision of one article."""
        return tuple(piece for piece in self.evidence if isinstance(piece, Quote) and piece.stance is Stance.SOURCE)

    @property
    def stood_days(self) -> float:
        """That of the youngest passage that speaks for it."""
        quotes = (p for p in self.evidence if isinstance(p, Quote) and p.stance in (Stance.SOURCE, Stance.AGREES))
        return min((quote.stood_days for quote in quotes if quote.stood_days is not None), default=LONGEST)

    @property
    def off_map(self) -> float:
        """The widest angle between one of its directions and the map."""
        return max((piece.off for piece in self.evidence if isinstance(piece, Bearing)), default=0.0)

    @property
    def off_opposite(self) -> float:
        """The widest angle by which it misses the exact opposite of what the neighbour's side says."""
        theirs = {
            direction
            for piece in self.evidence
            if isinstance(piece, StatementBack)
            or (isinstance(piece, Quote) and piece.side == "neighbour" and not piece.doubts)
            for direction in piece.directions
        }
        both_ways = ((self.directions, theirs), (theirs, self.directions)) if theirs and self.directions else ()
        gaps = (min(angle_between(a.degrees, b.degrees) for b in far) for near, far in both_ways for a in near)
        return max(gaps, default=0.0)

    @property
    def is_silent(self) -> bool:
        return bool(self.target and self.skipped and self.skipped.kind in SILENCES)

    @property
    def found(self) -> Found:
        if not (reason := self.skipped):
            return Found.PROPOSAL
        if self.is_silent:
            return Found.SILENCE
        if reason == HAS_DIRECTION:
            return Found.DIRECTION
        is_unread = reason in (DISCARDED, ARTICLE_FIRST) or reason.absence in (Absence.REFUSED, Absence.MERGED)
        is_put_off = bool(self.directions)  # as while its passage is too new
        return Found.UNREAD if self.target and (is_unread or is_put_off) else Found.NO_BORDER

    def suggested(self) -> "Proposal":
        """A border that no article speaks of is the map task's, with the direction that its survey gives, if any."""
        if not self.is_silent:
            return self
        if not (self.survey and self.survey.neighbour):
            return replace(self, task=TaskName.MAP)
        line = Line.at(self.survey.neighbour[0], self.survey.basis)
        found = {"directions": line.directions, "evidence": (line,), "doubts": (self.skipped,)}
        return replace(self, task=TaskName.MAP, skipped=None, **found)

    def describe(self, piece: Evidence) -> str:
        return piece.describe(self.subject.label, self.target.label if self.target else "the neighbour")

    def evidence_on(self, directions: tuple[Direction, ...]) -> tuple[Evidence, ...]:
        """The evidence as it stands towards other directions, such as a reviewer's."""
        if not directions or set(directions) == set(self.directions):
            return self.evidence
        return tuple(judged(self.evidence, self.survey, directions))

    def claim(self, directions: tuple[Direction, ...] = ()) -> str:
        """The proposal in words, with other directions if given."""
        target = self.target.label if self.target else "nothing"
        directions = directions or self.directions
        wording = self.task.about.wording(directions)
        return wording.format(subject=self.subject.label, target=target, directions=in_words(directions or ["…"]))


class State(StrEnum):
    """Where a stored proposal stands."""

    OPEN = "open"
    """Nobody has decided: the write policy says whether it is written or waits for review."""
    SILENT = "silent"
    """No article gives a direction. A person can fill one in, but it is in no queue."""
    UNPROPOSED = "unproposed"
    """There has been nothing to propose, as where the statement has a direction or has ended. It has no card."""
    APPROVED = "approved"
    REJECTED = "rejected"
    DISPUTED = "disputed"
    """One reviewer has approved and another objects. It is not written until that is settled."""
    WITHDRAWN = "withdrawn"
    """A later run no longer proposes it."""
    WRITING = "writing"
    """A job is writing it; the edit may or may not be saved."""
    WRITTEN = "written"
    DONE = "already done"
    DIFFERS = "differs"
    """Somebody else has given the statement another direction."""
    STALE = "stale"
    """The item or the article changed. A later run may open it again with new evidence."""
    REFUSED = "refused"
    """The wiki will not take it."""
    REVERTED = "reverted"
    """A person took the edit back."""
    UNDONE = "undone"
    """The operator took the edit back."""
