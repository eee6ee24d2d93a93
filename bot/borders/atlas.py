"""The places of one batch on the map, each prepared once. The geometry libraries load only if there is one."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec import msgpack

from bot.domain.compass import Direction
from bot.domain.evidence import Bearing
from bot.domain.places import Item, Place

if TYPE_CHECKING:
    from bot.borders.geometry import Territory


class Atlas:
    def __init__(self, language: str) -> None:
        self._language = language
        self._territories: dict[str, Territory] = {}

    def place(self, item: Item, shape: bytes | None) -> Place:
        from bot.borders.geometry import Territory

        if item.id not in self._territories:
            self._territories[item.id] = Territory(item.point, msgpack.decode(shape) if shape else None)
        territory = self._territories[item.id]
        return Place(item.id, item.label(self._language), territory.point, territory.outline)

    def bearing(self, subject: str, neighbour: str, directions: Sequence[Direction]) -> list[Bearing]:
        """What the map says to these directions, if anything. Both places must have been placed."""
        from bot.borders.geometry import survey

        found = survey(self._territories[subject], self._territories[neighbour])
        return [found.judge(directions)] if found else []
