"""Finding the candidates in a scope through the query service."""

import logging
import sqlite3
import string
from collections.abc import Iterator
from contextlib import closing
from importlib.resources import files

from bot.domain.stopping import Stop, Stopped
from bot.settings import Settings
from bot.sources.base import Wanted
from bot.sources.live.errors import ServiceError
from bot.sources.live.sparql import QueryService, QueryTooLarge
from bot.sources.scope import as_item_id

log = logging.getLogger(__name__)

MOST_DIGITS = 4


class Candidates:
    def __init__(self, settings: Settings, stop: Stop) -> None:
        self._service, self._stop = QueryService(settings.wikis, stop), stop
        self._root, self._rows = settings.wikis.rdf_root, settings.wikis.query_rows
        classes = {
            name: " ".join(f"wd:{item}" for item in items)
            for name, items in [*settings.wikis, *settings.part_of]
            if name.endswith("_classes")
        }
        self._terms = dict(settings.ids) | classes | {"home_country": f"wd:{settings.part_of.country}"}

    def find(
        self, wanted: Wanted, *, within: str | None = None, of_class: str | None = None, everything: bool = False
    ) -> Iterator[str]:
        """Item ids in ascending order, however the query was split; neighbours often have ids close together."""
        patterns = [self._fill("within", within=f"wd:{within}")] if within else []
        patterns += [self._fill("class", of_class=f"wd:{of_class}")] if of_class else []
        if not (patterns or everything or wanted is Wanted.PLACES_WITHOUT_PARENT):
            patterns = [self._fill("countries")]
        # An empty name gives a private database that spills to disk.
        with closing(sqlite3.connect("", check_same_thread=False)) as found:
            found.execute("CREATE TABLE items (number INTEGER PRIMARY KEY)")
            for ids in self._slices("".join([*patterns, self._fill(wanted)])):
                found.executemany("INSERT OR IGNORE INTO items VALUES (?)", ((int(id_[1:]),) for id_ in ids))
            yield from (f"Q{number}" for (number,) in found.execute("SELECT number FROM items ORDER BY number"))

    def any_border(self) -> bool:
        """Whether the service knows a border at all, under the configured IRIs."""
        return bool(self._select(self._fill("borders"), rows=1))

    def _slices(self, patterns: str, digits: str = "") -> Iterator[list[str]]:
        """A query that is too slow, or has too many results, becomes ten: one for each further digit of the id."""
        if self._stop:
            raise Stopped
        try:
            iris = self._select(patterns + (self._fill("slice", digits=digits) if digits else ""), self._rows + 1)
            if len(iris) > self._rows:
                raise QueryTooLarge(self._service.url, f"has more than {self._rows:,} results")
        except QueryTooLarge as error:
            if len(digits) == MOST_DIGITS:
                problem = f"cannot answer even a 10,000th of the query; try a smaller scope or --dump ({error})"
                raise ServiceError("the query service", problem) from None
            log.info("%s; splitting the query", error)
        else:
            yield list(filter(None, (as_item_id(iri.rpartition("/")[2]) for iri in iris)))
            return
        for digit in string.digits:
            yield from self._slices(patterns, digit + digits)

    def _select(self, patterns: str, rows: int) -> list[str]:
        return self._service.select(self._fill("select", root=self._root, patterns=patterns, rows=str(rows)))

    def _fill(self, name: str, **terms: str) -> str:
        template = files("bot.sources.live").joinpath("queries", f"{name}.rq").read_text("utf-8")
        return string.Template(template).substitute(self._terms, **terms)
