"""Generated databases, for the benchmarks of the commands and the pages."""

import math
import random
import time
from collections.abc import Iterable, Iterator
from datetime import timedelta
from itertools import groupby

import sqlalchemy as sa
from msgspec.structs import replace

from bot.domain.compass import PRINCIPAL_POINTS
from bot.domain.evidence import Bearing, Line, Quote, Span, Stance
from bot.domain.places import Place
from bot.domain.proposals import MAP_NEEDS_REVIEW, NOT_STATED, READER, Proposal, Reason, TaskName
from bot.settings import Settings
from bot.store.coverage_counting import refresh
from bot.store.database import now, open_database, writing
from bot.store.runs import Ending, Run, SubjectReading
from bot.store.schema import runs, sightings
from bot.store.write_policy import Policy
from bot.util.chunks import chunked
from tests.written import record_as_written

DOUBTS = ("no independent evidence agrees", "the map contradicts", "the neighbour's side contradicts")
NEIGHBOURS, REGIONS, COUNTRIES = 5, 200, 12
FIRST_ITEM = 10**8
"""Clear of the items that a practice wiki has."""


def item(number: int) -> str:
    return f"Q{FIRST_ITEM + number}"


class Database:
    """The one in the settings. Beside its waiting proposals, a tenth as many are ready, clear, and written."""

    def __init__(self, waiting: int) -> None:
        self._settings, self._chance, self._waiting = Settings(), random.Random(1), waiting
        self._engine, self._policy, self._places = open_database(self._settings), Policy.of(self._settings), 0

    def add_unwritten(self) -> float:
        """Returns the seconds that it took to store the waiting ones, which are run 1."""
        waiting = (
            replace(each, confidence=self._chance.random(), doubts=(Reason(self._chance.choice(DOUBTS)),))
            for each in self._proposals(self._waiting)
        )
        seconds = self._store(TaskName.BORDERS, waiting)
        self._store(TaskName.BORDERS, self._proposals(self._waiting // 10))
        self._store(TaskName.MAP, map(_from_the_map, self._proposals(self._waiting // 10)))
        return seconds

    def add_written(self) -> None:
        record_as_written(self._engine, self._policy.wiki, self._proposals(self._waiting // 10), revision=2)
        refresh(self._engine, self._policy)

    def add_old_run(self) -> None:
        """One of last year, which saw what run 1 saw; and a later one, since the newest is never pruned."""
        old, _ = (Run(self._engine, TaskName.BORDERS, self._policy.wiki) for _ in range(2))
        seen = sa.select(sa.literal(old.id), *sightings.c["proposal_id", "directions"]).where(sightings.c.run_id == 1)
        with writing(self._engine) as connection:
            connection.execute(sightings.insert().from_select(sightings.c.keys(), seen))
            connection.execute(runs.update().filter_by(id=old.id).values(seen=now() - timedelta(days=365)))

    def add_places(self, count: int) -> None:
        """Each has one unstated border. The first country holds a third of them, and the others ever fewer."""

        def border(number: int) -> Proposal:
            country = min(int(self._chance.expovariate(0.4)), COUNTRIES - 1)
            point = (country * 27 - 160 + self._chance.gauss(0, 4), country % 4 * 25 - 30 + self._chance.gauss(0, 3))
            county = f"{country}{number % 100:02}"
            units = Place(f"Q8000{county}", f"County {county}"), Place(f"Q90000{country}", f"Country {country}")
            subject = Place(item(number), f"Place {number} upon River", point)
            return Proposal(TaskName.BORDERS, subject, Place("Q1", "Next door"), skipped=NOT_STATED, regions=units)

        self._store(TaskName.BORDERS, map(border, range(count)))

    def _store(self, task: TaskName, proposals: Iterable[Proposal]) -> float:
        """As a run does. Returns the seconds that the store took."""
        run, seconds = Run(self._engine, task, self._policy.wiki, "generated"), 0.0
        by_subject = groupby(proposals, lambda each: each.subject.id)
        for some in chunked(((id_, SubjectReading("0", [*made])) for id_, made in by_subject), 200):
            start = time.perf_counter()
            run.record(found := dict(some), self._policy)
            refresh(self._engine, self._policy, found)
            seconds += time.perf_counter() - start
        run.end(Ending.FINISHED)
        return seconds

    def _proposals(self, count: int) -> Iterator[Proposal]:
        """Ready ones, on new places with outlines of 60 corners."""
        first, self._places = self._places, self._places + count // NEIGHBOURS + NEIGHBOURS + 1
        places = [self._place(number) for number in range(first, self._places)]
        for number in range(count):
            own, other = divmod(number, NEIGHBOURS)
            subject, target, point = places[own], places[own + other + 1], self._chance.choice(PRINCIPAL_POINTS)
            sentence = f"{target.label} borders it to the {point}, " + "and another place lies on another side, " * 5
            quote = Quote("enwiki", subject.label, 1, sentence, (Span(0, 12, "place"),), stance=Stance.SOURCE)
            evidence = quote, Bearing(point.degrees, "shapes", 0, stance=Stance.SILENT)
            region = Place(f"Q{10**7 + own % REGIONS}", f"Region {own % REGIONS}")
            claim = subject, target, f"{subject.id}${number}", (point,)
            yield Proposal(TaskName.BORDERS, *claim, 0.999, evidence, reader=READER, regions=(region,))

    def _place(self, number: int) -> Place:
        x, y = self._chance.uniform(-180, 180), self._chance.uniform(-60, 60)
        ring = tuple((round(x + math.cos(n / 9.6), 3), round(y + math.sin(n / 9.6), 3)) for n in range(60))
        return Place(item(number), f"Place {number} upon River", (x, y), (ring,))


def _from_the_map(proposal: Proposal) -> Proposal:
    line = Line.at(proposal.directions[0].degrees, "shapes")
    return replace(proposal, task=TaskName.MAP, confidence=0.992, evidence=(line,), doubts=(MAP_NEEDS_REVIEW,))
