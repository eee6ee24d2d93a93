"""`discard`, `backup` and `restore`."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options.common import Config, settings_from
from bot.cli.options.output_file import Force, atomic_file
from bot.util.errors import UsageError

commands = typer.Typer()


@commands.command()
def discard(
    run: Annotated[int, typer.Argument(metavar="RUN", min=1, max=2**31 - 1, help="Its number, as `status` shows it.")],
    config: Config = None,
) -> None:
    """Take a run's undecided proposals out of the queues. Decisions and edits stay, and no wiki is contacted.

    Running again on the same places brings the proposals back.

    \b
    Example:
      borderbot discard 3
    """
    from bot.store import runs
    from bot.store.database import open_database

    done = runs.discard(open_database(settings_from(config)), run)
    print(f"Run {run} is discarded. Proposals withdrawn: {done.withdrawn:,}.")
    if done.shared or done.decided:
        print(f"Kept: {done.decided:,} decided or written, {done.shared:,} that another run proposed too.")


@commands.command()
def backup(
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="The SQLite file to make. Default: a new one in the home.")
    ] = None,
    keep: Annotated[int, typer.Option(metavar="N", min=1, help="Without FILE: keep the latest N in the home.")] = 3,
    force: Force = False,
    config: Config = None,
) -> None:
    """Copy the whole database into one file. Jobs may go on meanwhile.

    \b
    Examples:
      borderbot backup backup.db
      borderbot backup --keep 7
    """
    from bot.store.backups import BACKUPS, back_up, backups_in
    from bot.store.database import now, open_database, without_secrets

    settings = settings_from(config)
    engine, outdated = open_database(settings), [] if file else backups_in(settings)[::-1][keep - 1 :]
    file = file or settings.folder(BACKUPS) / f"borderbot-{now():%Y%m%d-%H%M%S}.db"
    if engine.name == "sqlite" and file.resolve() == Path(engine.url.database or "").resolve():
        raise UsageError(f"{file} is the database itself")
    with atomic_file(file, force) as draft:
        rows = back_up(engine, draft)
    for old in set(outdated) - {file}:  # only now that the new one is whole
        old.unlink()
    print(f"Copied {without_secrets(engine.url)} to {file}. {_summary(rows)}")


@commands.command()
def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A backup, or the borderbot.db of another home.")],
    config: Config = None,
) -> None:
    """Fill the database in the settings, which must be empty, from a file. This also moves a home to ToolsDB.

    \b
    Example:
      borderbot restore backup.db
    """
    from bot.store import backups
    from bot.store.database import open_database, without_secrets

    engine = open_database(settings_from(config))
    rows = backups.restore(file, engine)
    print(f"Copied {file} to {without_secrets(engine.url)}. {_summary(rows)}")


def _summary(rows: dict[str, int]) -> str:
    return f"Runs: {rows['runs']:,}. Proposals: {rows['proposals']:,}. Edits: {rows['edits']:,}."
