"""The protocol that every source follows."""

from collections.abc import Collection, Iterator, Mapping
from enum import StrEnum
from typing import Protocol

from bot.domain.places import Article, Item, Shape, Unavailable


class Wanted(StrEnum):
    """The kind of item that a command looks for."""

    BORDERS_WITHOUT_DIRECTION = "borders"
    BORDERS_WITH_DIRECTION = "audit"
    PLACES_WITHOUT_PARENT = "part-of"


class Source(Protocol):
    """Every method takes any number of keys. A service that fails raises `Failure`: it never passes for "nothing".

    One thread calls a source at a time, though not always the thread that made it.
    """

    wiki: str
    """The API URL of the wiki that the items come from; empty if that is not known."""

    def subjects(self, wanted: Wanted) -> Iterator[str]:
        """The ids of the candidates in scope, each once, in an order that is the same every time."""

    def items(self, ids: Collection[str]) -> Mapping[str, Item | Unavailable]:
        """An answer for every id."""

    def leads(self, site: str, titles: Collection[str]) -> Mapping[str, Article | Unavailable]:
        """An answer for every title, through redirects. The text holds at least the lead."""

    def articles(self, site: str, titles: Collection[str]) -> Mapping[str, Article | Unavailable]:
        """As `leads`, with as much of each article as the source has."""

    def linked_items(self, site: str, titles: Collection[str]) -> Mapping[str, str]:
        """The item that each link target leads to, through redirects. Targets without one are left out."""

    def shapes(self, items: Collection[Item]) -> Mapping[str, Shape | Unavailable]:
        """Shapes by item id. Items without one are left out."""
