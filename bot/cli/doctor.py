"""`doctor`."""

import typer

from bot.cli.common import Config, printable, settings_from
from bot.domain.errors import Failure

commands = typer.Typer()


@commands.command()
def doctor(config: Config = None) -> None:
    """Check the settings, database, model, wikis, login, rights and stop page, and say how to mend what fails.

    It edits nothing. It downloads the model if need be.

    \b
    Example:
      borderbot doctor
    """
    from bot.doctor import Doctor

    settings = settings_from(config)
    print(f"{'ok':8}{'settings':15}valid")
    failed = []
    for finding in Doctor(settings).examine():
        print(f"{finding.result:8}{finding.check:15}{printable(finding.detail)}", flush=True)
        if finding.remedy:
            print(f"{'':23}{finding.remedy}")
        if finding.result == "FAILED":
            failed.append(finding.check)
    if failed:
        raise Failure(f"to be mended: {', '.join(failed)}")
