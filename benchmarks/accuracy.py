"""What patterns, the model and each kind of evidence add, on labelled snapshots as they are and vandalised.

    python -m benchmarks.accuracy SNAPSHOT...
    python -m benchmarks.accuracy SNAPSHOT... --calibrate

Vandalising reverses every compass word in half the leads. With --calibrate it fits the weights of
bot/borders/confidence.py instead, on the subjects that are not held out.
"""

import argparse
import json
import random
import re
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from bot.borders import doubts
from bot.borders.confidence import WEIGHTS, features
from bot.borders.task import Borders
from bot.domain.evidence import Bearing, Stance
from bot.domain.proposals import Proposal
from bot.evaluation.labels import Label, read_labels
from bot.evaluation.methods import answer_of, proposals_for
from bot.evaluation.metrics import Answer, calibration, figures
from bot.settings import Settings
from bot.sources.snapshot import Snapshot

Pairs = list[tuple[Label, Proposal | None]]

OPPOSITES = {"north": "south", "south": "north", "east": "west", "west": "east"}
VANDALISED_SHARE = 0.01
"""Of all leads, as assumed when calibrating."""


def vandalise(folder: Path, copy: Path, seed: int) -> set[str]:
    """Copy a snapshot with half its leads reversed, and return their subjects. Words in names stay as they are."""
    shutil.copytree(folder, copy, copy_function=shutil.copyfile, dirs_exist_ok=True)
    copy.chmod(0o700)
    pages = [json.loads(line) for line in (folder / "pages.jsonl").read_text("utf-8").splitlines()]
    chosen = random.Random(seed).sample(pages, len(pages) // 2)
    for page in chosen:
        key = "wikitext" if "wikitext" in page else "text"
        page[key] = re.sub(r"north|south|(?:\b|(?<=th))(?:east|west)", lambda word: OPPOSITES[word[0]], page[key])
    (copy / "pages.jsonl").write_text("".join(json.dumps(page) + "\n" for page in pages))
    return {page["wikibase_item"] for page in chosen}


def passes(proposal: Proposal, *, model: bool = True, on_map: bool = False, neighbour: bool = False) -> bool:
    """A gate that knows only some of the evidence."""
    asked = [p.stance for p in proposal.evidence if (on_map if isinstance(p, Bearing) else neighbour)]
    found = features(proposal.evidence, [d for d in proposal.doubts if d != doubts.SENTENCE_SUSPECT])
    read = not found["unsure wording"] and doubts.NEIGHBOUR_ONLY not in proposal.doubts
    confirmed = not (on_map or neighbour) or (Stance.AGREES in asked and Stance.CONTRADICTS not in asked)
    return read and confirmed and not (model and doubts.NOT_ENTAILED in proposal.doubts)


GATES: dict[str, Callable[[Proposal], bool] | None] = {
    "Patterns alone": lambda proposal: passes(proposal, model=False),
    "Patterns and NLI": passes,
    "… and the neighbour's side": lambda proposal: passes(proposal, neighbour=True),
    "… and the map instead": lambda proposal: passes(proposal, on_map=True),
    "All of it: the gate": None,
}


def answers(pairs: Pairs, gate: Callable[[Proposal], bool] | None = None) -> list[Answer]:
    found = [answer_of(label, proposal, Settings().gate) for label, proposal in pairs]
    if gate is None:
        return found
    return [a._replace(written=bool(p and p.directions and gate(p))) for a, (_, p) in zip(found, pairs, strict=True)]


def report(clean: Pairs, reversed_: Pairs) -> None:
    stated = sum(label.stated for label, _ in reversed_)
    print(f"| Gate | Writes | Wrong | Coverage | Wrong writes from reversed leads ({stated} stated pairs) |")
    print("| --- | --- | --- | --- | --- |")
    for name, gate in GATES.items():
        ours, wrong = figures(answers(clean, gate)), figures(answers(reversed_, gate)).wrong_writes
        print(f"| {name} | {ours.writes} | {ours.wrong_writes} | {ours.write_coverage:.3f} | {wrong} |")
    print("\nHeld-out subjects, by band of confidence (mean confidence, right, of):")
    print(*calibration(answers([pair for pair in clean if pair[0].held_out])), sep="\n")


def calibrate(clean: Pairs, reversed_: Pairs, seeds: int) -> None:
    from sklearn.linear_model import LogisticRegression

    rows = [
        ([*features(proposal.evidence, proposal.doubts).values()], answer.right, weight)
        for pairs, weight in ((clean, 1.0), (reversed_, 2 * VANDALISED_SHARE / seeds))
        for (label, proposal), answer in zip(pairs, answers(pairs), strict=True)
        if proposal and answer.checkable and not label.held_out
    ]
    values, right, weights = zip(*rows, strict=True)
    fitted = LogisticRegression(C=3, fit_intercept=False).fit(values, right, weights)
    print(json.dumps(dict(zip(WEIGHTS, fitted.coef_[0].round(2).tolist(), strict=True)), indent=4))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("snapshots", type=Path, nargs="+")
    parser.add_argument("--calibrate", action="store_true")
    parser.add_argument("--seeds", type=int, default=1, help="how many different halves to vandalise")
    arguments, settings = parser.parse_args(), Settings()
    task, clean, reversed_ = Borders(settings), Pairs(), Pairs()
    for folder in arguments.snapshots:
        labels = read_labels(folder)
        clean += proposals_for(labels, Snapshot(folder, settings), task)
        for seed in range(arguments.seeds):
            with tempfile.TemporaryDirectory() as copy:
                subjects = vandalise(folder, Path(copy), seed)
                hit = [label for label in labels if label.subject in subjects]
                reversed_ += proposals_for(hit, Snapshot(Path(copy), settings), task)
    calibrate(clean, reversed_, arguments.seeds) if arguments.calibrate else report(clean, reversed_)


if __name__ == "__main__":
    main()
