"""`snapshot`."""

import typer

commands = typer.Typer()
