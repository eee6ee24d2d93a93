"""The pages through which anybody can stop the bot: its stop page, its exclusion list and its talk page.

The community expects a bot to stop until its operator has seen a message.
"""

import re
from itertools import islice, takewhile
from typing import NamedTuple

from bot.domain.edit_outcomes import Halted, Setback
from bot.domain.places import Absence, Article
from bot.domain.watch_notices import Happening, Notice
from bot.settings import Settings
from bot.store.database import Engine
from bot.store.watch import add_messages, last_message
from bot.wiki.api import Wiki
from bot.wiki.pages import read_articles, revisions_in, saved_at

MOST_MESSAGES = 50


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


def note_messages(engine: Engine, wiki: Wiki, account: str, settings: Settings) -> None:
    """Store the new messages. Each then stops unreviewed edits until it is acknowledged."""
    with engine.connect() as connection:
        known = last_message(connection, wiki.url)
    add_messages(engine, wiki.url, _read_messages(wiki, account, known, settings))


def _read_messages(wiki: Wiki, account: str, after: int, settings: Settings) -> list[Notice]:
    """The edits to the page since a revision, oldest first. Those of the bot and its operator are no messages.

    The wiki's own flag for new messages is not used, since logging in as the bot in a browser would clear it.
    """
    title = f"User talk:{account}"
    replies = wiki.query(titles=title, prop="revisions", rvprop="ids|user|comment|timestamp", rvlimit=MOST_MESSAGES)
    new = takewhile(lambda each: each["revid"] > after, revisions_in(replies))
    by_others = (each for each in new if each.get("user") not in (account, settings.review.name))
    return [
        Notice(
            Happening.MESSAGE,
            title,
            revision=each["revid"],
            user=each.get("user", ""),
            summary=each.get("comment", ""),
            at=saved_at(each),
        )
        for each in islice(by_others, MOST_MESSAGES)
    ][::-1]
