"""`export`, `import` and `report`."""

import os
import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.commands.review import Reviewer, account, reviewing_as
from bot.cli.options import filters
from bot.cli.options.common import Config, settings_from
from bot.cli.options.output_file import Force, Output, format_for, write_output
from bot.domain.tasks import DEFAULT_TASK, TaskName
from bot.util.errors import UsageError
from bot.util.terminal_text import printable

if TYPE_CHECKING:
    from bot.review.card_data import Card

commands = typer.Typer()


class ExportFormat(StrEnum):
    QUICKSTATEMENTS = "quickstatements"
    CSV = "csv"
    JSONL = "jsonl"
    WIKITABLE = "wikitable"
    HTML = "html"


SUFFIXES = dict(zip((".qs", ".csv", ".jsonl", ".wiki", ".html"), ExportFormat, strict=True))


@commands.command()
@filters.filtered
def export(
    choice: filters.Choice,
    form: Annotated[
        ExportFormat | None,
        typer.Option("--format", case_sensitive=False, help=f"Default: by the suffix ({' '.join(SUFFIXES)}), or csv."),
    ] = None,
    output: Output = None,
    trust_snapshot: Annotated[
        bool, typer.Option("--trust-snapshot", help="QuickStatements: include what was read from a snapshot.")
    ] = False,
    offline: Annotated[
        bool, typer.Option("--offline", help="QuickStatements: do not look on the wiki for what editors have removed.")
    ] = False,
    force: Force = False,
    config: Config = None,
) -> None:
    """Write proposals as QuickStatements, CSV, JSON Lines, a wikitable or an HTML page.

    QuickStatements get only what `apply` would write, and whatever they could get wrong is left out and named.
    For that, each item and its history are read from the wiki.

    \b
    Examples:
      borderbot export --decision review -o decisions.csv
      borderbot export --decision unstated --within Bavaria -o sheet.csv
      borderbot export --format quickstatements
      borderbot export --region Bavaria --run 1 -o run.html
    """
    from bot.exchange.export import export
    from bot.store.database import open_database
    from bot.store.queue import Queue
    from bot.store.write_policy import WRITABLE, Policy, Status

    form = format_for(output, form, SUFFIXES, ExportFormat.CSV)
    current = tuple(status for status in Status if status not in (Status.WITHDRAWN, Status.SILENT))
    usual = WRITABLE if form is ExportFormat.QUICKSTATEMENTS else current
    settings, left_out = settings_from(config), 0
    engine = open_database(settings)
    wanted = choice.filter(engine, usual, [*Status])

    def leave_out(card: "Card", why: str) -> None:
        nonlocal left_out
        left_out += 1
        print(printable(f"left out {card.subject.id} {card.target.id} ({card.claim}): {why}"), file=sys.stderr)

    with engine.connect() as connection:
        queue = Queue(connection, Policy.of(settings))
        if form is ExportFormat.QUICKSTATEMENTS:
            from bot.exchange import quickstatements
            from bot.util.stopping import Stop

            total, wiki = queue.count(wanted), None if offline else quickstatements.WikiCheck(engine, settings, Stop())
            lines = quickstatements.commands(
                queue, wanted, settings, leave_out, trust_snapshot=trust_snapshot, wiki=wiki
            )
            write_output(lines, output, force)
        else:
            total, pieces = export(queue, wanted, settings, form)
            write_output(pieces, output, force)
    print(f"Exported: {total - left_out:,}." + (f" Left out: {left_out:,}." if left_out else ""), file=sys.stderr)


@commands.command("import")
def import_(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A CSV from `export`, with its decisions filled in.")],
    name: Reviewer = None,
    check: Annotated[bool, typer.Option("--check", help="Only check the file.")] = False,
    skip_changed: Annotated[
        bool, typer.Option("--skip-changed", help="Leave out, and name, the rows whose proposal has changed since.")
    ] = False,
    config: Config = None,
) -> None:
    """Record the decisions in a CSV. If any row is bad, it is named and nothing is recorded.

    Write approve or reject in the column `decision`. To correct a proposal, change its `directions` and approve it.
    In a sheet from `spot-check`, write right or wrong in the column `verdict`.

    \b
    Example:
      borderbot import decisions.csv --as Example
    """
    from bot.exchange import spot_check_sheet
    from bot.exchange.decision_sheet_import import import_decisions
    from bot.store.database import open_database

    def leave_out(row: str) -> None:
        print(printable(f"left out {row}"), file=sys.stderr)

    settings = reviewing_as(settings_from(config), name)
    try:
        if verdicts := spot_check_sheet.read(file):
            results = spot_check_sheet.import_verdicts(open_database(settings), file, verdicts, settings, check=check)
        else:
            results = import_decisions(
                open_database(settings), file, settings, check=check, leave_out=leave_out if skip_changed else None
            )
    except UsageError as error:
        raise UsageError("\n".join(map(printable, str(error).split("\n")))) from None
    counts = ", ".join(f"{number:,} {result}" for result, number in sorted(results.items())) or "no rows"
    print(f"{'Checked, and nothing recorded' if check else 'Imported'}: {counts}.")


@commands.command()
def report(
    task: Annotated[
        TaskName, typer.Option(case_sensitive=False, help="Each task needs its own approval.")
    ] = DEFAULT_TASK,
    operator: Annotated[
        str | None, typer.Option(metavar="NAME", help="Your own account. Default: review.name.")
    ] = None,
    bot: Annotated[
        str | None, typer.Option("--account", metavar="NAME", help="The bot's account. Default: the one that edited.")
    ] = None,
    code: Annotated[str | None, typer.Option(metavar="URL", help="Where the code that you run is published.")] = None,
    sample: Annotated[int, typer.Option(metavar="N", min=1, help="The size of the random sample.")] = 20,
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed draws the same sample.")] = 1,
    output: Output = None,
    force: Force = False,
    config: Config = None,
) -> None:
    """Write the wikitext of a request for bot approval, ready to post: who, what, test edits and figures.

    \b
    Example:
      borderbot report --operator Example --code https://example.org/borderbot -o request.wiki
    """
    from bot.exchange.approval_report import Applicant, ApprovalReport
    from bot.settings.review import OPERATOR
    from bot.store.database import open_database

    if code and not code.startswith(("https://", "http://")):
        raise UsageError("--code: expected an address that starts with https://")
    settings = reviewing_as(settings_from(config), operator)
    with open_database(settings).connect() as connection:
        request = ApprovalReport(connection, settings, task)
        bot = bot or request.last_account() or os.environ.get("BORDERBOT_USERNAME", "").partition("@")[0]
        named = settings.review.name
        applicant = Applicant(bot and account(bot), None if named == OPERATOR else named, code)
        write_output(request.lines(applicant, sample, seed), output, force)
    if missing := [f"--{name}" for name, value in applicant._asdict().items() if not value]:
        print(f"Before you post it, give {', '.join(missing)}, or fill in the gaps by hand.", file=sys.stderr)
    if not request.statuses.total():
        print(f"There is no {task} proposal from {settings.wikis.wikibase}; others are not counted.", file=sys.stderr)
