"""`doctor`."""

import typer

from bot.cli.options.common import Config, settings_from
from bot.util.errors import Failure
from bot.util.terminal_text import printable

commands = typer.Typer()


@commands.command()
def doctor(config: Config = None) -> None:
    """Check the settings, database, models, wikis, ids, login, rights and stop page, and say how to mend what fails.

    It edits nothing. It downloads the models if need be.

    \b
    Example:
      borderbot doctor
    """
    from bot.doctor.checks import Doctor

    settings = settings_from(config)
    print(f"{'ok':8}{'settings':15}{settings.file or 'the defaults and the environment; no file'}")
    failed = []
    for diagnosis in Doctor(settings).examine():
        print(f"{diagnosis.result:8}{diagnosis.check:15}{printable(diagnosis.detail)}", flush=True)
        for note in diagnosis.notes:
            print(f"{'':23}{printable(note)}")
        if diagnosis.result == "FAILED":
            failed.append(diagnosis.check)
    if failed:
        raise Failure(f"these checks failed: {', '.join(failed)}")
