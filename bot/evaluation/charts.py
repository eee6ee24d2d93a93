"""Precision against coverage, and the calibration curve."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure

from bot.domain.error_rates import wilson_interval
from bot.evaluation.metrics import Answer, calibration, figures, precision_and_coverage


def draw(answers: Sequence[Answer], title: str, path: Path) -> None:
    figure = Figure(figsize=(10, 4), layout="constrained")
    figure.suptitle(title, parse_math=False)
    left, right = figure.subplots(1, 2)

    curve, gate = precision_and_coverage(answers), figures(answers)
    left.plot([coverage for coverage, _ in curve], [precision for _, precision in curve], ".-", label="by confidence")
    left.plot(gate.write_coverage, gate.write_precision, "o", color="C3", label="what is written")
    left.set(xlabel="coverage", ylabel="precision", xlim=(0, 1.02), title="Precision against coverage")
    left.legend(loc="lower left")

    right.plot([0, 1], [0, 1], ":", color="grey")
    for confidence, correct, count in calibration(answers):
        [dot] = right.plot(confidence, correct / count, "o", label=f"{confidence:.3f}: {correct} of {count}")
        right.vlines(confidence, *wilson_interval(correct, count), color=dot.get_color(), alpha=0.5)
    right.set(xlabel="confidence", ylabel="share right", title="Calibration, with 95% intervals")
    if right.collections:
        right.legend(loc="lower center")
    figure.savefig(path, dpi=100)
