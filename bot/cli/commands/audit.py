"""`audit`."""

from collections import deque
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.options import common
from bot.cli.options.boundaries import bounded, show_matches, with_boundaries
from bot.cli.options.scopes import scoped
from bot.util.errors import UsageError

if TYPE_CHECKING:
    from bot.scope.options import Scope
    from bot.sources.boundary_matching import BoundaryFiles

commands = typer.Typer()


@commands.command()
@scoped
@bounded
def audit(
    scope: "Scope",
    boundaries: "BoundaryFiles | None",
    limit: common.Limit = None,
    snapshot: common.SnapshotFolder = None,
    propose: Annotated[
        bool, typer.Option("--propose", help="Queue a correction of each contradicted direction for review.")
    ] = False,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Also write the contradictions as a wikitable."),
    ] = None,
    log: common.Log = None,
    force: Annotated[bool, typer.Option("--force", help="Let -o and --log replace any file.")] = False,
    config: common.Config = None,
) -> None:
    """Check the directions that are on the wiki already against the map, the neighbour's statement and the articles.

    It lists the contradictions and never edits. A correction from --propose is written by `apply`, once a person has
    approved it.

    \b
    Examples:
      borderbot audit Indianapolis
      borderbot audit Indianapolis --propose
      borderbot audit --within Indiana -o audit.wiki
    """
    from bot.borders.corrections import Corrections
    from bot.cli.options.output_file import check_output, write_output
    from bot.cli.printing.audits import AuditReport
    from bot.exchange.audit_table import wikitable
    from bot.pipeline.audit import audit_source, storing_corrections
    from bot.pipeline.log import check_replaceable, new_log, open_log
    from bot.sources.live_or_snapshot import open_source

    settings, stop = common.settings_from(config), common.stop_on_signals()
    if output and output.suffix.lower() not in (".wiki", ".txt", ""):
        raise UsageError(f"{output}: the audit is written as wikitext; give a name that ends in .wiki, or use --log")
    check_output(output, force)
    if log and not force:
        check_replaceable(log)
    source = with_boundaries(open_source(scope, Corrections.wanted, snapshot, settings, stop), boundaries, settings)
    log, batches = log or new_log(settings, "audit"), audit_source(source, settings, limit, stop)
    if propose:
        in_words = f"the snapshot {snapshot.resolve().name}" if snapshot else str(scope)
        batches = storing_corrections(
            batches, source.wiki, f"audit of {in_words}", log, settings, snapshot=bool(snapshot)
        )
    with open_log(log, snapshot) as file:
        report = AuditReport(file, proposing=propose)
        contradicted = report.follow(batches)
        if output:
            write_output(wikitable(contradicted, source.wiki or settings.wikis.wikibase, settings), output, force)
        else:
            deque(contradicted, maxlen=0)
    report.finish(log)
    show_matches(source, settings)
