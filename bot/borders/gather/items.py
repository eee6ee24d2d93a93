"""The items that one batch needs, each fetched once, and how a dossier shows them."""

import logging
from collections.abc import Collection, Iterable, Mapping

from msgspec import msgpack

from bot.borders.gather.articles import ArticleRequest, sites_worth_reading
from bot.borders.map_evidence import MappedPlace, reach_of
from bot.domain.places import Item, Place, Unavailable
from bot.domain.proposals import Reason
from bot.settings import Settings
from bot.sources.base import Source
from bot.sources.parent_units import above
from bot.sources.shapes import DATA_SET

logger = logging.getLogger(__name__)


class Places:
    def __init__(self, source: Source, settings: Settings) -> None:
        self._source, self._settings = source, settings
        self.items: dict[str, Item | Unavailable] = {}
        self.from_a_file: set[str] = set()
        """Those whose shape has come from a boundary file."""
        self._positions: dict[str, MappedPlace] = {}

    def add(self, places: Collection[Item]) -> None:
        """Take in these, and fetch what their border statements name."""
        self.items |= {place.id: place for place in places}
        self.fetch({border.target for place in places for border in place.borders if border.target})

    def fetch(self, ids: set[str]) -> None:
        if lacking := sorted(ids - self.items.keys()):
            self.items |= self._source.items(lacking)

    def known(self, ids: Iterable[str | None]) -> list[Item]:
        """Those that could be read, each once."""
        return [item for id_ in dict.fromkeys(ids) if id_ and isinstance(item := self.items[id_], Item)]

    def merged_into(self, id_: str | None) -> str | None:
        return item.merged_into if isinstance(item := self.items.get(id_ or ""), Unavailable) else None

    def neighbours(self, place: Item) -> list[Item]:
        """The present neighbours.

        A former one often has the name of a present one, which is the one that an article means.
        """
        targets = [border.target for border in place.borders if border.current and border.target != place.id]
        return [neighbour for neighbour in self.known(targets) if not neighbour.dissolved]

    def described(self, item: Item) -> Place:
        language = self._settings.language
        return Place(item.id, item.label(language), item.point, description=item.description(language))

    def named(self, item: Item) -> Place:
        return Place(item.id, item.label(self._settings.language))

    def position(self, item: Item) -> MappedPlace:
        if item.id not in self._positions:
            is_country = self._is_country(item)
            reach = reach_of(item, self.neighbours(item), is_country=is_country)
            self._positions[item.id] = MappedPlace(self.described(item), item.blur, reach, is_country)
        return self._positions[item.id]

    def regions(self, item: Item, units: Mapping[str, Item]) -> tuple[Place, ...]:
        """The units above it and its country. The nearest, which has the most above itself, comes first."""
        ids = (above(item.id, units) | {item.country or ""}) & units.keys() - {item.id}
        nearest_first = sorted(ids, key=lambda id_: (-len(above(id_, units) - {id_}), id_ == item.country, id_))
        return tuple(self.named(units[id_]) for id_ in nearest_first)

    def requests(self, places: Collection[Item]) -> dict[str, ArticleRequest]:
        sites = sites_worth_reading(self._source, places, {place.id for place in places if self._is_country(place)})
        return {place.id: ArticleRequest(place, self.neighbours(place), sites[place.id]) for place in places}

    def shapes(self, ids: Iterable[str]) -> dict[str, bytes]:
        """As `MappedPlace` holds them."""
        shapes = {}
        for id_, shape in self._source.shapes(self.known(ids)).items():
            if isinstance(shape, Unavailable):
                logger.warning("%s: %s; its coordinates are used", id_, Reason.of("the shape", shape))
            else:
                shapes[id_] = msgpack.encode(shape)
                self.from_a_file |= {id_} if DATA_SET in shape else set()
        return shapes

    def _is_country(self, place: Item) -> bool:
        return place.country == place.id or place.is_a(self._settings.wikis.country_classes)
