"""`apply`, `undo` and `status`."""

from typing import TYPE_CHECKING

import typer

from bot.domain.stopping import Stop

if TYPE_CHECKING:
    from bot.settings import Settings

commands = typer.Typer()


def write_pending(settings: "Settings", stop: Stop, *, max_edits: int | None = None, run_id: int | None = None) -> None:
    """Write what is approved or passes the gate, and print the outcomes; with `run_id`, only what that run saw."""
    raise NotImplementedError
