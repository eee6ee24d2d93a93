"""The live wikis as a source."""

from bot.domain.digests import code_digest, digest
from bot.domain.stopping import Stop
from bot.scope.options import Scope
from bot.settings import Settings
from bot.sources.base import Source
from bot.sources.live.cache import Cache
from bot.sources.live.source import LiveSource


def open_live(settings: Settings, scope: Scope, stop: Stop, shard: int = 1) -> Source:
    """The scope holds QIDs alone, as `ScopeResolver.resolve` gives it. Shards run at once, so each has a cache."""
    edition = digest(code_digest("domain", "wiki", "sources"), settings.model_dump_json(include={"ids", "limits"}))
    return LiveSource(settings, scope, stop, Cache.at(settings.folder("cache") / f"wikis-{shard}.db", edition))
