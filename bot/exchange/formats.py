"""JSON Lines, and one HTML page that needs nothing else."""

from collections.abc import Iterable, Iterator
from importlib.resources import files

import jinja2
import msgspec

from bot.review.rendering import add_template_helpers
from bot.store.database import now


def json_lines(values: Iterable[object]) -> Iterator[str]:
    for value in values:
        line = msgspec.json.encode(value).decode()
        # JSON allows these unescaped, but many readers take them for the end of a line
        yield line.replace("\x85", r"\u0085").replace("\u2028", r"\u2028").replace("\u2029", r"\u2029") + "\n"


def html_frame(total: int) -> tuple[str, str]:
    """What stands before and after the cards."""
    style = "".join(
        files("bot.review").joinpath(f"static/{sheet}.css").read_text("utf-8") for sheet in ("base", "card")
    )
    templates = add_template_helpers(jinja2.Environment(loader=jinja2.PackageLoader("bot.review"), autoescape=True))
    page = templates.get_template("export.html").render(total=total, style=style, made=now())
    before, end, after = page.rpartition("</main>")
    return before, end + after
