"""The command line. A command imports what it needs only when it runs, so that `--help` is instant."""

import atexit
import gc
import logging
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from bot import __version__
from bot.cli.commands import (
    apply_undo_status,
    audit,
    backup_restore_discard,
    coverage,
    doctor,
    evaluate,
    explain,
    export_import_report,
    part_of,
    review,
    run,
    snapshot,
    watch,
)
from bot.util.errors import Failure, UsageError
from bot.util.stopping import Stopped

GROUPS = {
    "For editors: read Wikipedia, with no account and no edit": {
        "demo": "Try it on built-in data.",
        "run": "Read the articles on some places, and propose directions.",
        "explain": "Show the reasons for one place's proposals.",
        "coverage": "Count how many of each place's borders are done.",
        "audit": "Check the directions that are on the wiki already.",
        "export": "Save proposals as QuickStatements, a spreadsheet or a page.",
        "snapshot": "Save articles and items, to read them offline.",
        "discard": "Drop the undecided proposals of a run.",
    },
    "For reviewers: decide on the proposals that are waiting": {
        "review": "Approve, correct or reject them, in the browser.",
        "import": "Record the decisions that were made in a spreadsheet.",
    },
    "For operators: edit with the bot's account": {
        "doctor": "Check the set-up, and say how to mend it.",
        "apply": "Write the proposals that are ready or approved.",
        "status": "Show the runs, the edits and what is waiting.",
        "watch": "Check what was written for reverts and changed sources.",
        "acknowledge": "Let the bot go on after a message on its talk page.",
        "spot-check": "Draw unreviewed edits at random, to find their error rate.",
        "undo": "Remove what the bot wrote.",
        "reopen": "Let the bot write again what you undid.",
        "report": "Write the request for the bot's approval.",
        "bar": "Stop a reviewer from deciding.",
        "backup": "Copy the database into one file.",
        "restore": "Fill an empty database from a backup.",
    },
    "For developers": {
        "evaluate": "Measure the readings against labels.",
        "part-of": "Try and train the reader of German municipalities.",
    },
}
"""What `--help` lists."""


class GroupedCommands(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for heading, summaries in GROUPS.items():
            with formatter.section(heading):
                formatter.write_dl([(f"{name:8}", summary) for name, summary in summaries.items()])


app = typer.Typer(cls=GroupedCommands, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)
for module in (
    run,
    explain,
    review,
    coverage,
    apply_undo_status,
    audit,
    evaluate,
    export_import_report,
    snapshot,
    part_of,
    backup_restore_discard,
    doctor,
    watch,
):
    app.add_typer(module.commands)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"borderbot {__version__}")
        raise typer.Exit


@app.callback()
def borderbot(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Read from Wikipedia in which direction a place's neighbours lie, check it, and write it to Wikidata.

    Nothing is edited without --write. `borderbot COMMAND --help` tells more.

    \b
    Examples:
      borderbot demo
      borderbot run France Q183
      borderbot review
    """


def main() -> None:
    gc.set_threshold(10_000)  # most of what a command makes is freed at once or stays to the end
    atexit.register(gc.freeze)  # and need not be looked through on the way out
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    _log_to_standard_error()
    try:
        _check_arguments()
        app(prog_name="borderbot")
    except Exception as error:
        failure = _as_failure(error)
        print(f"borderbot: {failure}", file=sys.stderr)
        sys.exit(failure.exit_status)


def _check_arguments() -> None:
    """Refuse arguments that are not valid text.

    Python accepts them, and would fail later, when they are stored or sent.
    """
    for argument in sys.argv[1:]:
        if (shown := argument.encode(errors="replace").decode()) != argument:
            raise UsageError(f"the argument {shown!r} is not UTF-8 text; check the encoding of your terminal or script")


def _log_to_standard_error() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(message)s" if sys.stderr.isatty() else "%(asctime)s %(message)s"))
    logger = logging.getLogger("bot")
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    logger.propagate = False


def _as_failure(error: Exception) -> Failure:
    """Trouble with files and the database is the user's to mend; anything else is a bug and keeps its traceback."""
    if isinstance(error, Failure):
        return error
    if isinstance(error, Stopped):
        return Failure("stopped before the work was done")
    if isinstance(error, OSError):
        return Failure(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    from bot.store.database import OperationalError

    if isinstance(error, OperationalError):
        return Failure(f"the database failed: {error.orig}")
    raise error
