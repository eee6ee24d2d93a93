"""Three reviewers, an operator, runs and applies act on one border in random order, beside a small model of the rules.

The model keeps a plain list of words. Taking one back deletes it, so the model cannot tell that it was ever said.
"""

import random
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

import pytest
from msgspec.structs import replace

from bot.domain.compass import PRINCIPAL_POINTS, Direction
from bot.domain.proposals import HAS_DIRECTION
from bot.settings import Settings
from bot.store.database import writing
from bot.store.decisions import Refusal, Reviewer, Seen
from bot.store.reviewers import bar, unbar
from bot.store.write_policy import Policy
from tests.factories import DOUBT, proposal
from tests.servers.wikibase import faults

NAMES, CLAIMS = ("Ada", "Bob", "Cy"), ("north", "east", "west")


class Said(NamedTuple):
    name: str
    approves: bool
    claim: str
    as_third: bool


class Model:
    def __init__(self, claim, doubted):
        self.words, self.shown, self.read, self.doubted = [], claim, claim, doubted
        self.wiki = None  # written, undone or reverted
        self.credit = None  # the reviewer and the claim of the last edit

    def standing(self, approves):
        def answers(later, word):
            if later.name == word.name and word.approves:
                return True
            opposes = later.approves != word.approves and later.claim == word.claim
            return opposes and (later.as_third or later.name == word.name)

        return [
            word
            for number, word in enumerate(self.words)
            if word.approves == approves and not any(answers(later, word) for later in self.words[number + 1 :])
        ]

    def has_changed_mind(self, no):
        earlier = Model(self.shown, self.doubted)
        earlier.words = self.words[: next(n for n, word in enumerate(self.words) if word is no)]
        return any(yes.name == no.name for yes in earlier.standing(True))

    def verdict(self):
        """The status, the claim, and whoever approved it."""
        if self.wiki:
            return self.wiki, *self.credit
        noes = self.standing(False)
        if yeses := self.standing(True):
            name, _, claim, _ = yeses[-1]
            return "disputed" if any(no.claim == claim for no in noes) else "approved", claim, name
        for claim in (self.shown, self.read):
            if any(no.claim == claim or self.has_changed_mind(no) for no in noes):
                self.shown = claim
                return "rejected", claim, None
        self.shown = self.read
        is_gainsaid = any(word.approves != (word.claim == self.shown) for word in self.words)
        return "review" if self.doubted or is_gainsaid else "write", self.shown, None


