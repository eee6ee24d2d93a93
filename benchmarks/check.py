"""What the model confirms and stops by itself, with no help from the rules or the map.

    python -m benchmarks.check SNAPSHOT... [CASES.jsonl...]

Of a snapshot it takes only the articles that training leaves out. A line of a file of cases has `site`, `title`,
`wikitext`, `kind`, and `neighbours`, which gives each name its directions: none where no border of today is stated.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.accuracy import table
from bot.borders.model_check import Checked, Checker
from bot.borders.readers import Claim, Wording, read
from bot.domain.compass import Direction
from bot.domain.places import site_language
from bot.settings import Settings
from tests.borders.corpus import Example
from training.samples import Labelled, Sample, of_example, of_snapshot, possible

READ, STATED = "Confirmed: right readings of the rules", "All that is stated"
MISASSIGNED, UNSTATED = "Stopped: another direction of the passage", "No border of the place today"


class Result(NamedTuple):
    measure: str
    language: str
    kind: str
    is_good: bool


def cases(file: Path) -> Iterator[tuple[str, Labelled]]:
    for case in map(json.loads, file.read_bytes().splitlines()):
        expected = {name: {Direction(each).name for each in sides} for name, sides in case["neighbours"].items()}
        example = Example(site_language(case["site"]), case["title"], case["wikitext"], tuple(expected), expected)
        yield case["kind"], of_example(example)


def results(kind: str, labelled: Labelled, checker: Checker) -> Iterator[Result]:
    def check(*claims: Claim) -> list[Checked]:
        return checker.check({labelled.language: claims})[labelled.language]

    def passes(sample: Sample, neighbour: str, *sides: Direction) -> bool:
        """As if a reader had found that."""
        return not check(Claim(neighbour, sides, Wording.LIES, "", "", (), excerpt=sample.excerpt))[0].doubts

    def outcomes() -> Iterator[tuple[str, bool]]:
        claims = read(labelled.article, labelled.subject, labelled.neighbours, {}).claims
        sure = [claim for claim in claims if claim.excerpt and claim.directions and not (claim.doubt or claim.link)]
        for claim in (claim for claim in sure if claim.neighbour not in labelled.unsure):
            if set(claim.directions) <= set(labelled.directions.get(claim.neighbour, ())):
                yield READ, not check(claim)[0].doubts
        for sample in labelled.samples():
            said = {point.direction for point in sample.excerpt.points}
            for neighbour in sorted({item for item, _ in possible(sample.excerpt)} - {n for n, _ in sample.unknown}):
                if sides := [side for item, side in sample.stated if item == neighbour]:
                    yield STATED, passes(sample, neighbour, *sides)
                    yield from ((MISASSIGNED, not passes(sample, neighbour, side)) for side in said - set(sides))
                elif not labelled.directions.get(neighbour):
                    either_way = {side for _, side in possible(sample.excerpt)}
                    yield UNSTATED, not any(passes(sample, neighbour, side) for side in either_way)

    return (Result(measure, labelled.language, kind, is_good) for measure, is_good in outcomes())


def show(heading: str, groups: dict[str, list[Result]]) -> None:
    def share(some: Sequence[Result], measure: str) -> str:
        good = [each.is_good for each in some if each.measure == measure]
        return f"{sum(good) / len(good):.1%} of {len(good):,}" if good else ""

    measures = READ, STATED, MISASSIGNED, UNSTATED
    table((heading, *measures), [(name, *(share(some, each) for each in measures)) for name, some in groups.items()])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", type=Path, nargs="+")
    checker, by_language, by_kind = Checker(Settings().model), defaultdict(list), defaultdict(list)
    for path in parser.parse_args().sets:
        real = ((path.name, each) for each in of_snapshot(path, for_training=False))
        for kind, labelled in real if path.is_dir() else cases(path):
            for result in results(kind, labelled, checker):
                by_language[result.language].append(result)
                by_kind[kind].append(result)
    others = [result for language, some in by_language.items() if language != "en" for result in some]
    show("Language", {**dict(sorted(by_language.items())), "All but English": others})
    show("Set or kind", by_kind)


if __name__ == "__main__":
    main()
