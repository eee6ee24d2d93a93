"""Addresses on the wikis. A wiki is named by the address of its API."""

from urllib.parse import urlencode

from bot.domain.evidence import Quote
from bot.settings import Settings
from bot.settings.wikis import WIKIDATA
from bot.store.write_policy import DEMO


def index_url(api: str, **parameters: object) -> str | None:
    is_web = api.startswith(("https://", "http://"))
    return f"{api.rpartition('/')[0]}/index.php?{urlencode(parameters)}" if is_web else None


def item_url(api: str, item: str) -> str | None:
    if api == WIKIDATA and item.isalnum():
        return f"https://www.wikidata.org/wiki/{item}"
    return index_url(api, title=f"Special:EntityPage/{item}")


def linked_wiki(wiki: str, settings: Settings) -> str:
    """The wiki that has the items of a proposal from this one. The demo's are real."""
    return WIKIDATA if wiki == DEMO else wiki or settings.wikis.wikibase


def diff_url(api: str, revision: int) -> str | None:
    return index_url(api, diff=revision)


def editgroups_url(api: str, batch: str) -> str | None:
    """EditGroups follows Wikidata only."""
    return f"https://editgroups.toolforge.org/b/CB/{batch}/" if api == WIKIDATA else None


def revision_url(quote: Quote, settings: Settings) -> str | None:
    api = settings.wikis.wikipedias.get(quote.site)
    return quote.url(api) if api else None
