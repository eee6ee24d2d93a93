"""Finding the candidates in a scope: the wikis list more than is wanted, and each item is then looked at."""

import logging
from collections import Counter
from collections.abc import Collection, Iterator
from functools import partial
from itertools import chain, islice

from bot.domain.places import Item, readable
from bot.settings import Settings
from bot.sources.base import Source, Wanted
from bot.sources.candidate_conditions import Selection
from bot.sources.live.listing_journal import Journal
from bot.sources.live.listing_queries import LOOKED_AT_ONCE, Lister, Listing
from bot.sources.parent_units import fetch_upwards, parents
from bot.wiki.api import NAMES_PER_REQUEST

log = logging.getLogger(__name__)

FIRST_FEW = 200
"""These are looked at a request at a time, so that a run starts soon, and one with a small --limit ends soon."""


class Candidates:
    """Lists the items in a scope that a command should look at."""

    def __init__(self, wanted: Wanted, source: Source, settings: Settings, lister: Lister, journal: Journal) -> None:
        self._wanted, self._source, self._settings = wanted, source, settings
        self._lister, self._journal = lister, journal
        self._left_out: Counter[str] = Counter()

    def find(self, within: Collection[str], of_class: Collection[str], *, everything: bool) -> Iterator[str]:
        """Lists only as far as the caller reads. If there is no candidate, it says why."""
        lister, classes = self._lister, self._lister.with_subclasses(of_class)
        lister.classes = classes
        countries = lister.defaults_to_countries and not (within or classes or everything)
        if within:
            listing: Listing = chain.from_iterable(map(lister.within, within))
        else:
            listing = lister.countries() if countries else lister.anywhere(classes)
        selected = self._selected(listing, Selection(self._wanted, self._settings, frozenset(classes), countries))
        if first := next(selected, None):
            yield from chain([first], selected)
        else:
            log.warning("The scope is empty: %s.", self._why_empty(everything=everything))

    def _selected(self, listing: Listing, selection: Selection) -> Iterator[str]:
        seen: set[str] = set()
        for listed in listing:
            new = (id_ for id_ in dict.fromkeys(listed) if id_ not in seen)
            while some := [*islice(new, NAMES_PER_REQUEST if len(seen) < FIRST_FEW else LOOKED_AT_ONCE)]:
                seen.update(some)
                reasons = self._journal.answer(some, dict[str, str], partial(self._look_at, some, selection))
                self._left_out.update(filter(None, reasons.values()))
                yield from (id_ for id_ in some if not reasons[id_])

    def _look_at(self, ids: list[str], selection: Selection) -> dict[str, str]:
        """Why each item is left out. One that cannot be read stays in, so that the run reports it."""
        items = self._source.items(ids)
        units = readable(items)
        if self._lister.needs_units_above:
            units |= fetch_upwards(self._source, {parent for item in units.values() for parent in parents(item)})
        return {id_: selection.why_not(item, units) if isinstance(item, Item) else "" for id_, item in items.items()}

    def _why_empty(self, *, everything: bool) -> str:
        if not self._left_out:
            return self._lister.why_nothing_listed(everything=everything)
        reasons = "; ".join(f"{reason}: {count:,}" for reason, count in self._left_out.most_common())
        return f"every item in it was left out ({reasons})"
