"""Messages on the bot's talk page. The community expects a bot to stop until its operator has seen them."""

from itertools import islice, takewhile

from bot.domain.notices import Happening, Notice
from bot.settings import Settings
from bot.store.database import Engine
from bot.store.watching import add_messages, last_message
from bot.wiki.api import Wiki
from bot.wiki.pages import revisions_in, saved_at

MOST_LISTED = 50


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
    replies = wiki.query(titles=title, prop="revisions", rvprop="ids|user|comment|timestamp", rvlimit=MOST_LISTED)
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
        for each in islice(by_others, MOST_LISTED)
    ][::-1]
