"""Pages of a Wikipedia or of Commons, in batches and through redirects."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

from bot.domain.places import Absence, Article, Unavailable
from bot.domain.statement_json import Json
from bot.wiki.api import Value, Wiki

TITLE = re.compile(r"[^\x00-\x1f\x7f|\[\]{}<>]{1,255}")
WITH_ITEM: dict[str, Value] = {"prop": "pageprops|revisions", "ppprop": "wikibase_item"}


class ResolvedTitle(NamedTuple):
    """Where a title leads."""

    title: str
    page: Json
    """Empty if there is none."""
    redirects: tuple[Json, ...] = ()

    @property
    def item(self) -> str | None:
        return self.page.get("pageprops", {}).get("wikibase_item")  # type: ignore[no-any-return]

    @property
    def revision(self) -> Json:
        return next(iter(self.page.get("revisions", ())), {})

    @property
    def version(self) -> str:
        """A page can be moved, or given to another item, and keep its revision."""
        return f"{self.revision.get('revid')} {self.revision.get('timestamp')} {self.item} {self.page.get('title')}"


def read_articles(
    wiki: Wiki, site: str, titles: Collection[str], limit: int, *, lead_only: bool = False
) -> dict[str, Article | Unavailable]:
    """The current wikitext under each title. A text of more than `limit` bytes is refused."""
    return {title: article for title, article, _ in download_articles(wiki, site, titles, limit, lead_only=lead_only)}


def read_unredirected(wiki: Wiki, titles: Collection[str], limit: int) -> dict[str, Article | Unavailable]:
    """The page under each title itself, even if it is a redirect."""
    found = _follow(wiki, titles, **WITH_ITEM, rvprop="ids|timestamp|content", rvslots="main")
    return {each.title: _article(each, "", limit) for each in found}


def download_articles(
    wiki: Wiki, site: str, titles: Collection[str], limit: int, *, lead_only: bool = False
) -> Iterator[tuple[str, Article | Unavailable, str]]:
    """As `read_articles`, but each title as it arrives, and with its version."""
    content = {"rvprop": "ids|timestamp|content", "rvslots": "main", "rvsection": "0" if lead_only else None}
    for each in _follow(wiki, titles, redirects=True, **WITH_ITEM, **content):
        yield each.title, _article(each, site, limit), each.version


def read_versions(wiki: Wiki, titles: Collection[str]) -> Iterator[tuple[str, str]]:
    """The versions that `download_articles` would give, without the texts."""
    resolved = _follow(wiki, titles, redirects=True, **WITH_ITEM, rvprop="ids|timestamp")
    return ((each.title, each.version) for each in resolved)


def read_revision_ids(wiki: Wiki, titles: Collection[str]) -> dict[str, int]:
    """The latest revision under each title; 0 if there is no such page."""
    resolved = _follow(wiki, titles, redirects=True, prop="revisions", rvprop="ids")
    return {each.title: each.revision.get("revid", 0) for each in resolved}


def revisions_in(replies: Iterable[Json]) -> Iterator[Json]:
    return (revision for part in replies for page in part.get("pages", ()) for revision in page.get("revisions", ()))


def read_links(wiki: Wiki, titles: Collection[str]) -> dict[str, str | None]:
    """The item that each title names; see `Source.linked_items`. A disambiguation page names none."""
    properties = {"prop": "pageprops", "ppprop": "wikibase_item|disambiguation"}
    resolved = [*_follow(wiki, titles, redirects=True, **properties)]
    redirects = {step["from"] for each in resolved for step in each.redirects}
    own_items = {each.title: each.item for each in _follow(wiki, sorted(redirects), **properties)}

    def item_of(title: ResolvedTitle) -> str | None:
        for step in title.redirects:
            if own_items.get(step["from"]) or step.get("tofragment"):
                return own_items.get(step["from"])
        return None if "disambiguation" in title.page.get("pageprops", {}) else title.item

    return {each.title: item_of(each) for each in resolved}


def _article(title: ResolvedTitle, site: str, limit: int) -> Article | Unavailable:
    if not title.page:
        return Unavailable(Absence.MISSING)
    return revision_as_article(site, title.page["title"], title.item, title.revision, limit)


def revision_as_article(site: str, title: str, item: str | None, revision: Json, limit: int) -> Article | Unavailable:
    text = text_of(revision)
    if text is None:
        return Unavailable(Absence.REFUSED, f"{title}: the wiki did not return its text")
    if refusal := Unavailable.too_large(title, len(text.encode()), limit):
        return refusal
    parent = revision.get("parentid", 0)
    return Article(site, title, item, revision["revid"], text, timestamp=saved_at(revision), parent=parent)


def text_of(revision: Json) -> str | None:
    """None where it is hidden, or was not asked for."""
    text: str | None = revision.get("slots", {}).get("main", {}).get("content")
    return text


def saved_at(revision: Json) -> datetime | None:
    return datetime.fromisoformat(revision["timestamp"]) if "timestamp" in revision else None


def _follow(wiki: Wiki, titles: Collection[str], **params: Value) -> Iterator[ResolvedTitle]:
    """Where each title leads, as soon as its text is there: the size of a reply bounds the memory needed."""
    valid = dict.fromkeys(title for title in titles if TITLE.fullmatch(title) and title.strip())
    yield from (ResolvedTitle(title, {}) for title in dict.fromkeys(titles) if title not in valid)
    for batch in wiki.in_batches(valid, params):
        waiting = {title: unicodedata.normalize("NFC", title) for title in batch}
        steps: dict[str, tuple[Json, ...]] = dict.fromkeys(batch, ())
        pages: dict[str, Json] = {}
        for part in wiki.query(titles=[*waiting.values()], **params):
            normalized = {step["from"]: step["to"] for step in part.get("normalized", ())}
            redirects = {step["from"]: step for step in part.get("redirects", ())}
            for page in part.get("pages", ()):
                if "pageid" in page:
                    pages.setdefault(page["title"], {}).update(page)
            for title, target in waiting.items():
                target = normalized.get(target, target)
                while target in redirects and redirects[target] not in steps[title]:  # they may form a loop
                    steps[title] += (redirects[target],)
                    target = redirects[target]["to"]
                waiting[title] = target
            # The wiki gives `pageprops` first, as it is asked to, so a page with its revision is complete.
            complete = {target: pages.pop(target) for target in [*pages] if pages[target].get("revisions")}
            for title in [title for title, target in waiting.items() if target in complete]:
                yield ResolvedTitle(title, complete[waiting.pop(title)], steps[title])
        yield from (ResolvedTitle(title, pages.get(target, {}), steps[title]) for title, target in waiting.items())


CATEGORY = 14


def category_members(wikipedia: Wiki, category: str) -> tuple[list[str], list[str]]:
    """The items of a category's articles, and its subcategories. Categories are named without their prefix."""
    parts = wikipedia.query(
        generator="categorymembers",
        gcmtitle=f"Category:{category}",
        gcmnamespace=["0", str(CATEGORY)],
        gcmlimit="max",
        prop="pageprops",
        ppprop="wikibase_item",
    )
    pages = [page for part in parts for page in part.get("pages", ())]
    items = (page.get("pageprops", {}).get("wikibase_item") for page in pages if page["ns"] != CATEGORY)
    below = (page["title"].partition(":")[2] for page in pages if page["ns"] == CATEGORY)
    return sorted(set(filter(None, items))), sorted(set(below))
