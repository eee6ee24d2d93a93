"""Asking the wikis for the items that may be candidates, with one class for each kind of item that is wanted."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator
from functools import partial
from itertools import chain

from bot.domain.places import Item, readable
from bot.settings import Settings
from bot.sources.base import Source, Wanted
from bot.sources.candidate_conditions import PART_OF_SITE
from bot.sources.live import places_without_parent
from bot.sources.live.linked_items import Backlinks, Graph, one_of
from bot.sources.live.listing_journal import Journal
from bot.util.chunks import chunked
from bot.wiki.api import Wiki
from bot.wiki.pages import category_members
from bot.wiki.sparql import QueryService

Listing = Iterator[list[str]]
"""Ids, a reply at a time. An id may come more than once."""

LOOKED_AT_ONCE = 500
"""Many items are cached already, as neighbours of others, so it takes several hundred to fill the requests."""


class Lister(ABC):
    defaults_to_countries = False
    """Whether a command without a scope looks at today's countries, rather than at everything."""
    needs_units_above = False
    """Whether an item can be judged only together with the units that it lies in."""
    classes: Collection[str] = ()
    """Those that the scope keeps to, with their subclasses."""

    def __init__(
        self,
        source: Source,
        settings: Settings,
        open_wiki: Callable[[str], Wiki],
        service: QueryService,
        journal: Journal,
    ) -> None:
        self._source, self._settings, self._ids = source, settings, settings.ids
        self._open, self._service, self._journal = open_wiki, service, journal
        self._backlinks = Backlinks(open_wiki(source.wiki), journal)
        self._graph = Graph(service, self._backlinks, journal)

    @abstractmethod
    def anywhere(self, classes: Collection[str]) -> Listing:
        """The items of these classes, or of any if none is given."""

    def within(self, unit: str) -> Listing:
        """The items that lie in a unit. It is not among them, though it may name itself as its country."""
        return ([id_ for id_ in found if id_ != unit] for found in self._within(unit))

    @abstractmethod
    def _within(self, unit: str) -> Listing: ...

    @abstractmethod
    def why_nothing_listed(self, *, everything: bool) -> str: ...

    @property
    @abstractmethod
    def _promising(self) -> str:
        """A pattern that every candidate fits, and that costs the service one look-up for each item."""

    def with_subclasses(self, classes: Collection[str]) -> list[str]:
        return [*chain.from_iterable(self._graph.descend(f"wdt:{self._ids.subclass_of}", classes))]

    def countries(self) -> Listing:
        instance_of = f"p:{self._ids.instance_of}/ps:{self._ids.instance_of}"  # also where another class is preferred
        return self._graph.pointing(instance_of, self._settings.wikis.country_classes, self._promising)

    def _of_a_class(self, classes: Collection[str]) -> str:
        return f"?item wdt:{self._ids.instance_of} ?kind . {one_of('?kind', classes)}"

    def _located_in(self, unit: str) -> Listing:
        """Only units that contain something are descended into, not streets and houses."""
        located_in = f"wdt:{self._ids.located_in}"
        for level in self._graph.descend(located_in, [unit], f"?child {located_in} ?item ."):
            yield from self._graph.pointing(located_in, level, self._promising)

    def _why_service_is_silent(self, sought: str, what: str) -> str:
        wikis = self._settings.wikis
        if not self._service.knows(sought):
            return (
                f"{wikis.sparql} knows no statement of {wikis.rdf_root}prop/{sought}. "
                "Check the settings wikis.sparql and wikis.rdf_root, and those under ids"
            )
        return (
            f"the query service knows no item {what} in it. Check the scope's QIDs and the settings' lists of classes"
        )


