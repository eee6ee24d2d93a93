"""Opening the source that a scope asks for. The live one is imported only when it is needed, since that is slow."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from bot.domain.places import Item, Unavailable, readable
from bot.scope.name_parsing import ItemName, only_match
from bot.scope.options import Scope
from bot.settings import Settings
from bot.sources.base import Source, Wanted
from bot.sources.candidate_conditions import PART_OF_SITE
from bot.sources.snapshot import Snapshot
from bot.util.chunks import chunked
from bot.util.errors import UsageError
from bot.util.stopping import Stop

log = logging.getLogger(__name__)


def resolve_scope(scope: Scope, wanted: Wanted, settings: Settings, stop: Stop) -> Scope:
    """The scope with QIDs for all its names. A mistake in it shows here, before anything is stored."""
    from bot.scope.lookup_on_wikis import ScopeResolver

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
        source.chosen = _find_offline(names, source, _usual_site(wanted), settings.language)
        if absent := [id_ for id_ in source.chosen if isinstance(source.items([id_])[id_], Unavailable)]:
            log.warning("The snapshot has no readable item %s", ", ".join(absent[:10]))
    return source


def _usual_site(wanted: Wanted) -> str:
    """The Wikipedia on which a title without a language is looked up."""
    return PART_OF_SITE if wanted is Wanted.PLACES_WITHOUT_PARENT else "enwiki"


def _find_offline(names: Sequence[ItemName], source: Source, usual_site: str, language: str) -> list[str]:
    """The item of each name in a source that is small enough to be looked through, as a snapshot is."""
    found = {
        name: name.item or source.linked_items(name.site or usual_site, [name.title]).get(name.title) for name in names
    }
    if unknown := [name for name in names if not found[name]]:
        called = _called({name.title.casefold() for name in unknown}, source, language)
        for name in unknown:
            if not (item := only_match(name, called[name.title.casefold()], language)):
                raise UsageError(f"{name.where}: the snapshot has no place called {name.title!r}")
            found[name] = item
    return [*dict.fromkeys(filter(None, found.values()))]


def _called(labels: set[str], source: Source, language: str) -> dict[str, list[Item]]:
    called = defaultdict(list)
    ids = dict.fromkeys(id_ for wanted in Wanted for id_ in source.subjects(wanted))
    for some in chunked(ids, 500):
        for item in readable(source.items(some)).values():
            names = (item.label(language), *item.labels.values(), *item.sitelinks.values())
            for label in labels & {name.casefold() for name in names}:
                called[label].append(item)
    return called
