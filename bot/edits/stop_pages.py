"""The pages through which anybody on the wiki can stop the bot, or keep it away from an item."""

import re
from typing import NamedTuple

from bot.domain.outcomes import Halted, Setback
from bot.domain.places import Absence, Article
from bot.settings import Settings
from bot.wiki.api import Wiki
from bot.wiki.pages import read_articles


class StopPages(NamedTuple):
    halt: Halted | None
    excluded: set[str]


def read_stop_pages(wiki: Wiki, account: str, settings: Settings) -> StopPages:
    editing = settings.editing
    titles = [editing.stop_page_of(account), editing.exclusion_page_of(account)]
    pages = read_articles(wiki, "", titles, settings.limits.page)
    for page in pages.values():
        if not isinstance(page, Article) and page.why is not Absence.MISSING:
            raise Setback(Halted(page.detail))
    stop, exclusions = (
        _uncommented(page.text) if isinstance(page := pages[title], Article) else "" for title in titles
    )
    halt = Halted(f"the page {titles[0]} says “{stop[:200]}”; blank it to go on") if stop else None
    return StopPages(halt, {f"Q{number}" for number in re.findall(r"(?i)(?<![a-z0-9])Q(?:\s*\|\s*)?(\d+)", exclusions)})


def _uncommented(wikitext: str) -> str:
    first, *rest = wikitext.split("<!--")
    return " ".join("".join([first, *(part.split("-->", 1)[-1] for part in rest)]).split())
