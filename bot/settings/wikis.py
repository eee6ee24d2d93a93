"""Which wikis are read, and how."""

import re
from typing import Annotated, Any
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints

from bot.domain.wikidata_ids import LANGUAGES, ItemId, Section
from bot.settings.contact import checked

WIKIDATA = "https://www.wikidata.org/w/api.php"
LOOPBACK = ("127.0.0.1", "::1", "localhost")
"""The host names under which a machine reaches itself."""


def _address(url: str) -> str:
    if "@" in url:
        raise ValueError("an address must hold no login, since it is logged and stored")
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0 or set(url) & set(' <>"'):
        raise ValueError("expected an address that starts with https:// or http://")
    return url


def _listed_wikipedias(given: object) -> object:
    """A list such as [en, frwiki] stands for the real Wikipedias of those languages."""
    if not isinstance(given, list | tuple):
        return given
    codes = [str(each).removesuffix("wiki") for each in given]
    if not all(re.fullmatch("[a-z]{2,3}", code) for code in codes):
        raise ValueError("expected language codes, such as [en, fr], or an address for each site id")
    return {f"{code}wiki": f"https://{code}.wikipedia.org/w/api.php" for code in codes}


def _usual_wikipedias(wikis: dict[str, Any]) -> Any:
    """The real Wikipedias belong to the real Wikidata, so a set-up for another wiki has none unless it names them."""
    real = urlsplit(wikis.get("wikibase", "")).hostname == urlsplit(WIKIDATA).hostname
    return _listed_wikipedias(LANGUAGES if real else ())


SiteId = Annotated[str, StringConstraints(pattern=r"^[a-z_]+wiki$")]
Address = Annotated[str, AfterValidator(_address)]
Seconds = Annotated[float, Field(gt=0, le=3600)]
ClassIds = Annotated[tuple[ItemId, ...], Field(min_length=1)]


class Wikis(Section):
    contact: Annotated[str, AfterValidator(checked)] = ""
    """How Wikimedia can reach you: an email address or the URL of your user page. A live run needs it."""
    wikibase: Address = WIKIDATA
    """The API of the wiki that is edited. Proposals record it, and can be applied to no other."""
    wikipedias: Annotated[dict[SiteId, Address], BeforeValidator(_listed_wikipedias)] = Field(
        default_factory=_usual_wikipedias
    )
    """The API of each Wikipedia that is read, by its site id. No other is ever contacted."""
    commons: Address = "https://commons.wikimedia.org/w/api.php"
    """The API of the wiki that holds the shapes."""
    sparql: Annotated[str, AfterValidator(lambda url: url and _address(url))] = "https://query.wikidata.org/sparql"
    """The query service; empty for none."""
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
    pause_after_slow: Annotated[float, Field(ge=0, le=3600)] = 5
    """Seconds to wait after a request that took over a second to serve, as Wikimedia's Robot policy asks."""
    query_rows: Annotated[int, Field(ge=1)] = 20_000
    """A query with more results is split."""

    country_classes: ClassIds = ("Q6256", "Q3624078")
    """The default scope of `borders`: country, sovereign state."""
    former_classes: ClassIds = ("Q3024240",)
    """Left out of that scope: historical country."""

    def left_out(self) -> list[str]:
        """The languages that would be read if `wikipedias` were not set."""
        usual = _usual_wikipedias({"wikibase": self.wikibase})
        return [site.removesuffix("wiki") for site in usual if site not in self.wikipedias]
