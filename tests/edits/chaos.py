"""Appliers as processes, against a wiki that fails, people who edit at the worst moment, and SIGKILL."""

import os
import random
import subprocess
import sys
import threading
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor

import sqlalchemy as sa

from bot.domain.edits import Stage
from bot.domain.proposals import State
from bot.domain.statement_json import entity_in
from bot.store.edits import unsettled
from bot.store.schema import additions, edits
from tests.edits.site import POINTS
from tests.servers.wikibase import faults

TROUBLE = {
    "lost reply": faults.lost_reply,
    "lost request": faults.lost_request,
    "cut reply": faults.cut_reply,
    "429": faults.http_error(429),
    "maxlag": faults.maxlag(retry_after=0),
    "5xx": faults.http_error(503),
    "5xx after saving": faults.http_error(504, handled=True),
}
PENDING = (State.OPEN, State.APPROVED, State.WRITING)


class Chaos:
    """The seed fixes the work and the sequence of draws; where a timed kill lands depends on the machine."""

    def __init__(self, site, operator, seed, kill_rate):
        self.site, self.operator, self.kill_rate = site, operator, kill_rate
        self.random, self.events = random.Random(seed), Counter()
        self.proposals = defaultdict(list)  # by item
        self.notes = defaultdict(list)  # what people noted, by proposal
        self.rulings = {}  # by proposal: a check that what a person did to the statement still holds
        self._late, self._processes = [], []
        self._lock, self._request = threading.RLock(), threading.local()

    def set_up(self, items):
        for _ in range(items):
            directions = self.random.sample(POINTS[:-1], self.random.choice([1, 1, 2]))
            made = [self.site.part_of()] if self.random.random() < 0.15 else self.site.borders(*directions)
            self.proposals[made[0].subject.id] = made
        self.operator.store(*(each for made in self.proposals.values() for each in made))

    def run(self, appliers=1):
        """Restart the appliers until nothing is pending, then let one look at the wiki in peace."""
        self.site.front.inject(self._meddle, times=None, when=self._remember)
        while any(record.state in PENDING for record in self.operator.records()):
            self._apply(appliers)
        self.site.front.clear_faults()
        with self._lock:
            for answer in self._late:
                answer()
        assert self._apply(1) == [0]

    def _apply(self, appliers):
        editing = dict.fromkeys(("MAX_EDITS", "TRIAL_EDITS", "MAX_REVERTS", "WATCHED_EDITS"), "100000")
        settings = {f"BORDERBOT_EDITING__{name}": value for name, value in editing.items()}
        settings["BORDERBOT_PART_OF__ALWAYS_REVIEW"] = "false"
        options = {"env": os.environ | settings, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
        self._processes = [
            subprocess.Popen([sys.executable, "-m", "bot", "apply", "--write"], **options) for _ in range(appliers)
        ]
        with ThreadPoolExecutor(appliers) as pool:
            for _, errors in pool.map(subprocess.Popen.communicate, self._processes):
                assert "Traceback" not in errors, errors
        return [process.returncode for process in self._processes]

    def _remember(self, request):
        self._request.value = request
        return True

    def _meddle(self, answer):
        with self._lock:
            request, chance = self._request.value, self.random.random
            writes = request.action == "wbeditentity"
            if self._late and chance() < 0.05:
                self._late.pop(0)()
            item = request.params.get("id") or request.params.get("ids")
            if item in self.proposals and chance() < (0.2 if writes else 0.02):
                self._person_edits(self.random.choice(self.proposals[item]))
            first_write = writes and not self.events["SIGKILL"]  # so that even a short run has a kill
            if first_write or chance() < (self.kill_rate if writes else self.kill_rate / 20):
                return self._kill(answer)
            if writes and chance() < 0.04:
                self.events["expired session"] += 1
                self.site.end_session(request)
            if writes and chance() < 0.03:
                self.events["late request"] += 1
                return self._late.append(answer)
            if chance() < (0.25 if writes else 0.01):
                name = self.random.choice(list(TROUBLE))
                self.events[name] += 1
                return TROUBLE[name](answer)
            return answer()

    def _kill(self, answer):
        """Before the wiki sees the request, after it, or a moment after the reply."""
        self.events["SIGKILL"] += 1
        victim, moment = self.random.choice(self._processes), self.random.randrange(3)
        reply = answer() if moment else None
        if moment == 2:
            threading.Timer(self.random.uniform(0, 0.05), victim.kill).start()
            return reply
        return victim.kill()

    def _person_edits(self, proposal):
        site, statement = self.site, self.site.statement(proposal)
        if statement is None:
            return
        self.events["edit by a person"] += 1
        if proposal in self.rulings or not proposal.statement or self.random.random() < 0.7:
            self.notes[proposal].append(text := f"note {self.events['edit by a person']}")
            self.random.choice([site.add_qualifier, site.add_reference])(proposal, text)
        elif site.directions(proposal):
            site.remove_directions(proposal)
            self.rulings[proposal] = lambda: site.directions(proposal) == []
        elif (kind := self.random.randrange(4)) == 0:
            site.add_direction(proposal, POINTS[-1])
            self.rulings[proposal] = lambda: site.directions(proposal) == [POINTS[-1]]
        elif kind == 1:
            site.deprecate(proposal)
            self.rulings[proposal] = lambda: site.statement(proposal)["rank"] == "deprecated"
        elif kind == 2:
            site.change_value(proposal, other := site.wiki.new_item())
            self.rulings[proposal] = lambda: entity_in(site.statement(proposal)["mainsnak"]) == other
        else:
            site.remove_statement(proposal)
            self.notes.pop(proposal, None)
            self.rulings[proposal] = lambda: site.statement(proposal) is None

    def findings(self):
        """Everything that is wrong at the end."""
        site, engine = self.site, self.operator.engine
        with engine.connect() as connection:
            added = set(connection.scalars(sa.select(additions.c.proposal_id)))
            recorded = Counter(connection.scalars(sa.select(edits.c.revision).where(edits.c.revision.is_not(None))))
        made = Counter(edit["revid"] for item in self.proposals for edit in site.bot_edits(item))
        if made != recorded:
            yield f"revisions only on the wiki: {made - recorded}; only in the database: {recorded - made}"
        for edit in unsettled(engine, self.operator.wiki):
            if edit.stage is not Stage.NOT_FOUND:
                yield f"{edit.item}: an edit is left {edit.stage}"
        for record in self.operator.records():
            proposal, written = record.proposal, record.state is State.WRITTEN
            checks = {
                "a person's note is lost": proposal not in self.notes
                or sorted(site.notes(proposal)) == sorted(self.notes[proposal]),
                "a person's ruling is overturned": self.rulings.get(proposal, lambda: True)(),
                "it is not written, for no reason": written or proposal in self.rulings,
                "it is not on the wiki exactly once": not written
                or (site.directions(proposal), len(site.bot_references(proposal)), record.id in added)
                == (list(proposal.directions), 1, True),
                "the bot left something behind": record.state in (State.WRITTEN, State.REVERTED)
                or not site.bot_references(proposal),
            }
            yield from (f"{proposal.claim()} ({record.state}): {fault}" for fault, holds in checks.items() if not holds)
