"""The units that places lie in."""

from collections.abc import Collection, Iterable, Mapping

from bot.domain.places import Item, readable
from bot.sources.base import Source

HIGHEST = 12
"""Steps upwards. Germany needs seven, from a hamlet to the country."""


def parents(item: Item) -> list[str]:
    return list(dict.fromkeys(each.target for each in item.located_in if each.current and each.target))


def fetch_upwards(source: Source, ids: Iterable[str]) -> dict[str, Item]:
    """These items and everything that they lie in, as far as it can be read."""
    units: dict[str, Item] = {}
    asked: set[str] = set()
    for _ in range(HIGHEST):
        if not (wanted := sorted(set(ids) - asked)):
            break
        asked.update(wanted)
        found = readable(source.items(wanted))
        units |= found
        ids = [parent for item in found.values() for parent in parents(item)]
    return units


def with_units_above(source: Source, items: Collection[Item]) -> dict[str, Item]:
    """These items, their countries, and all that they lie in."""
    lying_in = [id_ for item in items for id_ in (*parents(item), item.country) if id_]
    return fetch_upwards(source, lying_in) | {item.id: item for item in items}


def above(id_: str, units: Mapping[str, Item]) -> set[str]:
    """Everything that its current statements lead to. In a cycle that includes itself."""
    reached: set[str] = set()
    waiting = [id_]
    while waiting:
        if item := units.get(waiting.pop()):
            new = set(parents(item)) - reached
            reached |= new
            waiting += new
    return reached
