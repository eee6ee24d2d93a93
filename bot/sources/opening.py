"""Opening the source that a scope asks for. The live one is imported only when it is needed, since that is slow."""

import logging
from pathlib import Path

from bot.domain.errors import UsageError
from bot.domain.places import Unavailable
from bot.domain.stopping import Stop
from bot.settings import Settings
from bot.sources.base import Source, Wanted
from bot.sources.labels import find_offline
from bot.sources.scope import Scope
from bot.sources.selection import PART_OF_SITE
from bot.sources.snapshot import Snapshot

log = logging.getLogger(__name__)


def resolve_scope(scope: Scope, wanted: Wanted, settings: Settings, stop: Stop) -> Scope:
    """The scope with QIDs for all its names. A mistake in it shows here, before anything is stored."""
    from bot.sources.live.choosing import ScopeResolver

    if not settings.wikis.wikipedias:
        raise UsageError(
            f"wikis.wikipedias: name the Wikipedias that belong to {settings.wikis.wikibase}, "
            "by their addresses or, for the real ones, as a list such as [en, de]"
        )
    return ScopeResolver(settings, _usual_site(wanted), stop).resolve(scope)


def open_source(
    scope: Scope, wanted: Wanted, snapshot: Path | None, settings: Settings, stop: Stop, shard: int = 1
) -> Source:
    """The snapshot, or else the live wikis. Its subjects are the places in the scope."""
    if not snapshot:
        from bot.sources.live import open_live

        if left_out := settings.wikis.left_out():
            log.info(
                "The settings leave out the Wikipedias %s. To read them, unset wikis.wikipedias",
                ", ".join(left_out),
            )
        return open_live(settings, resolve_scope(scope, wanted, settings, stop), stop, shard)

    if scope and not (scope.items or scope.items_files):
        raise UsageError(f"--snapshot goes with ITEM and --items only, since {scope} needs the live wikis")
    names, source = scope.names(), Snapshot(snapshot, settings, stop)
    if names:
        source.chosen = find_offline(names, source, _usual_site(wanted), settings.language)
        if absent := [id_ for id_ in source.chosen if isinstance(source.items([id_])[id_], Unavailable)]:
            log.warning("The snapshot has no readable item %s", ", ".join(absent[:10]))
    return source


def _usual_site(wanted: Wanted) -> str:
    """The Wikipedia on which a title without a language is looked up."""

    return PART_OF_SITE if wanted is Wanted.PLACES_WITHOUT_PARENT else "enwiki"
