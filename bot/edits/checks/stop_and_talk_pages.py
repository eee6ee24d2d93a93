"""The pages through which anybody can stop the bot: its stop page, its exclusion list and its talk page.

The community expects a bot to stop until its operator has seen a message.
"""

import re
from itertools import islice, takewhile
from typing import NamedTuple

from bot.domain.edit_outcomes import Halted, Setback
from bot.domain.places import Absence, Article, Unavailable
from bot.domain.watch_notices import Happening, Notice
from bot.settings import Settings
from bot.store.database import Engine
from bot.store.watch import add_messages, last_message
from bot.wiki.api import Wiki
from bot.wiki.pages import read_articles, read_unredirected, revisions_in, saved_at

MOST_MESSAGES = 50
ITEM_NUMBER = re.compile(r"(?i)(?<![a-z0-9])Q(?:['+]?\s*\|\s*(?:1\s*=\s*)?)?(\d+)")
"""In Q42, and in templates such as {{Q|42}}, {{Q'|42}} and {{Q|1=42}}."""


class StopPages(NamedTuple):
    halt: Halted | None
    excluded: set[str]


def read_stop_pages(wiki: Wiki, account: str, settings: Settings) -> StopPages:
    """A redirect on the stop page is text like any other, so that it cannot hide a request to stop."""
    editing, limit = settings.editing, settings.limits.page
    stop_page, exclusion_page = titles = editing.stop_page_of(account), editing.exclusion_page_of(account)
    pages = read_unredirected(wiki, titles, limit)
    stop, exclusions = (_text_of(pages[title]) for title in titles)
    if exclusions.upper().startswith("#REDIRECT"):
        exclusions += " " + _text_of(read_articles(wiki, "", [exclusion_page], limit)[exclusion_page])
    halt = Halted(f"the page {stop_page} says “{stop[:200]}”; blank it to go on") if stop else None
    return StopPages(halt, {f"Q{number}" for number in ITEM_NUMBER.findall(exclusions)})


def _text_of(page: Article | Unavailable) -> str:
    if isinstance(page, Unavailable) and page.why is not Absence.MISSING:
        raise Setback(Halted(page.detail))
    return _uncommented(page.text) if isinstance(page, Article) else ""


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
    wanted = "ids|user|comment|timestamp"
    replies = wiki.query(titles=title, redirects=True, prop="revisions", rvprop=wanted, rvlimit=MOST_MESSAGES)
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
