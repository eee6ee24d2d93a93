"""How time and memory of `borderbot run` grow with the number of statements, on generated snapshots.

    python -m benchmarks.scale 100000 1000000 --dense 4000

The places lie in a grid and have four borders each. One lead in a hundred states directions; in the dense snapshot
all do. Each run is a process of its own with an empty home. The times leave out fetching from the wikis.
"""

import argparse
import json
import math
import random
import tempfile
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from benchmarks import processes
from bot.domain.compass import Direction
from bot.domain.statement_json import item_snak
from bot.domain.wikidata_ids import Vocabulary

FILES = ("entities", "pages", "gold")
SIDES = {"north": (0, 1), "east": (1, 0), "south": (0, -1), "west": (-1, 0)}
SYLLABLES = [consonant + vowel for consonant in "bdfgklmprtvz" for vowel in "aeiou"]
KINDS = ("municipality", "district", "county", "commune", "province")
WORDINGS = (
    ("It borders {}.", "{place} to the {side}"),
    ("It is bordered by {}.", "{place} to the {side}"),
    ("The {kind} is bounded {}.", "on the {side} by {place}"),
    ("{name} shares borders with {}.", "{place} in the {side}"),
    ("Its neighbours are {}.", "{place} ({side})"),
    ("It lies {}.", "{opposite} of {place}"),
)
FILLER = (
    "It had {number} inhabitants at the last census.<ref>{{{{cite web |title=Census |date=2020}}}}</ref>",
    "The {kind} covers {{{{convert|{number}|km2}}}}, mostly of [[forest]] and [[arable land|farmland]].",
    "Its seat lies {number} km north of the [[capital city|capital]].",
    "It was first mentioned in {number}, and later became a [[market town]].",
    "A [[railway]] has crossed it since {number}.",
    "The highest point, at {number} m, is near the old [[mill]].",
)


class Result(NamedTuple):
    statements: int
    seconds: float
    mebibytes: float
    decisions: Counter[str]


def name_of(number: int) -> str:
    return "".join(SYLLABLES[(number // 60**place + number * place) % 60] for place in range(4)).title()


def statement(guid: str, prop: str, kind: str, value: object) -> dict[str, object]:
    snak = {"snaktype": "value", "property": prop, "datavalue": {"type": kind, "value": value}}
    return {"id": guid, "type": "statement", "rank": "normal", "mainsnak": snak}


def lead_of(name: str, neighbours: dict[str, str], chance: random.Random) -> str:
    kind = chance.choice(KINDS)
    sentences = [text.format(kind=kind, number=chance.randrange(1200, 1990)) for text in chance.sample(FILLER, 4)]
    if neighbours:
        frame, phrase = chance.choice(WORDINGS)
        opposites = dict(zip(SIDES, [*SIDES][2:] + [*SIDES][:2], strict=True))
        *first, last = (
            phrase.format(place=f"[[{neighbours[side]}]]", side=side, opposite=opposites[side])
            for side in chance.sample(sorted(neighbours), len(neighbours))
        )
        listed = f"{', '.join(first)} and {last}" if first else last
        sentences.insert(chance.randrange(3), frame.format(listed, name=name, kind=kind))
    infobox = "".join(f"\n| field{number} = {chance.random()}" for number in range(20))
    return f"{{{{Infobox settlement{infobox}\n}}}}\n'''{name}''' is a [[{kind}]] in [[Examplia]]. {' '.join(sentences)}"


def generate(folder: Path, statements: int, stating: float, *, directed: bool = False) -> None:
    """A square grid with at least that many statements, and its labels. If `directed`, each has a direction."""
    width = math.ceil((1 + math.sqrt(1 + statements)) / 2)
    chance, points = random.Random(1), Vocabulary().points
    with ExitStack() as stack:
        entities, pages, gold = (stack.enter_context((folder / f"{name}.jsonl").open("w")) for name in FILES)
        for number in range(width * width):
            y, x = divmod(number, width)
            id_, name = f"Q{number + 1}", name_of(number)
            around = {
                side: number + dx + dy * width
                for side, (dx, dy) in SIDES.items()
                if 0 <= x + dx < width and 0 <= y + dy < width
            }
            point = {"longitude": x / 20, "latitude": y / 20, "globe": "http://www.wikidata.org/entity/Q2"}
            claims = {
                "P625": [statement(f"{id_}$point", "P625", "globecoordinate", point)],
                "P47": [
                    statement(f"{id_}${side}", "P47", "wikibase-entityid", {"id": f"Q{other + 1}"})
                    | ({"qualifiers": {"P654": [item_snak("P654", points[Direction(side)])]}} if directed else {})
                    for side, other in around.items()
                ],
            }
            terms = {"labels": {"en": {"value": name}}, "sitelinks": {"enwiki": {"title": name}}}
            print(json.dumps({"id": id_, "type": "item", "claims": claims} | terms), file=entities)
            stated = {side: name_of(other) for side, other in around.items()} if chance.random() < stating else {}
            page = {"site": "enwiki", "title": name, "wikibase_item": id_, "revid": number + 1}
            print(json.dumps(page | {"wikitext": lead_of(name, stated, chance)}), file=pages)
            for side, other in around.items():
                label = {"subject": id_, "neighbour": f"Q{other + 1}", "directions": [side] * bool(stated)}
                print(json.dumps(label), file=gold)


def measure(statements: int, stating: float) -> Result:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        generate(folder, statements, stating)
        cost = processes.measure(
            ["run", "--snapshot", name, "--log", f"{name}/log.jsonl"], {"BORDERBOT_HOME": f"{name}/home"}
        )
        with (folder / "log.jsonl").open() as log:
            decisions = Counter(json.loads(line)["decision"] for line in log)
    return Result(decisions.total(), cost.seconds, cost.mebibytes, decisions)


def show(result: Result, leads: str) -> None:
    print(
        f"{result.statements:>10,} statements, directions in {leads}: {result.seconds:7.1f} s, "
        f"{result.statements / result.seconds:6,.0f} a second, {result.mebibytes:5,.0f} MiB, {dict(result.decisions)}",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sizes", type=int, nargs="*", default=[100_000, 1_000_000], help="numbers of statements")
    parser.add_argument("--dense", type=int, default=4000, help="statements in the dense snapshot; 0 for none")
    parser.add_argument("--total", type=int, default=1_000_000, help="statements to extrapolate the dense rate to")
    arguments = parser.parse_args()
    results = []
    for size in arguments.sizes:
        results.append(measure(size, 0.01))
        show(results[-1], "1 lead in 100")
    if len(results) > 1:
        first, last = results[0], results[-1]
        growth = f"{last.seconds / first.seconds:.1f} times the time, {last.mebibytes / first.mebibytes:.2f}"
        print(f"{last.statements / first.statements:.1f} times the statements: {growth} times the memory")
    if arguments.dense:
        show(dense := measure(arguments.dense, 1), "every lead")
        hours = arguments.total * dense.seconds / dense.statements / 3600
        print(f"At that rate, {arguments.total:,} statements take {hours:.1f} hours")


if __name__ == "__main__":
    main()
