"""How much of a country the map task finishes unreviewed, and what that costs.

    python -m benchmarks.map SNAPSHOT BOUNDARIES FIELD=PROPERTY

It runs a quarter, a half and all of the places, each in a new home.
"""

import json
import sys
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.processes import measure
from bot.domain.compass import Direction
from bot.domain.places import Item
from bot.settings import Settings
from bot.sources.base import Wanted
from bot.sources.boundary_matching import BoundaryFiles, WithBoundaries
from bot.sources.snapshot import Snapshot


def run(arguments: list[str], places: int) -> dict[tuple[str, str], tuple[str, list[str]]]:
    with tempfile.TemporaryDirectory() as home:
        log, settings = Path(home, "run.jsonl"), {"BORDERBOT_HOME": home, "BORDERBOT_MAP__ALWAYS_REVIEW": "false"}
        cost = measure(["run", "--task", "map", *arguments, f"--limit={places}", f"--log={log}"], settings)
        with log.open() as lines:
            found = {(r["subject"], r["neighbour"]): (r["decision"], r["directions"]) for r in map(json.loads, lines)}
    print(
        f"{len(found):>7,} statements: {cost.seconds:.1f} s, {cost.cpu_seconds:.1f} s of CPU, {cost.mebibytes:.0f} MiB"
    )
    return found


def main(snapshot: str, boundaries: str, key: str) -> None:
    files, settings = BoundaryFiles.parse([Path(boundaries)], key, None), Settings()
    assert files
    source = WithBoundaries(Snapshot(Path(snapshot), settings), files, settings.limits.boundaries)
    places = len([*source.subjects(Wanted.BORDERS_WITHOUT_DIRECTION)])
    for part in (4, 2, 1):
        found = run(
            ["--snapshot", snapshot, "--boundaries", boundaries, "--key", key, "--source", "Q1"], places // part
        )
    pairs = Counter[tuple[bool, bool]]()
    unopposed = 0
    for (one, other), (decision, directions) in found.items():
        if one < other and (back := found.get((other, one))):
            pairs[other in source.touching([Item(one)]).get(one, ()), decision == "write"] += 1
            unopposed += back != (decision, [Direction(each).opposite for each in directions])
    touching, apart = (pairs[touch, True] + pairs[touch, False] for touch in (True, False))
    print(f"Pairs that touch: {touching:,}, of which {pairs[True, True] / touching:.1%} are ready")
    print(f"Pairs that do not: {apart:,}, of which {pairs[False, True]} are ready")
    print(f"Pairs whose two sides are not opposite: {unopposed}")


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) == 4 else sys.exit(__doc__)
