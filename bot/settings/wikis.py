"""Which wikis are read, and how."""

from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field

from bot.domain.vocabulary import ItemId, Section

WIKIPEDIAS = {"enwiki": "https://en.wikipedia.org/w/api.php", "dewiki": "https://de.wikipedia.org/w/api.php"}


def _address(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0 or set(url) & set(' <>"'):
        raise ValueError("expected an address that starts with https:// or http://")
    if parts.username is not None:
        raise ValueError("an address must hold no login, since it is logged and stored")
    return url


def _contact(text: str) -> str:
    text = " ".join(text.split())
    if text and not any(sign in text for sign in ("@", "://", "User:")):
        raise ValueError("expected an email address or the URL of your user page")
    return text


Address = Annotated[str, AfterValidator(_address)]
Seconds = Annotated[float, Field(gt=0, le=3600)]
Classes = Annotated[tuple[ItemId, ...], Field(min_length=1)]


class Wikis(Section):
    contact: Annotated[str, AfterValidator(_contact)] = ""
    """How Wikimedia can reach you: an email address or the URL of your user page. A live run needs it."""
    wikibase: Address = "https://www.wikidata.org/w/api.php"
    """The API of the wiki that is edited. Proposals record it, and can be applied to no other."""
    wikipedias: Annotated[dict[str, Address], AfterValidator(lambda given: WIKIPEDIAS | given)] = WIKIPEDIAS
    """The API of each Wikipedia, by its site id."""
    commons: Address = "https://commons.wikimedia.org/w/api.php"
    """The API of the wiki that holds the shapes."""
    sparql: Address = "https://query.wikidata.org/sparql"
    """The query service."""
    rdf_root: Address = "http://www.wikidata.org/"
    """What precedes `entity/Q1` and `prop/P1` in the query service's IRIs."""

    timeout: Seconds = 70
    """Seconds to wait for a reply."""
    attempts: Annotated[int, Field(ge=1, le=100)] = 5
    """How often a read is tried."""
    retry_wait: Annotated[float, Field(ge=0, le=3600)] = 5
    """Seconds before the second attempt; the wait doubles from there."""
    longest_wait: Seconds = 600
    """A service that asks for a pause of more seconds ends the run instead."""
    read_maxlag: Annotated[int, Field(gt=0)] = 30
    """Reads wait while the wiki lags by more seconds than this."""
    reads_per_minute: Annotated[float, Field(gt=0)] = 180
    """Wikimedia allows 200 to a client that is not logged in, and more from Toolforge."""
    query_rows: Annotated[int, Field(ge=1)] = 20_000
    """A query with more results is split."""

    country_classes: Classes = ("Q6256", "Q3624078")
    """The default scope of `borders`: country, sovereign state."""
    former_classes: Classes = ("Q3024240",)
    """Left out of that scope: historical country."""
