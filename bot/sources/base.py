"""The protocol that every source follows."""

from collections.abc import Callable, Collection, Iterator, Mapping
from datetime import datetime
from enum import StrEnum
from typing import Protocol, TypeVar

from bot.domain.places import Article, Item, Shape, Unavailable

T = TypeVar("T")


class Wanted(StrEnum):
    """The kind of item that a command looks for."""

    ANY_BORDERS = "coverage"
    BORDERS_WITHOUT_DIRECTION = "borders"
    BORDERS_WITH_DIRECTION = "audit"
    PLACES = "neighbours"
    """With or without border statements."""
    PLACES_WITHOUT_PARENT = "part-of"


class Source(Protocol):
    """Every method takes any number of keys. A service that fails raises `Failure`: it never passes for "nothing".

    Nothing is fetched twice in a run, but each call may cost a request: ask for a whole batch at once. Articles and
    shapes wait on disk until they are looked at. One thread calls a source at a time, not always the one that made it.
    """

    wiki: str
    """The API URL of the wiki that the items come from; empty if that is not known."""
    sites: Collection[str]
    """The ids of the Wikipedias that can be read, such as `enwiki`."""
    metered: bool
    """Whether reading costs requests, in which case a task should read only what is likely to be useful."""
    read_at: datetime
    """When the wikis were read. The age of a revision is counted up to then."""

    @property
    def has_scope(self) -> bool:
        """Whether the user has said which places to look at, so that a boundary file adds none."""

    def subjects(self, wanted: Wanted, *, resume: bool = False) -> Iterator[str]:
        """The ids of the candidates in scope, each once. With `resume`, what the last run listed is not asked again."""

    def items(self, ids: Collection[str]) -> Mapping[str, Item | Unavailable]:
        """An answer for every id."""

    def holders(self, property_id: str, codes: Collection[str]) -> Mapping[str, Collection[str]]:
        """The items that have each code as a present value of the property. Codes that none has are left out."""

    def bordering(self, ids: Collection[str]) -> Mapping[str, Collection[str]]:
        """For each of these, the items whose border statements name it, as far as that can be looked up."""

    def touching(self, items: Collection[Item]) -> Mapping[str, Collection[str]]:
        """For each of these, the items whose shapes are known to touch its own, be it only at a corner."""

    def leads(self, site: str, titles: Collection[str]) -> Mapping[str, Article | Unavailable]:
        """An answer for every title, through redirects. The text holds at least the lead."""

    def articles(self, site: str, titles: Collection[str]) -> Mapping[str, Article | Unavailable]:
        """As `leads`, with as much of each article as the source has."""

    def settled(self, site: str, titles: Collection[str]) -> Mapping[str, Article | Unavailable]:
        """As `articles`, but each in the revision that has stood for `gate.min_age_days`. Each may cost a request."""

    def linked_items(self, site: str, titles: Collection[str]) -> Mapping[str, str]:
        """The item that each link target names. Targets without one are left out.

        A redirect names its own item if it has one, and else that of its target, unless it leads to a section.
        """

    def expansions(self, site: str, templates: Collection[str]) -> Mapping[str, str]:
        """The wikitext that each template, such as `{{MNE}}`, stands for. Those that are not known are left out."""

    def shapes(self, items: Collection[Item]) -> Mapping[str, Shape | Unavailable]:
        """Simplified shapes by item id. Items without one are left out. A shape is the revision that has stood."""

    def remembered(self, name: str, inputs: object, kind: type[T], work: Callable[[], T]) -> T:
        """The result of `work`, which is not done again while the inputs under that name, and the code, stay the same.

        Inputs and result are values that msgspec can encode. A live source remembers from run to run.
        """
