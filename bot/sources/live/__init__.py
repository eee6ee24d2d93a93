"""The live wikis as a source."""

from bot.scope.options import Scope
from bot.settings import Settings
from bot.sources.base import Source
from bot.sources.live.cache import Cache
from bot.sources.live.source import LiveSource
from bot.util.fingerprints import code_fingerprint, fingerprint
from bot.util.stopping import Stop


def open_live(settings: Settings, scope: Scope, stop: Stop, shard: int = 1) -> Source:
    """The scope holds QIDs alone, as `ScopeResolver.resolve` gives it. Shards run at once, so each has a cache."""
    edition = fingerprint(
        code_fingerprint("util", "domain", "wiki", "sources"), settings.model_dump_json(include={"ids", "limits"})
    )
    return LiveSource(settings, scope, stop, Cache.at(settings.folder("cache") / f"wikis-{shard}.db", edition))
