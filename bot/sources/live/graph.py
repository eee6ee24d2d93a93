"""Cheap questions to the query service: each starts from given items and follows one property, through an index."""

import logging
from collections.abc import Collection, Iterator

from bot.domain.chunks import chunked
from bot.sources.live.errors import ServiceError
from bot.sources.live.listing import Backlinks, Journal
from bot.sources.live.sparql import WITHOUT_IT, QueryService, QueryTooLarge

log = logging.getLogger(__name__)

AT_ONCE = 200
"""Values in one question."""


class Graph:
    def __init__(self, service: QueryService, backlinks: Backlinks, journal: Journal) -> None:
        self._service, self._backlinks, self._journal = service, backlinks, journal

    def pointing(self, link: str, values: Collection[str], also: str = "", using: str = "") -> Iterator[list[str]]:
        """The items whose `link`, such as `wdt:P131`, leads to one of the values, and that fit the pattern `also`.

        A question that proves too large is split by its values. For a single value, the wiki's backlinks to it are
        put to the service instead, or those to the property `using`, if every item that is sought uses that.
        """
        for some in chunked(values, AT_ONCE):
            yield from self._split(f"?item {link} ?value . {also}", some, using)

    def descend(self, link: str, top: Collection[str], also: str = "") -> Iterator[list[str]]:
        """`top`, and then level by level all that leads to it by `link` and fits the pattern `also`."""
        seen, level = set(top), [*top]
        while level:
            yield level
            level = sorted({id_ for ids in self.pointing(link, level, also) for id_ in ids} - seen)
            seen.update(level)

    def _split(self, pattern: str, values: list[str], using: str) -> Iterator[list[str]]:
        question = f"{one_of('?value', values)} {pattern}"
        if (ids := self._ask(question)) is not None:
            yield ids
        elif half := len(values) // 2:
            yield from self._split(pattern, values[:half], using)
            yield from self._split(pattern, values[half:], using)
        else:
            for linking in filter(None, self._backlinks.to(using or values[0])):
                yield from self._among(linking, question)

    def _among(self, ids: list[str], question: str) -> Iterator[list[str]]:
        if (found := self._ask(f"{one_of('?item', ids)} {question}")) is not None:
            yield found
        elif half := len(ids) // 2:
            yield from self._among(ids[:half], question)
            yield from self._among(ids[half:], question)
        else:
            raise ServiceError(self._service.url, f"cannot answer even a query about one item. {WITHOUT_IT}")

    def _ask(self, pattern: str) -> list[str] | None:
        """None for a question that is too large."""

        def ask() -> tuple[list[str] | None]:
            try:
                return (self._service.items(pattern),)
            except QueryTooLarge as error:
                log.info("%s; asking for less", error)
                return (None,)

        return self._journal.answer(pattern, tuple[list[str] | None], ask)[0]


def one_of(variable: str, items: Collection[str]) -> str:
    return f"VALUES {variable} {{ {' '.join(f'wd:{item}' for item in items)} }}"
