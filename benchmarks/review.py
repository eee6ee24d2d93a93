"""How fast each page of the review answers, on a small and a large generated database, and in how much memory.

    python -m benchmarks.review [--only places] [--scale 0.1] [--requests 30] [--database URL] > tables.md

A figure is the 95th percentile, after one request that is not counted. The targets are 100 ms among the proposals,
200 ms among the places, 200 MiB, and no torch. Reads /proc, so it needs Linux.
"""

import argparse
import random
import re
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import requests

from benchmarks.commands import Rows, empty_home
from benchmarks.databases import DOUBTS, NEIGHBOURS, REGIONS, Database, item
from benchmarks.processes import BORDERBOT, measure
from benchmarks.tables import print_table


class Visitor:
    def __init__(self, url: str, server: int, repeats: int) -> None:
        self._url, self._server, self._repeats = url, Path(f"/proc/{server}"), repeats
        self._session = requests.Session()
        self._token = self.get("index.json").json()["token"]

    def get(self, path: str) -> requests.Response:
        return self._session.get(self._url + path)

    def post(self, path: str, **form: object) -> requests.Response:
        """With the page that it leads to."""
        return self._session.post(self._url + path, {"token": self._token, **form})

    def timed(self, ask: str | Callable[[], requests.Response], repeats: int = 0) -> str:
        times = []
        for _ in range(repeats or self._repeats + 1):
            start = time.perf_counter()
            (self.get(ask) if isinstance(ask, str) else ask()).raise_for_status()
            times.append((time.perf_counter() - start) * 1000)
        return f"{statistics.quantiles(times[1:], n=20, method='inclusive')[-1] if times[2:] else times[-1]:,.0f} ms"

    def memory(self) -> tuple[str, str]:
        assert "libtorch" not in (self._server / "maps").read_text()
        peak = int(re.findall(r"VmHWM:\s*(\d+)", (self._server / "status").read_text())[0]) / 1024
        return "The server's peak memory", f"{peak:.0f} MiB"


@contextmanager
def visiting(repeats: int) -> Iterator[Visitor]:
    with subprocess.Popen([BORDERBOT, "review", "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield Visitor(re.findall(r"http://\S+", server.stdout.readline())[0], server.pid, repeats)
        finally:
            server.terminate()


def among_proposals(count: int, repeats: int) -> Rows:
    database, pick = Database(count), random.Random(1).randrange
    database.add_unwritten()
    database.add_written()
    measure(["spot-check", "1000"])
    places, repeats = count // NEIGHBOURS, min(repeats, count // 10 - 1)
    one_by_one, in_places = (random.Random(1).sample(half, repeats + 1) for half in _halves(places))
    approved, rejected, taken_back, checks = *(iter(one_by_one) for _ in range(3)), iter(range(1, count))

    with visiting(repeats) as visitor:
        get, post = visitor.get, visitor.post

        def decide(path: str, numbers: Iterator[int], nth: int, version: int = 1) -> requests.Response:
            id_ = next(numbers) * NEIGHBOURS + nth
            return post(path, seen=f"{id_}.{version}", then=f"/?after={id_}")

        def decide_place() -> requests.Response:
            first = in_places.pop() * NEIGHBOURS + 1
            ids = range(first, first + NEIGHBOURS)
            choices = {f"choice-{id_}": "north" for id_ in ids}
            return post("decide-place", seen=[f"{id_}.1" for id_ in ids], then="/coverage/next", **choices)

        pages = {
            "The first card": "",
            "Any card": lambda: get(f"?after={pick(count)}"),
            "A card with its history": lambda: get(f"proposals/{pick(count) + 1}"),
            "The evidence for other directions": lambda: get(f"proposals/{(n := pick(count) + 1)}/judged?draft={n}.1"),
            "An approval, and the next card": partial(decide, "approve", approved, 1),
            "A rejection, and the next card": partial(decide, "reject", rejected, 2),
            "Taking one back, and the next card": partial(decide, "take-back", taken_back, 2, version=2),
            "The queue": lambda: get(f"queue?after={pick(count)}"),
            "The queue, by a search": lambda: get(f"queue?q=place+{pick(places)}"),
            "The queue, by region": lambda: get(f"queue?region=Region+{pick(min(REGIONS, places))}"),
            "The queue, by reason and confidence": lambda: get(f"queue?reason={DOUBTS[pick(3)]}&least=90"),
            "The queue, by run and task": "queue?run=1&task=borders",
            "Suggestions for a region's name": lambda: get(f"regions.json?q=ion+{pick(REGIONS)}"),
            "My decisions": "decisions",
            "The runs": "runs",
            "A run's page": "runs/1",
            "The dashboard": "dashboard",
            "The coverage": "coverage",
            "The borders behind one of its numbers": "coverage/borders?counted=waiting",
            "A place": lambda: get(f"places/{item(pick(places))}"),
            "Deciding a place, and the next place": decide_place,
            "A card of the spot check": "spot-check",
            "A verdict, and the next card": lambda: post("spot-check", check=next(checks), verdict="right"),
            "The sample of the clear proposals": "coverage/sample",
            "The health check": "healthz",
        }
        yield from ((name, visitor.timed(ask)) for name, ask in pages.items())
        yield visitor.memory()
        statuses = get("dashboard.json").json()["statuses"]
        assert (statuses["approved"], statuses["rejected"]) == ((repeats + 1) * (1 + NEIGHBOURS), 0), statuses

        drawn = get("coverage/sample.json").json()["drawn"]
        yield "Accepting all that are clear, once", visitor.timed(partial(post, "accept-clear", drawn=drawn), 1)
        group = get("decisions.json").json()["groups"][0]
        assert group["size"] == min(count // 10, 10_000)
        yield "Taking that back, once", visitor.timed(partial(post, "take-back", group=group["at"]), 1)


def among_places(count: int, repeats: int) -> Rows:
    Database(0).add_places(count)
    pages = {
        "The coverage of all": "coverage",
        "Of a country with a third of them": "coverage?region=Country+0",
        "Of a country with a seventh": "coverage?region=Country+2",
        "Of a county": "coverage?region=County+007",
        "Of a part of the map": "coverage?box=-162,-32,-158,-28",
        "Of those with a word in their name": "coverage?q=place+77",
        "The borders behind one of its numbers": "coverage/borders?counted=silent",
        "The next place to work on": "coverage/next",
        "The first unstated border": "?status=silent",
        "The dashboard": "dashboard",
    }
    with visiting(repeats) as visitor:
        yield from ((name, visitor.timed(path)) for name, path in pages.items())
        yield visitor.memory()


def _halves(places: int) -> tuple[range, range]:
    return range(places // 2), range(places // 2, places)


TABLES = {
    "proposals": ("With so many waiting proposals", (100, 100_000), among_proposals),
    "places": ("With so many places, of one border each", (200, 200_000), among_places),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", choices=TABLES, action="append", help="one of the tables")
    parser.add_argument("--scale", type=float, default=1, help="a factor on the size of the large databases")
    parser.add_argument("--requests", type=int, default=30, help="of each kind")
    parser.add_argument("--database", default="", help="an empty one, for the large size of one table; default: SQLite")
    options = parser.parse_args()
    for title, (small, large), pages in map(TABLES.__getitem__, options.only or TABLES):

        def rows(count: int, pages: Callable[[int, int], Rows] = pages) -> Rows:
            with empty_home({"BORDERBOT_DATABASE": options.database}):
                yield from pages(count, options.requests)

        print_table(title, [small] * (not options.database) + [round(large * options.scale)], rows)


if __name__ == "__main__":
    main()
