"""The dossier of a subject: all that bears on its borders. `gather` fetches it."""

from collections.abc import Callable, Collection
from typing import Literal

from msgspec import Struct

from bot.borders.map_evidence import MappedPlace
from bot.borders.readers import Claim
from bot.domain.coverage_gaps import Gap, Search
from bot.domain.places import Place, Statement, site_language
from bot.domain.proposals import Reason

OwnDirections = Callable[[Collection[str]], Collection[tuple[str, str]]]
"""Given some subjects, the pairs of subject and neighbour whose direction this bot wrote."""

Side = Literal["subject", "neighbour"]


class ArticleClaims(Struct, frozen=True):
    """What one revision of an article says of one border, as seen from the article's own place."""

    site: str
    title: str
    revision: int
    side: Side
    claims: tuple[Claim, ...]
    stood_days: float | None = None
    """See `Quote.stood_days`."""

    @property
    def language(self) -> str:
        return site_language(self.site)


class Border(Struct):
    statement: Statement
    skipped: Reason | None = None
    neighbour: MappedPlace | None = None
    gaps: tuple[Gap, ...] = ()
    articles: tuple[ArticleClaims, ...] = ()
    """The subject's articles first."""
    searched: tuple[Search, ...] = ()
    unread: Reason | None = None
    """Why an article could not be read, if that may be why no direction was found."""
    statement_back: Statement | None = None
    with_shapes: bool = False
    """Whether shapes were fetched. For a border that no article speaks of they would cost much and be seldom used."""

    @property
    def target(self) -> Place | None:
        """The neighbour as a proposal shows it, by its id alone if it could not be read."""
        named = self.statement.target
        return self.neighbour.place if self.neighbour else Place(named, named) if named else None


class Dossier(Struct):
    subject: MappedPlace
    borders: list[Border]
    regions: tuple[Place, ...] = ()
    gaps: tuple[Gap, ...] = ()
