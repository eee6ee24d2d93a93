"""A stand-in for Wikibase 1.39 on loopback, which the real pywikibot can talk to.

with Wikibase() as wiki:
    wiki.add_entity({"id": "Q142", "labels": {...}, "claims": {...}})
    wiki.inject(faults.lost_reply, action="wbeditentity")
    ...  # point the bot at wiki.api_url
"""

from tests.servers.wikibase import faults
from tests.servers.wikibase.client import Client, Refusal
from tests.servers.wikibase.errors import ApiError
from tests.servers.wikibase.server import Proxy, Request, Wikibase
from tests.servers.wikibase.state import ADMIN, BOT, HUMAN, OAUTH, PASSWORD

__all__ = [
    "ADMIN",
    "BOT",
    "HUMAN",
    "OAUTH",
    "PASSWORD",
    "ApiError",
    "Client",
    "Proxy",
    "Refusal",
    "Request",
    "Wikibase",
    "faults",
]
