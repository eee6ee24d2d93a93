"""The ways that people name an item, and which place a label means."""

import html
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from urllib.parse import parse_qs, unquote, urlsplit

from bot.domain.places import QID, Item, as_item_id
from bot.util.errors import UsageError

LABEL_AND_QID = re.compile(r"[^,;\t()]+(?:, [^,;\t()]+)*+(?:\([^()]*\) )?\((?P<id>Q[0-9]+)\)")
"""As Wikidata shows an item, and this program too: `Luxembourg (Q32)`."""
WIKI_LINK = re.compile(r"\[\[:?(?P<target>[^\[\]|]+)(?:\|[^\[\]]*)?\]\]")
URL = re.compile(r"https?://|(?:[\w-]+\.){0,2}wiki(?:pedia|data)\.org/", re.IGNORECASE)
WIKIPEDIA = re.compile(r"(?P<language>[a-z-]+)\.(?:m\.)?wikipedia\.org")
LANGUAGE_PREFIX = re.compile(r"(?P<language>[a-z]{2,3}):(?P<title>.+)")


class ItemName(NamedTuple):
    """An item by its id, or else by the title of its article or its label."""

    where: str
    item: str = ""
    title: str = ""
    site: str = ""
    """Empty for the task's own Wikipedia."""

    @classmethod
    def parse(cls, text: str, where: str) -> "ItemName":
        text = bare(text)
        if URL.match(text):
            return cls._from_url(text, where)
        if item := as_item_id(text):
            return cls(where, item)
        if not text or QID.fullmatch(text) or re.fullmatch(r"[PL]?[0-9]+", text):
            raise UsageError(f"{where}: {text!r} is not a valid QID, which looks like Q142")
        if prefixed := LANGUAGE_PREFIX.fullmatch(text):
            return cls(where, title=_title(prefixed["title"]), site=f"{prefixed['language']}wiki")
        return cls(where, title=_title(text))

    @classmethod
    def _from_url(cls, text: str, where: str) -> "ItemName":
        try:
            url = urlsplit(text if "://" in text else f"https://{text}")
        except ValueError as error:
            raise UsageError(f"{where}: {text!r}: {error}") from None
        page = parse_qs(url.query).get("title", [unquote(url.path).removeprefix("/wiki/")])[0]
        if (wikipedia := WIKIPEDIA.fullmatch(url.hostname or "")) and page.strip("/") and not page.startswith("/"):
            return cls(where, title=_title(page), site=f"{wikipedia['language'].replace('-', '_')}wiki")
        if item := as_item_id(page.rstrip("/").rpartition("/")[2]):
            return cls(where, item)
        raise UsageError(f"{where}: {text!r} is the address of neither an item nor a Wikipedia article")


def is_id(text: str) -> bool:
    """Whether it has the form of a QID, or of the address of one."""
    text = bare(text)
    return bool(QID.fullmatch(text.rpartition("/")[2] if URL.match(text) and not WIKIPEDIA.search(text) else text))


def bare(text: str) -> str:
    """Without the bullet, quotes, brackets and empty cells around it, or the label before a QID."""
    text = text.strip().strip('\t;,"“”<>*\ufeff\u200b\u200e\xa0 ').removeprefix("- ")
    if labelled := text.endswith(")") and LABEL_AND_QID.fullmatch(text):
        return labelled["id"]
    return link["target"] if (link := WIKI_LINK.fullmatch(text)) else text


def _title(text: str) -> str:
    return " ".join(html.unescape(text).partition("#")[0].replace("_", " ").split())


MOST_SHOWN = 10


def only_match(name: ItemName, candidates: Iterable[Item], language: str) -> str | None:
    """The id of the place that is meant, or None without a candidate. Where several could be, the user is asked."""
    items = [*{item.id: item for item in candidates}.values()]
    places = [item for item in items if item.borders or item.located_in] or items
    if len(places) > 1:
        raise ambiguous(name, [f"{item.id} ({_described(item, language)})" for item in places])
    return places[0].id if places else None


def ambiguous(name: ItemName, choices: Sequence[str]) -> UsageError:
    more = f", and {len(choices) - MOST_SHOWN} more" if choices[MOST_SHOWN:] else ""
    return UsageError(
        f"{name.where}: which {name.title!r} is meant? Give its QID: {', '.join(choices[:MOST_SHOWN])}{more}"
    )


def _described(item: Item, language: str) -> str:
    return item.description(language) or item.sitelinks.get(f"{language}wiki") or item.label(language)
