"""Pages of a Wikipedia or of Commons, in batches and through redirects."""

import re
import unicodedata
from collections.abc import Collection, Iterator

from bot.domain.places import Absence, Article, Unavailable
from bot.sources.live.api import BATCH, Json, Value, Wiki

TITLE = re.compile(r"[^\x00-\x1f\x7f|\[\]{}<>]{1,255}")


def read_articles(
    wiki: Wiki, site: str, titles: Collection[str], limit: int, *, lead_only: bool = False
) -> dict[str, Article | Unavailable]:
    """The current wikitext under each title. A text of more than `limit` bytes is refused."""
    found: dict[str, Article | Unavailable] = dict.fromkeys(titles, Unavailable(Absence.MISSING))
    content = {"rvprop": "ids|content", "rvslots": "main", "rvsection": "0" if lead_only else None}
    for title, page in _pages(wiki, titles, prop="revisions|pageprops", ppprop="wikibase_item", **content):
        revision = page.get("revisions", [{}])[0]
        text = revision.get("slots", {}).get("main", {}).get("content")
        if text is None:
            found[title] = Unavailable(Absence.REFUSED, f"{title}: the wiki does not give its text")
        elif (size := len(text.encode())) > limit:
            found[title] = Unavailable(Absence.REFUSED, f"{title}: {size:,} bytes, over the limit of {limit:,}")
        else:
            item = page.get("pageprops", {}).get("wikibase_item")
            found[title] = Article(site, page["title"], item, revision["revid"], text)
    return found


def read_links(wiki: Wiki, titles: Collection[str]) -> dict[str, str | None]:
    """The item of the article that each title leads to. A disambiguation page leads to none."""
    found: dict[str, str | None] = dict.fromkeys(titles)
    for title, page in _pages(wiki, titles, prop="pageprops", ppprop="wikibase_item|disambiguation"):
        if "disambiguation" not in (properties := page.get("pageprops", {})):
            found[title] = properties.get("wikibase_item")
    return found


def _pages(wiki: Wiki, titles: Collection[str], **params: Value) -> Iterator[tuple[str, Json]]:
    """Each title that leads to a page, with that page."""
    valid = [title for title in dict.fromkeys(titles) if TITLE.fullmatch(title) and title.strip()]
    for start in range(0, len(valid), BATCH):
        sent = {title: unicodedata.normalize("NFC", title) for title in valid[start : start + BATCH]}
        pages: dict[str, Json] = {}
        leads_to: dict[str, str] = {}
        for part in wiki.query(titles=sent.values(), redirects=True, **params):
            leads_to |= {step["from"]: step["to"] for step in part.get("normalized", []) + part.get("redirects", [])}
            for page in part.get("pages", ()):
                if "pageid" in page:
                    pages.setdefault(page["title"], {}).update(page)
        for title, target in sent.items():
            for _ in leads_to:  # redirects may form a loop
                target = leads_to.get(target, target)
            if target in pages:
                yield title, pages[target]
