"""What `borderbot run --all` costs, live against a generated world on loopback, and again with nothing changed.

    python -m benchmarks.rehearsal 2000 20000
    python -m benchmarks.rehearsal --scattered 400
    python -m benchmarks.rehearsal --watch 100000

Each run is a process of its own, and the first has an empty home. Loopback is not paced, so the hours that the rate
limit needs are worked out from the number of requests. Bytes are those of the replies, uncompressed.
"""

import argparse
import json
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from benchmarks import processes
from benchmarks.rehearsal.watch import rehearse_watch
from benchmarks.rehearsal.wikis import GeneratedWiki
from benchmarks.rehearsal.world import BORDERS_A_PLACE, World
from bot.domain.wikidata_ids import LANGUAGES
from bot.settings.wikis import Wikis

ALL_PLACES = 200_368
HUGE_SHAPE = 1_400_000


class Result(NamedTuple):
    requests: Counter[str]
    sent: int
    cost: processes.Cost
    decisions: Counter[str]
    cached: int
    stored: int
    logged: int


@contextmanager
def serving(world: World) -> Iterator[tuple[list[GeneratedWiki], dict[str, str]]]:
    """The wikis, and the settings that point to them."""
    with ExitStack() as stack:
        wikis = {kind: stack.enter_context(GeneratedWiki(world, kind)) for kind in ("wikidata", "commons", *LANGUAGES)}
        settings = {
            "CONTACT": "operator@example.org",
            "WIKIBASE": wikis["wikidata"].api_url,
            "SPARQL": wikis["wikidata"].api_url,  # never asked
            "COMMONS": wikis["commons"].api_url,
            "WIKIPEDIAS": json.dumps({f"{code}wiki": wikis[code].api_url for code in LANGUAGES}),
            "PAUSE_AFTER_SLOW": "0",  # this server shares its cores with the bot
        }
        yield [*wikis.values()], {f"BORDERBOT_WIKIS__{name}": value for name, value in settings.items()}


def rehearse(world: World, scope: list[str]) -> Iterator[Result]:
    """A first run, and a second."""
    with tempfile.TemporaryDirectory() as home, serving(world) as (wikis, settings):
        for number in (1, 2):
            log = Path(home, f"run-{number}.jsonl")
            cost = processes.measure(["run", *scope, "--log", str(log)], settings | {"BORDERBOT_HOME": home})
            requests = Counter(_kind(wiki, request.params) for wiki in wikis for request in wiki.requests)
            with log.open() as lines:
                decisions = Counter(json.loads(line)["decision"] for line in lines)
            cached = sum(path.stat().st_size for path in Path(home, "cache").iterdir())
            sizes = cached, Path(home, "borderbot.db").stat().st_size, log.stat().st_size
            yield Result(requests, sum(wiki.sent for wiki in wikis), cost, decisions, *sizes)
            for wiki in wikis:
                wiki.requests, wiki.sent = [], 0


def _kind(wiki: GeneratedWiki, params: dict[str, str]) -> str:
    if {"revids", "rvstart"} & params.keys():
        return "older revisions"
    if wiki.kind in ("wikidata", "commons"):
        return "shapes" if wiki.kind == "commons" else "entities" if "ids" in params else "listing"
    return "articles" if "rvprop" in params else "templates" if "text" in params else "links"


def show(title: str, world: World, scope: list[str]) -> Result:
    """Returns the first run."""
    results = []
    for result in rehearse(world, scope):
        results.append(result)
        print(
            f"{title}, run {len(results)}: {result.requests.total():,} requests, {result.sent / 1e6:,.1f} MB, "
            f"{result.cost.cpu_seconds:,.1f} s of CPU, {result.cost.seconds:,.1f} s, {result.cost.mebibytes:,.0f} MiB, "
            f"a database of {result.stored / 1e6:,.2f} MB, a log of {result.logged / 1e6:,.1f} MB, "
            f"a cache of {result.cached / 1e6:,.0f} MB\n    {dict(result.requests)}\n    {dict(result.decisions)}",
            flush=True,
        )
    first, second = results
    print(
        f"    The second takes {second.sent / first.sent:.1%} of the bytes "
        f"and {second.cost.cpu_seconds / first.cost.cpu_seconds:.1%} of the CPU time"
    )
    return first


def estimate(result: Result, places: int) -> str:
    scale = ALL_PLACES / places
    requests = result.requests.total() * scale
    paced, working = requests / Wikis().reads_per_minute / 60, result.cost.seconds * scale / 3600
    return (
        f"All {ALL_PLACES:,} places: {requests:,.0f} requests, which take {paced:.1f} hours at the rate limit, "
        f"{result.sent * scale / 1e9:,.0f} GB, "
        f"{result.cost.cpu_seconds * scale / 3600:.1f} hours of CPU and {working:.1f} "
        f"of work: from {max(paced, working):.1f} hours if the two overlap to {paced + working:.1f} if they never do"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sizes", type=int, nargs="*", help="numbers of places")
    parser.add_argument("--large", type=float, default=World.large, help="the share of places as large as a country")
    parser.add_argument("--scattered", type=int, help="subjects with no neighbour in common, and shapes of 1.4 MB")
    parser.add_argument("--watch", type=int, help="what `watch` costs over this many written statements")
    arguments = parser.parse_args()
    if arguments.watch:
        with serving(world := World(round(arguments.watch / BORDERS_A_PLACE * 1.01))) as (wikis, settings):
            rehearse_watch(world, arguments.watch, wikis, settings)
    results = {size: show(f"{size:,} places", World(size, arguments.large), ["--all"]) for size in arguments.sizes}
    if results:
        (small, first), (large, last) = min(results.items()), max(results.items())
        if large > small:
            print(
                f"{large / small:.1f} times the places: {last.requests.total() / first.requests.total():.1f} times the "
                f"requests, {last.sent / first.sent:.1f} the bytes, "
                f"{last.cost.cpu_seconds / first.cost.cpu_seconds:.1f} "
                f"the CPU time and {last.cost.mebibytes / first.cost.mebibytes:.2f} the memory"
            )
        print(estimate(last, large))
    if count := arguments.scattered:
        world = World(12 * count + 24, shapes=1, shape_size=HUGE_SHAPE, talkative=True)
        apart = [id_ for cell, id_ in world.ids.items() if all(step % 3 == 1 for step in divmod(cell, world.width))]
        show(f"{count} scattered subjects", world, apart[:count])


if __name__ == "__main__":
    main()
