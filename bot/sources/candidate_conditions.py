"""Which of the listed items are candidates. Listings ask only cheap questions, so the conditions are tested here."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from bot.domain.places import Item
from bot.settings import Settings
from bot.sources.base import Wanted
from bot.sources.parent_units import above

PART_OF_SITE = "dewiki"


@dataclass(frozen=True)
class Selection:
    wanted: Wanted
    settings: Settings
    classes: Collection[str] = ()
    """If there are any, an item must be an instance of one."""
    countries_only: bool = False

    def why_not(self, item: Item, units: Mapping[str, Item]) -> str:
        """Why the item is left out, or nothing. `units` holds those above it, as far as they are known."""
        wikis = self.settings.wikis
        reasons = {
            "not of that class": bool(self.classes) and not item.is_a(self.classes),
            "not a present-day country": self.countries_only
            and (item.dissolved or item.is_a(wikis.former_classes) or not item.is_a(wikis.country_classes)),
        }
        match self.wanted:
            case Wanted.BORDERS_WITHOUT_DIRECTION:
                reasons["no border that lacks a direction"] = all(border.has_direction for border in item.borders)
            case Wanted.BORDERS_WITH_DIRECTION:
                reasons["no border with a direction"] = not any(border.directions for border in item.borders)
            case Wanted.PLACES_WITHOUT_PARENT:
                reasons |= self._has_parent(item, units)
        return next((reason for reason, holds in reasons.items() if holds), "")

    def _has_parent(self, item: Item, units: Mapping[str, Item]) -> dict[str, bool]:
        """A suburb needs a municipality, and a municipality a county, unless it is a city of its own."""
        part_of = self.settings.part_of
        is_municipality = item.is_a(part_of.municipality_classes)
        needed = part_of.county_classes if is_municipality else part_of.municipality_classes
        chain = [item, *(units[id_] for id_ in above(item.id, units) if id_ in units)]
        return {
            "neither a suburb nor a municipality": not (is_municipality or item.is_a(part_of.suburb_classes)),
            f"not in the country {part_of.country}": item.country != part_of.country,
            "has its parent already": any(unit.is_a(needed + part_of.independent_city_classes) for unit in chain),
            f"no article on {PART_OF_SITE}": PART_OF_SITE not in item.sitelinks,
        }
