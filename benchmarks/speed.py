"""The time of `borderbot run` on a labelled snapshot, beside the published method on the same machine.

    python -m benchmarks.speed SNAPSHOT [--sample 20 | --published SECONDS]

Each time is that of a whole process with an empty home. The published method (roberta-large-mnli, eight hypotheses
a pair, one batch a pair, float32) is timed on a seeded sample and scaled to the pairs for which it has a sentence;
pairs without one cost it nothing.
"""

import argparse
import multiprocessing
import random
import statistics
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.processes import measure
from bot.evaluation.gold_file import read_labels
from bot.evaluation.paper_baselines import INFERENCE_MODEL, Inference, cases
from bot.settings import Settings
from bot.sources.snapshot import Snapshot
from bot.text.nli.downloads import Repository

REPEATS = 3


def published(folder: Path, sample: int) -> tuple[float, float, int]:
    """Seconds to start, seconds a pair, and the number of pairs."""
    pairs = [case for case in cases(read_labels(folder), Snapshot(folder, Settings())) if case.premise]
    warming, *chosen = random.Random(1).sample(pairs, min(sample + 1, len(pairs)))
    if not (repository := Repository(INFERENCE_MODEL)).folder():
        repository.download()
    system, start = Inference(INFERENCE_MODEL, patterns=True), time.perf_counter()
    system(warming)
    ready = time.perf_counter()
    for case in chosen:
        system(case)
    each = (time.perf_counter() - ready) / len(chosen)
    return max(0.0, ready - start - each), each, len(pairs)


def ours(folder: Path, precision: str) -> tuple[float, float, float]:
    """The medians of seconds, MiB, and seconds for a second run in the same home."""
    runs = []
    for _ in range(REPEATS):
        with tempfile.TemporaryDirectory() as home:
            environment = {"BORDERBOT_HOME": home, "BORDERBOT_MODEL__PRECISION": precision}
            first, second = (measure(["run", "--snapshot", str(folder)], environment) for _ in range(2))
            runs.append((first.seconds, first.mebibytes, second.seconds))
    seconds, memory, again = map(statistics.median, zip(*runs, strict=True))
    return seconds, memory, again


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("snapshot", type=Path)
    parser.add_argument("--sample", type=int, default=20, help="pairs to time the published method on")
    parser.add_argument("--published", type=float, metavar="SECONDS", help="its time, as measured here before")
    arguments = parser.parse_args()
    if (theirs := arguments.published) is None:
        # In a process of its own: a child of this one would start with its memory.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            start, each, pairs = pool.submit(published, arguments.snapshot, arguments.sample).result()
        theirs = start + each * pairs
        print(f"published method: {start:.1f} s + {pairs} pairs at {each:.2f} s = {theirs:,.0f} s", flush=True)
    for precision in ("auto", "float32"):
        seconds, memory, again = ours(arguments.snapshot, precision)
        print(
            f"borderbot, {precision}: {seconds:.1f} s, {theirs / seconds:.0f} times as fast, {memory:,.0f} MiB; "
            f"unchanged rerun {again:.2f} s, {again / seconds:.2f} of the first",
            flush=True,
        )
    print(f"borderbot --help: {statistics.median(measure(['--help']).seconds for _ in range(9)):.2f} s")


if __name__ == "__main__":
    main()