class Play:
    def __init__(self, site, operator, rng):
        self.site, self.operator, self.rng, self.engine = site, operator, rng, operator.engine
        doubts = (DOUBT,) * (rng.random() < 0.5)
        [self.border] = site.borders(CLAIMS[0], doubts=doubts)
        subject, target = self.border.subject, self.border.target
        same = {"names": (subject.label, target.label), "statement": self.border.statement, "doubts": doubts}
        self.readings = {claim: proposal(subject.id, target.id, [claim], **same) for claim in CLAIMS}
        site.publish(subject.label, subject.id, *(each.quotes[0].sentence for each in self.readings.values()))
        operator.store(self.border)
        self.model, self.barred, self.batch = Model(CLAIMS[0], bool(doubts)), set(), None
        self.screens = dict.fromkeys(NAMES, (self.record, self.model.verdict()))

    @property
    def record(self):
        return self.operator.record(self.border)

    def check(self):
        record, (status, claim, name) = self.record, self.model.verdict()
        approver = None if status == "rejected" else record.reviewer
        assert (Policy.of(Settings()).status(record), record.directions, approver) == (status, (claim,), name)
        assert self.site.directions(self.border) == [claim] * (status == "written")
        return status

    def decide(self, verb, direction=None):
        """On what the reviewer last looked at, which may be out of date."""
        spoke = [word.name for word in self.model.words if verb == "take_back"]
        name, before = self.rng.choice([*NAMES, *spoke * 6]), self.record
        if self.rng.random() < 0.7:
            self.screens[name] = before, self.model.verdict()
        seen, (status_seen, claim_seen, _) = self.screens[name]
        with suppress(Refusal), writing(self.engine) as connection:
            reviewer = Reviewer(connection, name, PRINCIPAL_POINTS)
            with suppress(Refusal):
                getattr(reviewer, verb)(Seen.of(seen), *[[Direction(direction)]] if direction else [])
        own = [word for word in self.model.words if word.name == name]
        status, claim, _ = self.model.verdict()
        if len(self.record.decisions) == len(before.decisions):
            is_lost = verb == "reject" and claim_seen == claim and status in ("approved", "disputed", "written")
            assert not is_lost or name in self.barred or own, "an objection was not recorded"
            assert not (verb != "take_back" and seen == before and status == "write") or name in self.barred
        elif verb == "take_back":
            self.model.words = [word for word in self.model.words if word is not own[-1]]
        else:
            assert name not in self.barred and (verb == "reject" or seen.version == before.version)
            as_third = status_seen == "disputed" and seen.version == before.version and not own
            self.model.words.append(Said(name, verb == "approve", direction or claim_seen, as_third))

    def bar(self):
        name, rejections = self.rng.choice(NAMES), self.rng.random() < 0.5
        bar(self.engine, name, "the operator", rejections=rejections)
        self.barred.add(name)
        self.model.words = [w for w in self.model.words if w.name != name or not (w.approves or rejections)]

    def lift_bars(self):
        while self.barred:
            unbar(self.engine, self.barred.pop())

    def run(self):
        if self.model.wiki == "written":
            self.operator.store(replace(self.border, skipped=HAS_DIRECTION))
            self.model.read = self.model.shown
        else:
            self.model.read = self.rng.choice(CLAIMS[:2])
            self.operator.store(self.readings[self.model.read])

    def apply(self):
        """Now and then the wiki fails, or somebody decides while the edit is being prepared."""
        luck, sent = self.rng.random(), len(self.site.bot_edits(self.border.subject.id))
        if fails := luck < 0.2:
            self.site.front.inject(faults.api_error("protectedpage"), "wbeditentity", None)
        elif luck < 0.4:
            self.site.wikipedia.inject(faults.before(lambda: self.decide("reject")))
        result = self.operator.apply()
        self.site.front.clear_faults()
        self.site.wikipedia.clear_faults()
        status, claim, name = self.model.verdict()
        edits = self.site.bot_edits(self.border.subject.id)[sent:]
        assert len(edits) == (status in ("approved", "write") and not fails)
        if edits:
            assert [each for each in NAMES if each in edits[0]["comment"]] == [name] * bool(name)
            self.model.wiki, self.model.credit, self.batch = "written", (claim, name), result.batch

    def undo(self):
        if self.model.wiki == "written":
            self.operator.undo(self.batch)
            self.model.wiki = "undone"

    def reopen(self):
        self.operator.reopen(items=(self.border.subject.id,))
        self.model.wiki = None if self.model.wiki == "undone" else self.model.wiki

    def revert(self):
        if self.model.wiki == "written":
            self.site.remove_directions(self.border)
            self.model.wiki = "reverted"
            self.apply()

    def step(self):
        moves = {
            lambda: self.decide("approve"): 12,
            lambda: self.decide("approve", self.rng.choice(CLAIMS)): 6,
            lambda: self.decide("reject"): 9,
            lambda: self.decide("take_back"): 12,
            self.bar: 2,
            self.lift_bars: 4,
            self.run: 4,
            self.apply: 4,
            self.undo: 8,
            self.reopen: 8,
            self.revert: 0.6,
        }
        self.rng.choices([*moves], [*moves.values()])[0]()
        return self.check()


@pytest.mark.parametrize("seed", [0, 1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 12))])
def test_the_store_and_the_wiki_follow_the_rules_in_any_order(site, operator, seed):
    play = Play(site, operator, random.Random(seed))
    statuses = Counter(play.step() for _ in range(150))
    assert len(statuses) >= 3
