"""Accuracy on labelled snapshots, as they are and vandalised, and what each part of the method adds.

    python -m benchmarks.accuracy SNAPSHOT...
    python -m benchmarks.accuracy SNAPSHOT... --calibrate

A vandal reverses every compass word in half the articles; a careless editor swaps only east and west. With
--calibrate it fits the weights of bot/borders/confidence.py instead, so give it development data on real maps.
"""

import argparse
import json
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from benchmarks.vandals import vandalise
from bot.borders import doubts
from bot.borders.confidence import WEIGHTS, features
from bot.borders.proposal_from_evidence import weighed
from bot.borders.task import Borders
from bot.domain.compass import Direction
from bot.domain.evidence import Bearing, Quote, Stance
from bot.domain.proposals import Proposal, Reason
from bot.domain.wikidata_ids import Vocabulary
from bot.evaluation.gold_file import Label, read_labels
from bot.evaluation.metrics import Answer, calibration, figures
from bot.evaluation.run_method import answer_of, proposals_for
from bot.settings import Settings
from bot.sources.snapshot import Snapshot

Pairs = list[tuple[Label, Proposal | None]]
Writes = Callable[[Proposal], bool]

VANDALISED_SHARE = 0.01
"""Calibrating assumes that this share of all articles is reversed, and as many have east and west swapped."""
SLIPPED_SHARE = 0.001
"""And that this share of the readings is off by one or two of the eight points, as about that share of writes was."""
SLIPS = -90, -45, -45, 45, 45, 90


class Trial(NamedTuple):
    """The proposals for the labelled pairs; of the vandalised copies, only for the subjects that were hit."""

    clean: Pairs
    reversed: Pairs
    swapped: Pairs


def trial(folder: Path, task: Borders, settings: Settings, seeds: int, *, swap: bool) -> Trial:
    labels = read_labels(folder)

    def vandalised(*, north_south: bool) -> Pairs:
        pairs = Pairs()
        for seed in range(seeds):
            with tempfile.TemporaryDirectory() as copy:
                subjects = vandalise(folder, Path(copy), seed, north_south=north_south)
                hit = [label for label in labels if label.subject in subjects]
                pairs += proposals_for(hit, Snapshot(Path(copy), settings), task)
        return pairs

    clean = [*proposals_for(labels, Snapshot(folder, settings), task)]
    return Trial(clean, vandalised(north_south=True), vandalised(north_south=False) if swap else [])


def reading(*ignored: Reason) -> Writes:
    """Writes whatever the subject's own article gives with no doubts but these."""
    kinds = {doubt.kind for doubt in ignored}
    return lambda proposal: (
        bool(proposal.quotes)
        and all(quote.side == "subject" and set(quote.doubts) <= kinds for quote in proposal.quotes)
    )


def confirmed(*, on_map: bool) -> Writes:
    """Writes a checked reading that the map, or else the other sources, support."""

    def passes(proposal: Proposal) -> bool:
        stances = {piece.stance for piece in proposal.evidence if isinstance(piece, Bearing) == on_map}
        return reading()(proposal) and Stance.AGREES in stances and Stance.CONTRADICTS not in stances

    return passes


STAGES: dict[str, Writes | None] = {
    "Patterns alone": reading(doubts.NOT_ENTAILED),
    "Patterns, and the model as check": reading(),
    "Patterns, check and other sources": confirmed(on_map=False),
    "Patterns, check and the map": confirmed(on_map=True),
    "What borderbot writes": None,
}


def answers(pairs: Pairs, writes: Writes | None = None) -> list[Answer]:
    thresholds = Settings().gate
    found = [answer_of(label, proposal, thresholds) for label, proposal in pairs]
    if writes is None:
        return found
    return [a._replace(written=bool(p and p.directions and writes(p))) for a, (_, p) in zip(found, pairs, strict=True)]


def harm(pairs: Pairs, writes: Writes | None = None) -> str:
    found = figures(answers(pairs, writes))
    return f"{found.wrong_writes} ({found.stated} stated)" if pairs else "not run"


def table(heading: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    for row in (heading, ["---"] * len(heading), *rows):
        print("|", " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row), "|")
    print()


def report(trials: dict[str, Trial], whole: Trial) -> None:
    vandals = "Wrong writes: reversed", "Wrong writes: east and west swapped"
    rows = []
    for name, each in (trials | {"Together": whole}).items():
        found = figures(answers(each.clean))
        ours = found.stated, found.p_at_1, found.exact, found.writes, found.wrong_writes, found.write_coverage
        rows.append((name, *ours, harm(each.reversed), harm(each.swapped)))
    table(("Set", "Stated", "P@1", "Exact", "Writes", "Wrong", "Coverage", *vandals), rows)
    rows = []
    for name, writes in STAGES.items():
        found = figures(answers(whole.clean, writes))
        ours = found.writes, found.wrong_writes, found.write_coverage
        rows.append((name, *ours, harm(whole.reversed, writes), harm(whole.swapped, writes)))
    table(("What is written", "Writes", "Wrong", "Coverage", *vandals), rows)
    table(("Mean confidence", "Right", "Of"), calibration(answers(whole.clean)))


def slipped(proposal: Proposal, degrees: float) -> Proposal | None:
    """As if its passage had been read so far off."""

    def turned(quote: Quote) -> Quote:
        return replace(quote, directions=tuple(Direction.nearest(each.degrees + degrees) for each in quote.directions))

    evidence = tuple(turned(piece) if piece in proposal.quotes else piece for piece in proposal.evidence)
    return weighed(replace(proposal, evidence=evidence), Vocabulary())


def calibrate(whole: Trial, seeds: int) -> None:
    from sklearn.linear_model import LogisticRegression

    rows = [
        ([*features(proposal.evidence).values()], answer.right, weight)
        for pairs, weight in ((whole.clean, 1.0), (whole.reversed + whole.swapped, 2 * VANDALISED_SHARE / seeds))
        for (_, proposal), answer in zip(pairs, answers(pairs), strict=True)
        if proposal and answer.checkable
    ]
    rows += [
        ([*features(slip.evidence).values()], False, SLIPPED_SHARE / len(SLIPS))
        for _, proposal in whole.clean
        for degrees in SLIPS
        if proposal and proposal.quotes and (slip := slipped(proposal, degrees))
    ]
    values, right, weights = zip(*rows, strict=True)
    fitted = LogisticRegression(C=10, fit_intercept=False, max_iter=1000, tol=1e-7).fit(values, right, weights)
    print(json.dumps(dict(zip(WEIGHTS, fitted.coef_[0].round(2).tolist(), strict=True)), indent=4))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("snapshots", type=Path, nargs="+")
    parser.add_argument("--calibrate", action="store_true")
    parser.add_argument("--swap", action="store_true", help="also try with only east and west swapped")
    parser.add_argument("--seeds", type=int, default=1, help="how many different halves to vandalise; 0 for none")
    arguments, settings = parser.parse_args(), Settings()
    task = Borders(settings)
    trials = {
        str(folder): trial(folder, task, settings, arguments.seeds, swap=arguments.swap or arguments.calibrate)
        for folder in arguments.snapshots
    }
    whole = Trial(*([pair for pairs in part for pair in pairs] for part in zip(*trials.values(), strict=True)))
    calibrate(whole, arguments.seeds) if arguments.calibrate else report(trials, whole)


if __name__ == "__main__":
    main()
