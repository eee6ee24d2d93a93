"""A stored proposal as people see it: on the page, in JSON, in the terminal and in exports."""

import math

from msgspec import Struct
from msgspec.structs import replace

from bot.borders.doubts import OF_THE_MAP
from bot.domain.bearings import Survey
from bot.domain.compass import Direction
from bot.domain.decisions import Word, not_taken_back
from bot.domain.evidence import Bearing, Evidence, Quote, Stance
from bot.domain.places import Place, Point
from bot.domain.proposals import State, TaskName
from bot.domain.tasks import COVERED_TASK
from bot.domain.write_thresholds import PLAIN_WORDS
from bot.review.wiki_links import item_url, linked_wiki, revision_url
from bot.settings import Settings
from bot.store.borders import Record
from bot.store.decisions import Seen, last_word, may_take_back
from bot.store.write_policy import DEMO, Policy, Status

MAP_FLAWS = {flaw.kind for flaw in OF_THE_MAP}
STATUS_WORDS = PLAIN_WORDS | {
    Status.WRITING: "being written",
    Status.DIFFERS: "the wiki has another direction",
}


def status_in_words(status: Status) -> str:
    return STATUS_WORDS.get(status, status)


def percent(share: float) -> str:
    """Rounded down, so that nothing looks surer than it is."""
    return f"{math.floor(share * 1000 + 1e-9) / 10:g}%"


class Finding(Struct, frozen=True):
    """A piece of evidence, in words."""

    summary: str
    url: str | None
    evidence: Evidence

    @property
    def quote(self) -> Quote | None:
        return self.evidence if isinstance(self.evidence, Quote) else None


class Opinion(Struct, frozen=True):
    """What a reviewer last said of the proposal."""

    reviewer: str
    word: Word
    claim: str
    note: str
    objects: bool
    """Whether it is a rejection that stands against the card's claim."""
    can_be_taken_back: bool


class Card(Struct, frozen=True):
    id: int
    seen: str
    """What a decision sends back, so that it applies to this version only."""
    task: TaskName
    claim: str
    status: Status
    reviewer: str | None
    subject: Place
    subject_url: str | None
    target: Place
    target_url: str | None
    statement: str
    directions: tuple[Direction, ...]
    proposed: tuple[Direction, ...]
    """Before any correction."""
    unknown_points: tuple[Direction, ...]
    """Those of the directions that have no item, and so cannot be written."""
    confidence: float
    reasons: tuple[str, ...]
    """Why it is not written unreviewed; empty if it is."""
    findings: tuple[Finding, ...]
    """The evidence as it stood towards the proposed directions."""
    wiki: str
    foreign: str
    """Why it cannot be written to the wiki in the settings; empty if it can."""
    rejudged: tuple[Finding, ...] = ()
    """The evidence towards `directions`, where those are not the proposed ones."""
    objector: str | None = None
    replaces: tuple[Direction, ...] = ()
    """The directions that the statement has now, where the proposal is to correct them."""
    survey: Survey | None = None
    map_flaw: str = ""
    """Why there is no survey, if that is known."""
    opinions: tuple[Opinion, ...] = ()
    retracts: bool = False
    """Whether it corrects or removes the bot's own edit."""
    is_blind: bool = False
    """The evidence for and against it is left out."""

    @property
    def is_open(self) -> bool:
        return self.status in (Status.REVIEW, Status.WRITE, Status.SKIP, Status.SILENT)

    @property
    def is_corrected(self) -> bool:
        return bool(self.proposed and self.directions) and set(self.directions) != set(self.proposed)

    @property
    def is_blank(self) -> bool:
        """A silent border that the map has no suggestion for."""
        return self.status is Status.SILENT and not self.proposed

    @property
    def fits_a_group(self) -> bool:
        """Whether it can be approved from a list."""
        return self.is_open and not (self.is_blank or self.unknown_points or self.replaces_anothers_work)

    @property
    def replaces_anothers_work(self) -> bool:
        return self.task.about.replaces and not self.retracts

    def may_approve(self, name: str | None) -> bool:
        return bool(name) and (self.is_open or (self.status is Status.DISPUTED and name != self.reviewer))

    def may_reject(self, name: str | None) -> bool:
        """Rejecting what another reviewer approved is allowed too, and counts as an objection."""
        if self.status is Status.DISPUTED:
            return bool(name) and not any(each.objects and each.reviewer == name for each in self.opinions)
        is_proposed = self.is_open and (self.status is not Status.SILENT or bool(self.proposed))
        return bool(name) and (is_proposed or (self.status is Status.APPROVED and name != self.reviewer))

    def may_deny(self, name: str | None) -> bool:
        """Whether they can say that it is no border of today."""
        is_denied = any(each.objects and each.word is Word.NO_BORDER for each in self.opinions)
        is_decidable = self.may_reject(name) or self.status in (Status.SILENT, Status.REJECTED)
        return bool(name) and self.task.kind is COVERED_TASK and is_decidable and not is_denied

    def opinion_of(self, name: str | None) -> Opinion | None:
        return next((each for each in self.opinions if each.reviewer == name), None)

    def may_take_back(self, name: str | None) -> bool:
        return bool((own := self.opinion_of(name)) and own.can_be_taken_back)

    @property
    def evidence(self) -> tuple[Finding, ...]:
        """The evidence towards the directions that the card shows."""
        return self.rejudged or self.findings

    @property
    def sources(self) -> list[Finding]:
        return [each for each in self.findings if each.quote and each.evidence.stance is Stance.SOURCE]

    @property
    def checks(self) -> list[Finding]:
        return [each for each in self.evidence if not (each.quote and each.evidence.stance is Stance.SOURCE)]

    @property
    def sentence(self) -> str:
        return " ".join(each.quote.sentence for each in self.sources if each.quote)

    @property
    def language(self) -> str:
        """The code of the first source's language; empty if no article is a source."""
        return next((each.quote.language for each in self.sources if each.quote), "")

    @property
    def source_url(self) -> str | None:
        return next((each.url for each in self.sources), None)

    @property
    def bearing(self) -> float | None:
        """The bearing that the directions were judged by. With no direction, that of the neighbour as a whole."""
        decided = self._map_evidence() if self.directions else None
        return decided.degrees if decided else self.survey.degrees if self.survey else None

    @property
    def origin(self) -> Point | None:
        """Where that bearing starts."""
        if not self.survey:
            return None
        decided = self._map_evidence()
        return self.survey.outlying_origin if decided and decided.towards == "outlying" else self.survey.origin

    @property
    def border(self) -> tuple[Point, ...]:
        return self.survey.along if self.survey else ()

    def _map_evidence(self) -> Bearing | None:
        return next((each.evidence for each in self.evidence if isinstance(each.evidence, Bearing)), None)


