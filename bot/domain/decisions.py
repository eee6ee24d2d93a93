"""What reviewers say of a proposal, and the one function that tells what follows from it."""

from collections.abc import Collection, Sequence
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from bot.domain.compass import Direction
from bot.domain.proposals import NEEDS_A_DIRECTION, Proposal, State

SENT = (State.WRITING, State.WRITTEN, State.REVERTED, State.UNDONE)
"""The outcomes that no decision changes."""


class Word(StrEnum):
    APPROVE = "approve"
    REJECT = "reject"
    NO_BORDER = "no border"
    """The two places are no neighbours today. It rejects every claim."""
    TAKE_BACK = "take back"
    """The decision that it concerns counts as never made."""
    LAPSE = "lapse"
    """The approval that it concerns was given on grounds that no longer hold."""


class ReviewerDecision(NamedTuple):
    """One person's word on one claim. None is ever changed or deleted."""

    reviewer: str
    word: Word
    directions: tuple[Direction, ...] = ()
    """The claim: the directions that they approved, or that they saw and rejected."""
    note: str = ""
    settles: bool = False
    """They saw a dispute in which they had no part, and so overrule the other side."""
    concerns: int | None = None
    seen: int = 0
    """The version of the proposal that they answered."""
    at: datetime | None = None
    id: int = 0
    by_sample: bool = False
    """They approved it unseen, along with others of which they saw a random sample."""

    def is_about(self, directions: Collection[Direction]) -> bool:
        return self.word is Word.NO_BORDER or set(self.directions) == set(directions)

    def gainsays(self, proposal: Proposal) -> bool:
        """Whether it rejects the proposal's claim, or gives other directions."""
        if self.word is Word.APPROVE:
            return bool(proposal.directions) and not self.is_about(proposal.directions)
        return self.is_about(proposal.directions)


class Standing(NamedTuple):
    proposal: Proposal
    """The one that a decision or an edit refers to; without those, what was last read."""
    state: State
    approval: ReviewerDecision | None = None
    rejections: tuple[ReviewerDecision, ...] = ()
    """Those against the approved claim or, without one, against the proposal's."""
    gainsaid: bool = False
    """Someone has spoken against the proposal's claim, even if that was overruled or has lapsed."""

    @property
    def decisive(self) -> ReviewerDecision | None:
        """The decision whose author is named as the reviewer."""
        return self.approval or (self.rejections[-1] if self.rejections and self.state not in SENT else None)

    @property
    def correction(self) -> tuple[Direction, ...]:
        approval = self.approval
        return approval.directions if approval and not approval.is_about(self.proposal.directions) else ()

    @property
    def is_denied(self) -> bool:
        """Whether it stands that the two places are no neighbours today."""
        return self.state is State.REJECTED and any(each.word is Word.NO_BORDER for each in self.rejections)

    @property
    def is_vetoed(self) -> bool:
        """Whether a person's "no" stands, which also holds back the other side of the border."""
        is_approved_as_read = self.approval and not self.correction
        return self.state is State.REVERTED or bool(self.rejections or (self.gainsaid and not is_approved_as_read))


def not_taken_back(decisions: Sequence[ReviewerDecision]) -> list[ReviewerDecision]:
    """The approvals and rejections that count as made, oldest first."""
    taken_back = {each.concerns for each in decisions if each.word is Word.TAKE_BACK}
    return [each for each in decisions if each.concerns is None and each.id not in taken_back]


def standing(
    shown: Proposal,
    latest: Proposal | None,
    decisions: Sequence[ReviewerDecision] = (),
    outcome: State | None = None,
    followed: int | None = None,
) -> Standing:
    """Where a border stands.

    `shown` is its proposal so far, and `latest` what was last read. `outcome` is what the last attempt to write it
    came to. `followed` is the id of the approval that the last edit followed, or 0 if nobody had reviewed that.
    """
    by_words = _by_words(shown, decisions)
    if outcome in SENT:
        sent_as = by_words.approval if followed is None else {each.id: each for each in decisions}.get(followed)
        return by_words._replace(state=outcome, approval=sent_as)
    if by_words.rejections or (by_words.approval and not outcome):
        return by_words
    if outcome:
        return by_words._replace(state=outcome)
    if latest and latest.found in NEEDS_A_DIRECTION:
        return _by_words(latest, decisions)
    if shown.skipped:
        return Standing(latest or shown, State.UNPROPOSED)
    return by_words._replace(state=State.WITHDRAWN)


def _by_words(proposal: Proposal, decisions: Sequence[ReviewerDecision]) -> Standing:
    """A person's later word replaces their earlier one, and a word that settles a dispute replaces the other side's."""
    said = not_taken_back(decisions)
    approvals: list[ReviewerDecision] = []
    rejections: list[ReviewerDecision] = []
    changed_minds = set()
    for new in said:
        own = [old for old in approvals if old.reviewer == new.reviewer]
        approvals = [old for old in approvals if old not in own]
        if new.word is Word.APPROVE:
            answered = [old for old in rejections if new.settles or old.reviewer == new.reviewer]
            rejections = [old for old in rejections if not (old in answered and old.is_about(new.directions))]
            approvals.append(new)
        else:
            approvals = [old for old in approvals if not (new.settles and new.is_about(old.directions))]
            rejections.append(new)
            changed_minds |= {new.id for _ in own if not proposal.skipped}

    lapsed = {each.concerns for each in decisions if each.word is Word.LAPSE}
    gainsaid = any(each.gainsays(proposal) for each in said)
    if approval := next((each for each in reversed(approvals) if each.id not in lapsed), None):
        objections = tuple(each for each in rejections if each.is_about(approval.directions))
        return Standing(proposal, State.DISPUTED if objections else State.APPROVED, approval, objections, gainsaid)
    # Who rejects their own correction has not thereby come round to what they corrected.
    if against := tuple(each for each in rejections if each.gainsays(proposal) or each.id in changed_minds):
        return Standing(proposal, State.REJECTED, None, against, gainsaid)
    return Standing(proposal, State.SILENT if proposal.skipped else State.OPEN, gainsaid=gainsaid)
