"""The options that most commands take: the settings, limits, the log and --write."""

import signal
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.util.stopping import Stop

if TYPE_CHECKING:
    from bot.settings import Settings

Config = Annotated[
    Path | None,
    typer.Option("--config", metavar="FILE", help="Settings. Default: config.yaml in the home, or else here."),
]
Limit = Annotated[int | None, typer.Option("--limit", metavar="N", min=1, help="At most this many places.")]
SnapshotFolder = Annotated[
    Path | None, typer.Option("--snapshot", metavar="DIR", help="Read a snapshot folder instead of the wikis.")
]
Log = Annotated[Path | None, typer.Option("--log", metavar="FILE", help="The log. Default: a new file in the home.")]
Force = Annotated[bool, typer.Option("--force", help="Let --log replace a file that is not an earlier log.")]
MaxTime = Annotated[
    float | None, typer.Option("--max-time", metavar="SECONDS", min=0, help="Stop cleanly after this long.")
]
MaxEdits = Annotated[int | None, typer.Option("--max-edits", metavar="N", min=1, help="At most this many edits.")]
Write = Annotated[bool, typer.Option("--write", help="Edit the wiki. Without it nothing is edited.")]


def settings_from(config: Path | None) -> "Settings":
    from bot.settings.loading import load_settings

    return load_settings(config)


def stop_on_signals(max_seconds: float | None = None) -> Stop:
    """SIGTERM and Ctrl-C ask for a clean stop; a second signal ends the process at once."""
    stop = Stop(max_seconds)

    def ask(number: int, _frame: object) -> None:
        stop.request()
        signal.signal(number, signal.SIG_DFL)

    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, ask)
    return stop
