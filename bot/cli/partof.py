"""`part-of`."""

import typer

commands = typer.Typer()
