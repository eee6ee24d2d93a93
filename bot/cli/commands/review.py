"""`review` and `bar`."""

import difflib
from typing import TYPE_CHECKING, Annotated
from urllib.parse import urlencode

import typer

from bot.cli.options.common import Config, settings_from
from bot.cli.options.filters import known_regions
from bot.util.errors import Failure, UsageError
from bot.util.terminal_text import printable

if TYPE_CHECKING:
    from bot.settings import Settings

commands = typer.Typer()

Reviewer = Annotated[
    str | None,
    typer.Option("--as", metavar="NAME", help="Your wiki account, which edit summaries name. Default: review.name."),
]


def account(name: str) -> str:
    from bot.settings.review import account_name

    try:
        return account_name(name)
    except ValueError as error:
        raise UsageError(f"“{printable(name)}”: {error}") from None


def reviewing_as(settings: "Settings", name: str | None) -> "Settings":
    review = settings.review.model_copy(update={} if name is None else {"name": account(name)})
    return settings.model_copy(update={"review": review})


@commands.command()
def review(
    within: Annotated[
        str | None, typer.Option("--within", "--region", metavar="PLACE", help="Only places within this one.")
    ] = None,
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any free port.")] = 8000,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Where to listen. A public address needs the OAuth settings.")
    ] = "127.0.0.1",
    terminal: Annotated[bool, typer.Option("--terminal", help="Decide here instead of in a browser.")] = False,
    name: Reviewer = None,
    config: Config = None,
) -> None:
    """Approve, correct or reject the proposals that are waiting.

    A decision only marks the proposal; `apply --write` writes it.

    \b
    Examples:
      borderbot review
      borderbot review --within Bavaria
      borderbot review --terminal --as Example
    """
    from bot.store.database import open_database

    settings = reviewing_as(settings_from(config), name)
    regions = () if within is None else known_regions(open_database(settings), [within])
    if terminal:
        from bot.review.terminal import TerminalReview
        from bot.store.queue import Filter

        TerminalReview(open_database(settings), settings).run(Filter(regions=regions))
    else:
        from bot.review.web.server import serve

        def announce(url: str) -> None:
            query = f"?{urlencode({'region': regions[0]})}" if regions else ""
            print(f"The review page is at {url}{query} (Ctrl-C ends it)", flush=True)

        serve(settings, host, port, announce)


@commands.command()
def bar(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The reviewer's account.")],
    rejections: Annotated[bool, typer.Option("--rejections", help="Reopen what they rejected, too.")] = False,
    lift: Annotated[bool, typer.Option("--lift", help="Let them decide again.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Bar someone who has decided nothing yet.")] = False,
    config: Config = None,
) -> None:
    """Bar a reviewer, and withdraw their unwritten approvals.

    \b
    Examples:
      borderbot bar Example
      borderbot bar Example --lift
    """
    from bot.store import reviewers
    from bot.store.database import open_database

    settings, name = settings_from(config), account(name)
    engine = open_database(settings)
    if lift:
        if not reviewers.unbar(engine, name):
            raise Failure(f"{name} is not barred")
        print(f"{name} may decide again.")
        return
    if not (force or name in (known := reviewers.known_reviewers(engine))):
        alike = difflib.get_close_matches(name.casefold(), by_case := {each.casefold(): each for each in known}, 1)
        advice = f"Did you mean {by_case[alike[0]]}? " if alike else ""
        raise UsageError(f"no reviewer {name} has decided anything here. {advice}To bar them in advance, add --force")
    withdrawn = reviewers.bar(engine, name, settings.review.name, rejections=rejections)
    for record in withdrawn:
        print(printable(f"withdrawn: {record.claim}"))
    for record in reviewers.being_written(engine, name):
        print(printable(f"being written, and withdrawn unless that edit was saved already: {record.claim}"))
    print(f"{name} is barred. Decisions withdrawn: {len(withdrawn)}.")