def card_of(
    record: Record, settings: Settings, heading: tuple[Direction, ...] | None = None, policy: Policy | None = None
) -> Card:
    """`heading` gives directions that a reviewer is trying out."""
    record = record.offered
    directions = record.directions if heading is None else heading
    proposal, policy = record.proposal, policy or Policy.of(settings)
    target = proposal.target or Place("", "nothing")
    wiki = linked_wiki(record.wiki, settings)

    def finding(piece: Evidence) -> Finding:
        """The demo has real items, but its sentences stand in no article."""
        url = revision_url(piece, settings) if isinstance(piece, Quote) and record.wiki != DEMO else None
        return Finding(proposal.describe(piece), url, piece)

    rejudged = proposal.evidence_on(directions)
    return Card(
        id=record.id,
        seen=str(Seen.of(record)),
        task=proposal.task,
        claim=proposal.claim(directions),
        status=policy.status(record),
        reviewer=record.reviewer if record.state is not State.OPEN else None,
        subject=proposal.subject,
        subject_url=item_url(wiki, proposal.subject.id),
        target=target,
        target_url=item_url(wiki, target.id),
        statement=proposal.statement,
        directions=directions,
        proposed=proposal.directions,
        unknown_points=tuple(point for point in directions if point not in settings.ids.points),
        confidence=0.0 if proposal.retracts else proposal.confidence,
        reasons=tuple(map(str, policy.reasons(record))),
        findings=tuple(map(finding, proposal.evidence)),
        wiki=record.wiki,
        foreign=policy.foreign(record.wiki),
        rejudged=() if rejudged is proposal.evidence else tuple(map(finding, rejudged)),
        objector=record.objector,
        replaces=proposal.replaces,
        survey=proposal.survey,
        map_flaw=next((str(doubt) for doubt in proposal.doubts if doubt.kind in MAP_FLAWS), ""),
        retracts=bool(proposal.retracts),
        opinions=_opinions(record) if record.decisions else (),
    )


def blind_card(record: Record, settings: Settings) -> Card:
    """For the spot check: the claim, its source and the map, without how sure the bot is or what agrees with it."""
    card = card_of(record, settings)
    sources = (each for each in card.findings if each.evidence.stance is Stance.SOURCE)
    unscored = tuple(
        replace(each, evidence=replace(each.quote, checks=(), entailment=1.0)) if each.quote else each
        for each in sources
    )
    return replace(card, confidence=0.0, reasons=(), findings=unscored, rejudged=(), opinions=(), is_blind=True)


def _opinions(record: Record) -> tuple[Opinion, ...]:
    last_words = (each for each in not_taken_back(record.decisions) if each == last_word(record, each.reviewer))
    return tuple(
        Opinion(
            each.reviewer,
            each.word,
            record.proposal.claim(each.directions),
            each.note,
            each in record.standing.rejections,
            may_take_back(record, each.reviewer),
        )
        for each in last_words
    )
