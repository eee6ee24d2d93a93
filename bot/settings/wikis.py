"""Which wikis are read, and how."""

from bot.domain.vocabulary import Section


class Wikis(Section):
    contact: str = ""
    wikibase: str = "https://www.wikidata.org/w/api.php"
    """The API of the wiki that is edited. Proposals record it, and can be applied to no other."""
    sparql: str = "https://query.wikidata.org/sparql"
    wikipedias: dict[str, str] = {
        "enwiki": "https://en.wikipedia.org/w/api.php",
        "dewiki": "https://de.wikipedia.org/w/api.php",
    }
    commons: str = "https://commons.wikimedia.org/w/api.php"