class PlacesWithBorders(Lister):
    defaults_to_countries = True

    def anywhere(self, classes: Collection[str]) -> Listing:
        ids = self._ids
        if classes:
            return self._graph.pointing(f"wdt:{ids.instance_of}", classes, self._promising, using=ids.shares_border)
        return self._backlinks.to(ids.shares_border)

    def _within(self, unit: str) -> Listing:
        ids = self._ids
        yield from self._located_in(unit)
        for link in (ids.country, ids.continent):
            yield from self._graph.pointing(f"wdt:{link}", [unit], self._promising, using=self._always_used)

    def why_nothing_listed(self, *, everything: bool) -> str:
        border = self._ids.shares_border
        if everything:  # the query service was not asked
            return f"no item on {self._settings.wikis.wikibase} uses {border}. Check the setting ids.shares_border"
        return self._why_service_is_silent(border, f"with {border}")

    @property
    def _promising(self) -> str:
        return f"?item p:{self._ids.shares_border} ?border ."

    @property
    def _always_used(self) -> str:
        """A property that every candidate has, if there is one."""
        return self._ids.shares_border


class Places(PlacesWithBorders):
    """With classes, also the places that have no border statement. Without, those cannot be told from houses."""

    @property
    def _promising(self) -> str:
        return self._of_a_class(self.classes) if self.classes else super()._promising

    @property
    def _always_used(self) -> str:
        return "" if self.classes else super()._always_used

    def anywhere(self, classes: Collection[str]) -> Listing:
        return self._graph.pointing(f"wdt:{self._ids.instance_of}", classes) if classes else super().anywhere(())


class SuburbsAndMunicipalities(Lister):
    needs_units_above = True

    def anywhere(self, classes: Collection[str], also: str = "") -> Listing:
        in_country = f"?item wdt:{self._ids.country} wd:{self._settings.part_of.country} . {also}"
        for kind in [classes] if classes else chunked(self._kinds, 1):
            yield from self._graph.pointing(f"wdt:{self._ids.instance_of}", kind, in_country)

    def _within(self, unit: str) -> Listing:
        if unit == self._settings.part_of.country:
            yield from self.anywhere(())
            return
        placed: list[str] = []
        for found in self._located_in(unit):
            placed += found
            yield found
        yield from self._unplaced(unit, placed)

    def why_nothing_listed(self, *, everything: bool) -> str:
        return self._why_service_is_silent(self._ids.instance_of, "of the classes in the settings under part_of")

    @property
    def _kinds(self) -> tuple[str, ...]:
        return self._settings.part_of.municipality_classes + self._settings.part_of.suburb_classes

    @property
    def _promising(self) -> str:
        return self._of_a_class(self._kinds)

    def _unplaced(self, id_: str, placed: Collection[str]) -> Listing:
        """The places in a unit that no statement puts there."""
        if not isinstance(unit := self._source.items([id_])[id_], Item):
            return
        categorised: set[str] = set()
        if (title := unit.sitelinks.get(PART_OF_SITE)) and PART_OF_SITE in self._source.sites:
            for found in places_without_parent.by_category(title, self._members):
                categorised.update(found)
                yield found
        if categorised <= {id_} and (holds := places_without_parent.territory(unit, placed, self._source)):
            ids = self._ids
            without = f"?item wdt:{ids.coordinates} ?point . FILTER NOT EXISTS {{ ?item wdt:{ids.located_in} ?unit }}"
            for some in chunked(chain.from_iterable(self.anywhere((), without)), LOOKED_AT_ONCE):
                items = readable(self._source.items(some)).values()
                yield [item.id for item in items if item.point and holds(item.point)]

    def _members(self, category: str) -> tuple[list[str], list[str]]:
        ask = partial(category_members, self._open(self._settings.wikis.wikipedias[PART_OF_SITE]), category)
        return self._journal.answer(("category", category), tuple[list[str], list[str]], ask)


LISTERS: dict[Wanted, type[Lister]] = {
    Wanted.ANY_BORDERS: PlacesWithBorders,
    Wanted.BORDERS_WITHOUT_DIRECTION: PlacesWithBorders,
    Wanted.BORDERS_WITH_DIRECTION: PlacesWithBorders,
    Wanted.PLACES: Places,
    Wanted.PLACES_WITHOUT_PARENT: SuburbsAndMunicipalities,
}
