"""The options that name boundary files, and the report of what matched."""

import functools
import logging
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from bot.cli.options.scopes import with_options
from bot.util.terminal_text import printable

if TYPE_CHECKING:
    from bot.settings import Settings
    from bot.sources.base import Source
    from bot.sources.boundary_matching import BoundaryFiles

logger = logging.getLogger(__name__)

MOST_NAMED = 10


def boundaries_from(
    boundary_files: Annotated[
        list[Path] | None,
        Option("--boundaries", metavar="FILE", help="Take shapes from this boundary file, or from a folder of them."),
    ] = None,
    key: Annotated[
        str | None,
        Option(metavar="FIELD[=PROPERTY]", help="Its field with each place's QID, or with its value of PROPERTY."),
    ] = None,
    data_set: Annotated[
        str | None, Option("--source", metavar="ITEM", help="The item of its data set, for references.")
    ] = None,
) -> "BoundaryFiles | None":
    from bot.sources.boundary_matching import BoundaryFiles

    return BoundaryFiles.parse(boundary_files or (), key, data_set)


bounded: Callable[[Callable[..., None]], Callable[..., None]] = functools.partial(
    with_options, "boundaries", boundaries_from
)
"""Gives a command the options above in the place of its parameter `boundaries`."""


def with_boundaries(source: "Source", files: "BoundaryFiles | None", settings: "Settings") -> "Source":
    from bot.sources.boundary_matching import WithBoundaries

    return WithBoundaries(source, files, settings.limits.boundaries) if files else source


def show_matches(source: "Source", settings: "Settings") -> None:
    """Say how many places of the boundary files were matched, and which were not. A long list goes into a file."""
    import msgspec

    from bot.pipeline.log import new_log
    from bot.sources.boundary_matching import WithBoundaries

    if not isinstance(source, WithBoundaries):
        return
    matched, used = len(source.matched), len(source.used)
    logger.info(f"Boundaries: {matched:,} of {source.in_files:,} places were matched to items, and {used:,} were used.")
    names = defaultdict(list)
    for why, name in source.unmatched:
        names[why].append(name)
    for why, some in names.items():
        more = ", …" if some[MOST_NAMED:] else ""
        logger.info("%s", printable(f"{len(some):>7,} {why}: {', '.join(some[:MOST_NAMED])}{more}").rstrip(": "))
    if any(some[MOST_NAMED:] for some in names.values()):
        path = new_log(settings, "unmatched")
        path.write_bytes(msgspec.json.Encoder().encode_lines(each._asdict() for each in source.unmatched))
        logger.info("All that were not matched are listed in %s", path)
