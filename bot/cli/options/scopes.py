"""The options that choose places, declared once for every command that takes them."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from bot.util.errors import UsageError

if TYPE_CHECKING:
    from bot.scope.options import Scope

ItemsFiles = Annotated[
    list[Path] | None, Option("--items", metavar="FILE", help="A list or table of places; - is standard input.")
]
Column = Annotated[str | None, Option(metavar="NAME", help="The column of a table or query that holds the places.")]


def scope_from(
    items: Annotated[
        list[str] | None, Argument(metavar="[ITEM]...", help="Places, by QID, article title, label or URL.")
    ] = None,
    items_files: ItemsFiles = None,
    queries: Annotated[
        list[Path] | None, Option("--sparql", metavar="FILE", help="The places that your own SELECT query finds.")
    ] = None,
    column: Column = None,
    categories: Annotated[
        list[str] | None, Option("--category", metavar="NAME", help="The articles in this Wikipedia category.")
    ] = None,
    depth: Annotated[int, Option(metavar="N", min=0, max=10, help="Levels of subcategories to include.")] = 0,
    within: Annotated[
        list[str] | None, Option("--within", "--region", metavar="ITEM", help="Places within this one.")
    ] = None,
    of_class: Annotated[list[str] | None, Option("--class", metavar="ITEM", help="Places of this class.")] = None,
    everything: Annotated[bool, Option("--all", help="Every place on the wiki.")] = False,
    dumps: Annotated[
        list[Path] | None, Option("--dump", metavar="FILE", help="Find the places in a Wikidata JSON dump.")
    ] = None,
) -> "Scope":
    from bot.scope.options import Scope

    if dumps and dumps[1:]:
        raise UsageError("--dump can be given only once")
    return Scope(
        items=tuple(items or ()),
        items_files=tuple(items_files or ()),
        column=column,
        queries=tuple(queries or ()),
        categories=tuple(categories or ()),
        depth=depth,
        within=tuple(within or ()),
        of_class=tuple(of_class or ()),
        everything=everything,
        dump=dumps[0] if dumps else None,
    )


def scoped(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command all the options above in the place of its parameter `scope`, which receives them as a `Scope`."""
    return with_options("scope", scope_from, command)


def with_options(parameter: str, make: Callable[..., object], command: Callable[..., None]) -> Callable[..., None]:
    """The command with the options of `make` in the place of one parameter, which receives what `make` returns."""
    options = inspect.signature(make).parameters

    @functools.wraps(command)
    def extended(**given: Any) -> None:
        made = make(**{name: given.pop(name) for name in options})
        command(**given, **{parameter: made})

    parameters = [
        each.replace(kind=each.KEYWORD_ONLY)
        for own in inspect.signature(command).parameters.values()
        for each in (options.values() if own.name == parameter else [own])
    ]
    extended.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    extended.__annotations__ = {each.name: each.annotation for each in parameters}
    return extended
