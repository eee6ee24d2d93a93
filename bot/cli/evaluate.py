"""`evaluate` and `audit`."""

import typer

commands = typer.Typer()
