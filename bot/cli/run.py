"""`run`, `demo` and `explain`."""

import typer

commands = typer.Typer()
