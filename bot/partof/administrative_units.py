"""Items as administrative units: what kind each is, and what it lies in."""

from collections.abc import Mapping
from enum import StrEnum

from bot.domain.places import Item, Place
from bot.partof.german import LANGUAGE
from bot.settings.part_of import PartOfSettings
from bot.sources.parent_units import above, parents


class UnitKind(StrEnum):
    ABANDONED = "abandoned place"
    INDEPENDENT_CITY = "independent city"
    MUNICIPALITY = "municipality"
    COUNTY = "county"
    SUBURB = "suburb"
    OTHER = ""


MUNICIPAL = (UnitKind.MUNICIPALITY, UnitKind.INDEPENDENT_CITY)


class Units:
    """A piece of the hierarchy."""

    def __init__(self, items: Mapping[str, Item], settings: PartOfSettings) -> None:
        self.items = items
        # An item that has several classes takes the first rank that fits.
        self._classes = {
            UnitKind.ABANDONED: settings.abandoned_classes,
            UnitKind.INDEPENDENT_CITY: settings.independent_city_classes,
            UnitKind.MUNICIPALITY: settings.municipality_classes,
            UnitKind.COUNTY: settings.county_classes,
            UnitKind.SUBURB: settings.suburb_classes,
        }

    def rank(self, id_: str) -> UnitKind:
        """A unit that was dissolved has no rank, unless it lives on as a suburb."""
        if not (item := self.items.get(id_)):
            return UnitKind.OTHER
        classes = {each.target for each in item.classes if each.current}
        ranks = (rank for rank, members in self._classes.items() if not classes.isdisjoint(members))
        lasting = (rank for rank in ranks if not item.dissolved or rank in (UnitKind.ABANDONED, UnitKind.SUBURB))
        return next(lasting, UnitKind.OTHER)

    def above(self, id_: str) -> set[str]:
        return above(id_, self.items)

    def chain(self, id_: str) -> tuple[Place, ...]:
        """The unit and the way up from it, through the lowest parent at each step."""
        path = [id_]
        while (item := self.items.get(path[-1])) and (left := [each for each in parents(item) if each not in path]):
            path.append(max(left, key=lambda parent: len(self.above(parent))))
        return tuple(map(self.place, path))

    def place(self, id_: str) -> Place:
        item = self.items.get(id_) or Item(id_)
        kind, description = self.rank(id_).value, item.description(LANGUAGE)
        return Place(id_, item.label(LANGUAGE), item.point, geonames=item.geonames, kind=kind, description=description)
