"""A border as a row on a place's page, or in the list behind a number of the coverage."""

from typing import NamedTuple

from msgspec import Struct

from bot.borders.doubts import APART, NO_SOURCE, POINTS_ONLY
from bot.domain.compass import Direction
from bot.domain.evidence import Line, Quote, Stance, StatementBack, article_name
from bot.domain.places import Place
from bot.domain.proposals import MAP_NEEDS_REVIEW, SILENCES, State
from bot.domain.write_thresholds import too_new
from bot.review.card_data import status_in_words
from bot.review.other_side import OtherSide
from bot.store.borders import Record
from bot.store.coverage_counting import DONE
from bot.store.coverage_queries import CountedBorder
from bot.store.decisions import Seen, may_decide_anew
from bot.store.write_policy import Policy, Status

LATER, NO_BORDER = "later", "no border"
"""The choices on a place's page beside directions."""

_SAID_BY_THE_ORIGIN = {MAP_NEEDS_REVIEW.kind, POINTS_ONLY.kind, NO_SOURCE.kind, *SILENCES}


class Column(NamedTuple):
    heading: str
    meaning: str


LISTS = {
    "left": Column("Left", "left for a person"),
    "done": Column("Done", "done: they have a direction"),
    "ready": Column("Ready", "ready to be written"),
    "blocked": Column("Not writable", "ready, but for another wiki or refused by this one"),
    "waiting": Column("Waiting", "waiting for review"),
    "silent": Column("Unstated", "unstated: no article states a direction"),
    "set_aside": Column("Other", "other: no border, rejected, undone, stale or unreadable"),
}
"""The numbers on the coverage page. All but the first add up to the whole."""


class BorderRow(Struct, frozen=True):
    id: int
    seen: str
    """Empty where it has no card."""
    subject: Place
    neighbour: Place
    claim: str
    directions: tuple[Direction, ...]
    counted: str
    status: str
    origin: str
    """Where the directions come from."""
    doubts: tuple[str, ...]
    quotes: tuple[Quote, ...]
    choice: str = ""
    """What the page has chosen for the reviewer; empty if they cannot decide it there."""
    other_side: OtherSide | None = None


def row_of(border: CountedBorder, policy: Policy, reviewer: str | None = None) -> BorderRow:
    record = border.record.offered
    proposal, has_card = record.proposal, record.state is not State.UNPROPOSED
    neighbour = proposal.target or Place("", "nothing")
    is_theirs = border.counted == DONE and record.state not in (State.WRITTEN, State.DONE)
    directions = proposal.present if is_theirs else () if border.is_denied else record.directions
    status = policy.status(record) if has_card else None
    is_explained = status in (Status.REVIEW, Status.SKIP, Status.SILENT, None) and not is_theirs
    reasons = policy.reasons(record) if is_explained else []
    words = "done" if is_theirs else "not a border of today" if border.is_denied else status and status_in_words(status)
    if record.reviewer and record.state in (State.APPROVED, State.REJECTED) and not is_theirs:
        words = f"{words}, by {record.reviewer}"
    return BorderRow(
        record.id,
        str(Seen.of(record)) if has_card else "",
        proposal.subject,
        neighbour,
        proposal.claim(directions) if directions else f"{proposal.subject.label} and {neighbour.label}",
        directions,
        border.counted,
        words or "skipped",
        "on Wikidata already" if is_theirs else _origin(record) if directions else "",
        (*(str(each) for each in reasons if each.kind not in _SAID_BY_THE_ORIGIN), *filter(None, [border.obstacle])),
        () if is_theirs or record.correction else proposal.quotes,
        _choice(record, policy) if reviewer and not is_theirs and may_decide_anew(record, reviewer) else "",
    )


def _origin(record: Record) -> str:
    source = record.proposal.source
    if record.correction or not source:
        return f"given by {record.reviewer or 'a reviewer'}"
    if isinstance(source, Quote):
        return f"from the {article_name(source.site, source.title)}"
    if isinstance(source, StatementBack):
        return "from the neighbour's side"
    return f"from the {source.basis} ({round(source.degrees) % 360}°)" if isinstance(source, Line) else ""


def _choice(record: Record, policy: Policy) -> str:
    """What is decided, contradicted, skipped, too new or perhaps no border is left, unless the reviewer chooses."""
    proposal = record.proposal
    is_contested = any(piece.stance is Stance.CONTRADICTS for piece in proposal.evidence) or APART in proposal.doubts
    is_held = record.facts.mirror_vetoed or record.facts.gainsaid or record.facts.hold
    is_weak = policy.status(record) is Status.SKIP or too_new(proposal, policy)
    is_plain = record.state in (State.OPEN, State.SILENT) and not (is_contested or is_held or is_weak)
    return ",".join(record.directions) if is_plain and record.directions else LATER
