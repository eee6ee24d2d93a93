"""How fast `coverage` answers for many places, as a command and as the query behind its page.

    python -m benchmarks.coverage [--places 200000]

Targets: 5 s for the command, and 200 ms for the page.
"""

import argparse
import os
import random
import statistics
import tempfile
import time
from pathlib import Path

from benchmarks.processes import measure
from bot.domain.compass import PRINCIPAL_POINTS
from bot.domain.places import Place
from bot.domain.proposals import HAS_DIRECTION, READER, Proposal, Reason, TaskName
from bot.settings import Settings
from bot.store.coverage import Coverage
from bot.store.coverage_counts import refresh
from bot.store.database import open_database
from bot.store.policy import Policy
from bot.store.runs import Ending, Run, SubjectReading

COUNTRIES = 12
"""The first holds a third of the places, and the others ever fewer."""


def reading(number: int, count: int, rng: random.Random) -> SubjectReading:
    """4.6 borders: of those a quarter have a proposal, and a twentieth a direction already."""
    country = min(int(rng.expovariate(0.4)), COUNTRIES - 1)
    point = (country * 27 - 160 + rng.gauss(0, 4), country % 4 * 25 - 30 + rng.gauss(0, 3))
    county = f"{country}{number % 100:02}"
    units = Place(f"Q8000{county}", f"County {county}"), Place(f"Q90000{country}", f"Country {country}")
    subject, made = Place(f"Q{number + 1}", f"Place {number} upon River", point), []
    for step in range(1, 5 + (rng.random() < 0.6)):
        target, kind = Place(f"Q{(number + step) % count + 1}", "Neighbour"), rng.random()
        fields = {"skipped": HAS_DIRECTION if kind < 0.3 else Reason("no direction is stated")}
        if kind < 0.25:
            fields = {"directions": (rng.choice(PRINCIPAL_POINTS),), "confidence": 0.999 if kind < 0.22 else 0.9}
        made.append(
            Proposal(TaskName.BORDERS, subject, target, f"{number}${step}", reader=READER, regions=units, **fields)
        )
    return SubjectReading(rng.randbytes(16).hex(), made)


def fill(settings: Settings, count: int) -> None:
    engine, rng = open_database(settings), random.Random(1)
    run = Run(engine, TaskName.BORDERS, settings.wikis.wikibase, "generated")
    for start in range(0, count, 1000):
        numbers = range(start, min(start + 1000, count))
        run.record({f"Q{number + 1}": reading(number, count, rng) for number in numbers}, Policy.of(settings))
    run.end(Ending.FINISHED)
    refresh(engine, Policy.of(settings))  # as `borderbot run` does


def time_the_page(settings: Settings, region: str) -> None:
    engine, seconds = open_database(settings), []
    for _ in range(7):
        start = time.perf_counter()
        refresh(engine, Policy.of(settings))
        with engine.connect() as connection:
            chosen = Coverage(connection, [region] if region else [])
            cells, _, _ = chosen.cells(), chosen.totals(), chosen.page()
        seconds.append(time.perf_counter() - start)
    what = f"page of {region or 'all'}: {chosen.size():,} places, {len(cells):,} cells"
    print(f"{what:54} {statistics.median(seconds) * 1000:6.0f} ms", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--places", type=int, default=200_000)
    with tempfile.TemporaryDirectory() as home:
        os.environ["BORDERBOT_HOME"] = home
        fill(Settings(), parser.parse_args().places)
        for region in ("", "Country 0", "Country 2", "Country 5", "County 007"):
            time_the_page(Settings(), region)
        for form, threshold in [*((form, "") for form in ("table", "csv", "jsonl", "wikitable")), ("jsonl", "0.8")]:
            os.environ["BORDERBOT_GATE__WRITE"] = threshold
            cost = measure(["coverage", "--format", form, "--force", "--output", str(Path(home, "coverage"))])
            print(
                f"{f'coverage as {form}' + ', after a change of threshold' * bool(threshold):54} {cost.seconds:6.2f} s"
            )


if __name__ == "__main__":
    main()
