"""`evaluate`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import common
from bot.cli.options.output_file import check_output
from bot.evaluation import Method
from bot.util.errors import UsageError
from bot.util.terminal_text import printable

commands = typer.Typer()


@commands.command()
def evaluate(
    snapshots: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[SNAPSHOT]...", help="Folders with a gold.jsonl. Default: a small built-in set."),
    ] = None,
    method: Annotated[Method, typer.Option(help="This bot, or one of the paper's systems.")] = Method.BORDERBOT,
    model: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Default: the model in the settings. The paper's methods use the paper's models on English.",
        ),
    ] = None,
    sample: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Only N stated pairs, always the same.")
    ] = None,
    held_out: Annotated[bool, typer.Option("--held-out", help="Only the held-out third of the subjects.")] = False,
    chart: Annotated[Path | None, typer.Option(metavar="FILE", help="A PNG or SVG. Default: in the home.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each pair instead.")] = False,
    config: common.Config = None,
) -> None:
    """Measure a method against labels: accuracy, write precision, coverage, the errors, and two curves.

    \b
    Examples:
      borderbot evaluate
      borderbot evaluate labelled --json > pairs.jsonl
      borderbot evaluate labelled --method nli-patterns --model facebook/bart-large-mnli --sample 100
    """
    from tempfile import TemporaryDirectory

    from bot.evaluation import charts, gold_file, report, run_method
    from bot.evaluation.sample import NOTICE, write_sample

    settings = common.settings_from(config)
    if chart and chart.suffix.lower() not in (".png", ".svg"):
        raise UsageError(f"--chart {chart}: expected a name that ends in .png or .svg")
    check_output(chart, force=True)
    with TemporaryDirectory() as temporary:
        if not snapshots:
            print(NOTICE, file=sys.stderr if as_json else sys.stdout)
            snapshots = [write_sample(Path(temporary, "built-in"), settings.ids)]
        chosen = [
            each for folder in snapshots for each in gold_file.read_labels(folder) if each.held_out or not held_out
        ]
        answers = run_method.answers(gold_file.sample(chosen, sample) if sample else chosen, method, model, settings)
    for line in report.json_lines(answers) if as_json else map(printable, report.text_lines(answers)):
        print(line)
    if chart or not as_json:
        chart = chart or settings.folder("charts") / f"{method}.png"
        charts.draw(answers, f"{method} on {sum(answer.label.stated for answer in answers)} stated pairs", chart)
        print(f"The curves are in {chart}", file=sys.stderr if as_json else sys.stdout)
