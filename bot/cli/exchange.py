"""`export`, `import` and `report`."""

import typer

commands = typer.Typer()
