"""How many border statements come back when some are taken out of a snapshot.

    python -m benchmarks.neighbours SNAPSHOT [--boundaries FILE --key FIELD=PROPERTY] [--seed N] [--others FILE]

It removes a random 5% of the pairs, and one side of another 5%. Where the snapshot has only one side of a pair, the
statement is first given to the other. `--others` gets the log's records on the pairs that the snapshot never had.
"""

import argparse
import json
import random
import shutil
import tempfile
from pathlib import Path
from typing import Any

from benchmarks.processes import measure
from bot.domain.places import Item
from bot.domain.statement_json import entity_in, new_statement
from bot.settings import Settings
from bot.sources.boundary_matching import BoundaryFiles, WithBoundaries
from bot.sources.snapshot import Snapshot

SHARE = 0.05
Link = tuple[str, str]


def lines(path: Path) -> list[Any]:
    return [json.loads(line) for line in path.read_bytes().splitlines()] if path.exists() else []


def thinned(snapshot: Path, copy: Path, seed: int) -> tuple[set[Link], list[Link], list[Link]]:
    """Gives every pair, those that were taken out whole, and the statements that were taken out alone."""
    entities = {entity["id"]: entity for entity in lines(snapshot / "entities.jsonl")}
    statements = {
        (id_, target): each
        for id_, entity in entities.items()
        for each in entity["claims"].get("P47", ())
        if (target := entity_in(each["mainsnak"])) in entities and target
    }
    pairs, chance = sorted({(min(link), max(link)) for link in statements}), random.Random(seed)
    drawn = chance.sample(pairs, 2 * round(SHARE * len(pairs)))
    whole, alone = drawn[::2], [chance.choice([pair, pair[::-1]]) for pair in drawn[1::2]]
    for other, place in alone:
        statements.setdefault((place, other), new_statement(place, "P47", other))
    gone = {*whole, *(pair[::-1] for pair in whole), *alone}
    for entity in entities.values():
        entity["claims"]["P47"] = []
    for link in sorted(statements.keys() - gone):
        entities[link[0]]["claims"]["P47"].append(statements[link])
    shutil.copytree(snapshot, copy, copy_function=shutil.copyfile, ignore=shutil.ignore_patterns("entities.jsonl"))
    copy.chmod(0o700)
    (copy / "entities.jsonl").write_text("".join(json.dumps(each) + "\n" for each in entities.values()), "utf-8")
    return set(pairs), whole, alone


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("snapshot", type=Path)
    parser.add_argument("--boundaries", type=Path)
    parser.add_argument("--key")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--others", type=Path)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        copy, log = Path(home, "snapshot"), Path(home, "run.jsonl")
        pairs, whole, alone = thinned(given.snapshot, copy, given.seed)
        files = [f"--boundaries={given.boundaries}", f"--key={given.key}", "--source=Q1"] if given.boundaries else []
        cost = measure(
            ["run", "--task=neighbours", f"--snapshot={copy}", f"--log={log}", *files], {"BORDERBOT_HOME": home}
        )
        found = {(each["subject"], each["neighbour"]): each for each in lines(log) if each["decision"] != "skip"}
    print(f"{len(found):,} proposals: {cost.seconds:.1f} s, {cost.cpu_seconds:.1f} s of CPU, {cost.mebibytes:.0f} MiB")

    def report(what: str, links: list[Link], *, both: bool = True) -> None:
        lost = [link for link in links if link not in found or (both and link[::-1] not in found)]
        if links:
            print(f"{what}: {len(links) - len(lost):,} of {len(links):,} came back. Not these: {lost[:10]}")

    gold = lines(given.snapshot / "gold.jsonl")
    stated = {(each["subject"], each["neighbour"]) for each in gold if each["directions"] and not each["unsure"]}
    report("Pairs that an article states", [pair for pair in whole if stated & {pair, pair[::-1]}])
    report("One-sided pairs", alone, both=False)
    if shapes := BoundaryFiles.parse([given.boundaries] if given.boundaries else [], given.key, None):
        source = WithBoundaries(Snapshot(given.snapshot, Settings()), shapes, Settings().limits.boundaries)
        touching = source.touching([Item(one) for one, _ in whole])
        report("Pairs that touch", [(one, other) for one, other in whole if other in touching.get(one, ())])
    others = [each for link, each in found.items() if not pairs & {link, link[::-1]}]
    print(f"Proposals for pairs that the snapshot never had: {len(others):,}")
    if given.others:
        given.others.write_text("".join(json.dumps(each, ensure_ascii=False) + "\n" for each in others), "utf-8")


if __name__ == "__main__":
    main()
