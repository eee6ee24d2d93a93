"""`part-of read`, `annotate`, `train` and `gazetteer`."""

import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options.common import Config, settings_from
from bot.cli.options.output_file import Force, Output, write_output
from bot.util.errors import UsageError
from bot.util.terminal_text import printable

commands = typer.Typer()
part_of = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
commands.add_typer(part_of, name="part-of")


@part_of.callback()
def about() -> None:
    """Read which municipality or county a German place belongs to.

    Proposals come from `borderbot run --task part-of`.

    \b
    Example:
      borderbot part-of read sentences.jsonl
    """


@part_of.command()
def read(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE",
            help="One sentence, or a file with a sentence or JSON object a line; - for stdin.",
        ),
    ],
    model: Annotated[Path | None, typer.Option(metavar="FILE", help="Use a model from `train`.")] = None,
) -> None:
    """Print the relations that each sentence states, a line for a line.

    \b
    Example:
      borderbot part-of read "Deuz ist ein Ortsteil Netphens."
    """
    from itertools import tee

    from bot.partof.german import reader
    from bot.partof.learning.model import Classifier
    from bot.partof.sentence_files import StatedRelation, json_line, questions

    asked, echoed = tee(question.opening for question in questions(file))
    relations = Classifier.load(model).read(asked) if model else map(reader.read, asked)
    for relation, opening in zip(relations, echoed, strict=True):
        labels = [StatedRelation(relation.level, relation.mention)] if relation else []
        sys.stdout.buffer.write(json_line({"subject": opening.subject, "relations": labels}).encode())


@part_of.command()
def annotate(
    source: Annotated[
        Path | None,
        typer.Argument(metavar="[SOURCE]", help="An XML dump (also .bz2, .gz, .xz), a snapshot, or pages as .jsonl."),
    ] = None,
    live: Annotated[bool, typer.Option("--live", help="Read the German Wikipedia instead.")] = False,
    official: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Check the labels against this list (ags, name, kreis).")
    ] = None,
    limit: Annotated[int | None, typer.Option(metavar="N", min=1, help="Stop after this many sentences.")] = None,
    output: Output = None,
    force: Force = False,
    config: Config = None,
) -> None:
    """Build a labelled corpus: each article's infobox labels its first sentence.

    \b
    Example:
      borderbot part-of annotate dewiki-latest-pages-articles.xml.bz2 --official gemeinden.tsv -o corpus.jsonl
    """
    from itertools import islice

    from bot.partof.learning import annotation, articles
    from bot.partof.learning.official_list import Audit
    from bot.partof.sentence_files import json_line
    from bot.util.stopping import Stop

    if live == bool(source):
        raise UsageError("name one source: a dump, a snapshot or --live")
    settings, audit = settings_from(config), Audit(official) if official else None
    counts: Counter[annotation.Labelling] = Counter()

    def lines() -> Iterator[str]:
        pages = articles.from_path(source, settings) if source else articles.from_wiki(settings, Stop())
        for number, (example, infobox) in enumerate(
            islice(annotation.annotate(pages, counts, settings.limits.page), limit), 1
        ):
            if audit:
                audit.check(example, infobox)
            if number % 5000 == 0:
                print(f"{number:,} sentences from {counts.total():,} articles", file=sys.stderr)
            yield json_line(example)

    write_output(lines(), output, force)
    summary = [f"{counts[outcome]:>9,}  {outcome}" for outcome in annotation.Labelling]
    for line in (*summary, *(audit.report() if audit else ())):
        print(printable(line), file=sys.stdout if output else sys.stderr)


@part_of.command()
def train(
    corpus: Annotated[Path, typer.Argument(metavar="CORPUS", help="Labelled sentences, as `annotate` writes them.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Default: part-of/model.json in the home.")
    ] = None,
    cross_validate: Annotated[
        bool, typer.Option("--cross-validate", help="Rotate the split, so that every sentence is tested once.")
    ] = False,
    force: Force = False,
    config: Config = None,
) -> None:
    """Train the classifier, print precision and recall for each group of features, and save the model.

    Needs the extra `train` and spaCy's German model.

    \b
    Example:
      borderbot part-of train corpus.jsonl -o model.json
    """
    from bot.partof.learning import training
    from bot.partof.sentence_files import Example, json_line, json_lines

    path = output or settings_from(config).folder("part-of") / "model.json"

    def lines() -> Iterator[str]:
        rotations = training.splits(list(json_lines(corpus, Example)))
        sizes = (f"{len(part):,} for {name}" for name, part in rotations[0]._asdict().items())
        print(f"Sentences: {', '.join(sizes)}" + "; in five rotations" * cross_validate, file=sys.stderr)
        model, scores = training.train(rotations if cross_validate else rotations[:1])
        print(*training.table(scores), sep="\n")
        yield json_line(model)

    write_output(lines(), path, force or not output)
    print(f"Saved the model with all features as {path}", file=sys.stderr)


@part_of.command()
def gazetteer(output: Output = None, force: Force = False, config: Config = None) -> None:
    """Write the hierarchy that the part-of runs have found, tab-separated and with GeoNames ids.

    \b
    Example:
      borderbot part-of gazetteer -o places.tsv
    """
    from bot.partof.gazetteer import rows
    from bot.store.database import open_database
    from bot.store.findings import last_findings

    with open_database(settings_from(config)).connect() as connection:
        lines = list(rows(last_findings(connection)))
    if len(lines) == 1:
        raise UsageError("there are no places yet; start with `borderbot run --task part-of`")
    write_output(lines, output, force)
