"""How fast the review page answers with many waiting proposals, and in how much memory.

    python -m benchmarks.review [--proposals 100000] [--requests 200] [--database URL] [--places 200000]

Targets: 100 ms at the 95th percentile, 200 MiB, and no torch. With --places it measures the coverage page
instead, for that many places with one silent border each, against 200 ms. Reads /proc, so it needs Linux.
"""

import argparse
import math
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import requests

from bot.domain.compass import PRINCIPAL_POINTS
from bot.domain.evidence import Bearing, Quote, Span, Stance
from bot.domain.places import Place
from bot.domain.proposals import Proposal, Reason, TaskName
from bot.settings import Settings
from bot.store.coverage_counts import refresh
from bot.store.database import open_database
from bot.store.policy import Policy
from bot.store.runs import Ending, Run, SubjectReading

DOUBTS = ("no independent evidence agrees", "the map contradicts", "the neighbour's side contradicts")
NEIGHBOURS = 5


def place(number: int, rng: random.Random) -> Place:
    x, y = rng.uniform(-180, 180), rng.uniform(-60, 60)
    ring = tuple((round(x + math.cos(n / 9.6), 3), round(y + math.sin(n / 9.6), 3)) for n in range(60))
    return Place(f"Q{number + 1}", f"Place {number} upon River", (x, y), (ring,))


def fill(settings: Settings, count: int, rng: random.Random) -> None:
    run = Run(open_database(settings), TaskName.BORDERS, settings.wikis.wikibase, "generated")
    places = [place(number, rng) for number in range(count // NEIGHBOURS + NEIGHBOURS + 1)]
    for start in range(0, count, 1000):
        found: dict[str, SubjectReading] = {}
        for number in range(start, min(start + 1000, count)):
            own, other = divmod(number, NEIGHBOURS)
            subject, target, point = places[own], places[own + other + 1], rng.choice(PRINCIPAL_POINTS)
            sentence = f"{target.label} borders it to the {point}, " + "and another place lies on another side, " * 5
            quote = Quote("enwiki", subject.label, 1, sentence, (Span(0, 12, "place"),), stance=Stance.SOURCE)
            found.setdefault(subject.id, SubjectReading("", [])).proposals.append(
                Proposal(
                    TaskName.BORDERS,
                    subject,
                    target,
                    f"{subject.id}${number}",
                    (point,),
                    rng.random(),
                    (quote, Bearing(point.degrees, "shapes", 0, stance=Stance.SILENT)),
                    (Reason(rng.choice(DOUBTS)),),
                    regions=(Place(f"Q{10**8 + own % 200}", f"Region {own % 200}"),),
                )
            )
        run.record(found, Policy.of(settings))
    run.end(Ending.FINISHED)


def fill_places(settings: Settings, count: int, rng: random.Random) -> None:
    engine = open_database(settings)
    run = Run(engine, TaskName.BORDERS, settings.wikis.wikibase, "generated")
    for start in range(0, count, 1000):
        found = {}
        for number in range(start, min(start + 1000, count)):
            subject = Place(f"Q{number + 1}", f"Place {number}", (rng.uniform(-180, 180), rng.uniform(-60, 60)))
            units = tuple(Place(f"Q{10**8 + n * 1000 + number % n}", f"Region {number % n} of {n}") for n in (200, 5))
            silent = Reason("no direction is stated")
            border = Proposal(TaskName.BORDERS, subject, Place("Q0", "Next door"), skipped=silent, regions=units)
            found[subject.id] = SubjectReading(f"{rng.getrandbits(128):032x}", [border])
        run.record(found, Policy.of(settings))
        refresh(engine, Policy.of(settings), found)  # as a run does
    run.end(Ending.FINISHED)


def timed(name: str, ask: Callable[[], requests.Response], repeats: int) -> float:
    """Prints the timing, and returns the 95th percentile."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        ask().raise_for_status()
        times.append((time.perf_counter() - start) * 1000)
    slow = statistics.quantiles(times, n=20, method="inclusive")[-1]
    print(f"{name:30} median {statistics.median(times):6.1f} ms   p95 {slow:6.1f} ms")
    return slow


def measure_coverage(url: str, repeats: int) -> float:
    visitor = requests.Session()
    print(f"first visit: {visitor.get(f'{url}coverage').elapsed}")
    regions = {"all places": "", "a fifth of them": "Region 1 of 5", "one in 200": "Region 1 of 200"}
    return max(timed(name, partial(visitor.get, f"{url}coverage?region={r}"), repeats) for name, r in regions.items())


def measure(url: str, count: int, repeats: int, rng: random.Random) -> float:
    """Prints the timings, and returns the worst 95th percentile among those that have a target."""
    visitor = requests.Session()
    token = visitor.get(f"{url}index.json").json()["token"]
    undecided = rng.sample(range(1, count + 1), repeats)

    def decide() -> requests.Response:
        number = undecided.pop()
        return visitor.post(f"{url}approve", {"token": token, "seen": f"{number}.1", "then": f"/?after={number}"})

    targeted = {
        "first card": lambda: visitor.get(url),
        "any card": lambda: visitor.get(f"{url}?after={rng.randrange(count)}"),
        "decision and next card": decide,
        "queue": lambda: visitor.get(f"{url}queue?after={rng.randrange(count)}"),
        "queue, search": lambda: visitor.get(f"{url}queue?q=place+{rng.randrange(count // NEIGHBOURS)}"),
        "queue, region": lambda: visitor.get(f"{url}queue?region=Region+{rng.randrange(200)}"),
        "queue, reason and confidence": lambda: visitor.get(f"{url}queue?reason={rng.choice(DOUBTS)}&least=90"),
        "queue, run and task": lambda: visitor.get(f"{url}queue?run=1&task=borders"),
    }
    others = {"run": lambda: visitor.get(f"{url}runs/1"), "dashboard": lambda: visitor.get(f"{url}dashboard")}
    worst = max(timed(name, ask, repeats) for name, ask in targeted.items())
    for name, ask in others.items():
        timed(name, ask, repeats)
    assert visitor.get(f"{url}index.json").json()["waiting"] == count - repeats
    return worst


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--proposals", type=int, default=100_000)
    parser.add_argument("--requests", type=int, default=200, help="of each kind")
    parser.add_argument("--database", default="", help="an empty database; default: SQLite in a temporary folder")
    parser.add_argument("--places", type=int, default=0)
    options, rng = parser.parse_args(), random.Random(1)
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(BORDERBOT_HOME=home, BORDERBOT_DATABASE=options.database or f"sqlite:///{home}/bench.db")
        (fill_places if options.places else fill)(Settings(), options.places or options.proposals, rng)
        command = [sys.executable, "-m", "bot", "review", "--port", "0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=home) as server:
            try:
                url = re.findall(r"http://\S+", server.stdout.readline())[0]
                if options.places:
                    worst = measure_coverage(url, options.requests)
                else:
                    worst = measure(url, options.proposals, options.requests, rng)
                peak = int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())[0]) / 1024
                torch = "libtorch" in Path(f"/proc/{server.pid}/maps").read_text()
            finally:
                server.terminate()
    size = f"{options.places:,} places" if options.places else f"{options.proposals:,} waiting"
    print(f"{size}; peak memory {peak:.0f} MiB; torch {'' if torch else 'not '}imported")
    return int(worst > (200 if options.places else 100) or peak > 200 or torch)


if __name__ == "__main__":
    sys.exit(main())
