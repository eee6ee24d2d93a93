"""The SPARQLWrapper adapter. Only a whole, well-formed result counts as an answer."""

import json
import re
import time
from collections.abc import Collection
from functools import partial
from http.client import HTTPException
from typing import Generic, TypeVar
from urllib.error import HTTPError, URLError

import msgspec
from SPARQLWrapper import JSON, POST, SPARQLWrapper
from SPARQLWrapper.SPARQLExceptions import QueryBadFormed, SPARQLWrapperException

from bot.domain.places import as_item_id
from bot.settings.wikis import Wikis
from bot.util.chunks import chunked
from bot.util.errors import UsageError
from bot.util.stopping import Stop
from bot.wiki import errors
from bot.wiki.pace_and_retries import Client, user_agent

R = TypeVar("R")

WITHOUT_IT = "Naming the items, --category, --all and --dump work without it"
PREFIXES = {"wd": "entity/", "wdt": "prop/direct/", "p": "prop/", "ps": "prop/statement/", "pq": "prop/qualifier/"}
_PROLOGUE = re.compile(r"(?:\s|#[^\r\n]*|(?:BASE|PREFIX\s+[\w.-]*:)\s*<[^<>]*>)*+(?P<form>\w*)", re.IGNORECASE)
_DECLARATION = re.compile(r"#[^\r\n]*|<[^<>]*>|PREFIX\s+([\w.-]*):", re.IGNORECASE)
CODES_AT_ONCE, ITEMS_AT_ONCE = 2000, 500


class QueryTooLarge(errors.ServiceError):
    """The service ran out of time. Asking again will not help; asking for less may."""


class BadQuery(errors.ServiceError):
    """The query is at fault."""


class _Term(msgspec.Struct):
    value: str

    @property
    def item(self) -> str | None:
        return as_item_id(self.value.rpartition("/")[2])


class _Row(msgspec.Struct):
    item: _Term


class _Results(msgspec.Struct, Generic[R]):
    bindings: list[R]


class _Reply(msgspec.Struct, Generic[R]):
    results: _Results[R]


class QueryService:
    def __init__(self, wikis: Wikis, stop: Stop) -> None:
        self.url = wikis.sparql
        self._agent, self._timeout = user_agent(wikis), wikis.timeout
        self._client = Client(self.url, wikis, stop)
        self._prefixes = "".join(f"PREFIX {name}: <{wikis.rdf_root}{path}>\n" for name, path in PREFIXES.items())
        self._rows = wikis.query_rows

    def items(self, pattern: str) -> list[str]:
        """The items that fit a pattern on `?item`, in the order of their numbers. It is plain SPARQL 1.1."""
        iris = self.select(f"{self._prefixes}SELECT DISTINCT ?item WHERE {{ {pattern} }} LIMIT {self._rows + 1}")
        if len(iris) > self._rows:
            raise QueryTooLarge(self.url, f"has more than {self._rows:,} results")
        return sorted(filter(None, (as_item_id(iri.rpartition("/")[2]) for iri in iris)), key=lambda id_: int(id_[1:]))

    def holders(self, property_id: str, codes: Collection[str], end_time: str) -> dict[str, list[str]]:
        """The items that have each of these values of the property, in a statement that has not ended."""
        found: dict[str, list[str]] = {}
        for some in chunked(codes, CODES_AT_ONCE):
            # Without backslashes, which SPARQL reads before it looks for the end of a string. No code has one.
            values = " ".join(text for code in some if "\\" not in (text := json.dumps(code, ensure_ascii=False)))
            query = f"""{self._prefixes}SELECT DISTINCT ?item ?code WHERE {{
                VALUES ?code {{ {values} }}
                ?item wdt:{property_id} ?code ; p:{property_id} ?statement . ?statement ps:{property_id} ?code .
                FILTER NOT EXISTS {{ ?statement pq:{end_time} ?end }} }}"""
            for row in self._client.read(partial(self._send, query, _Reply[dict[str, _Term]])):
                if id_ := row["item"].item:
                    found.setdefault(row["code"].value, []).append(id_)
        return found

    def naming(self, property_id: str, items: Collection[str]) -> dict[str, list[str]]:
        """The items that have each of these as a value of the property, at any rank."""
        found: dict[str, list[str]] = {}
        for some in chunked(sorted(filter(None, map(as_item_id, items))), ITEMS_AT_ONCE):
            query = f"""{self._prefixes}SELECT DISTINCT ?item ?value WHERE {{
                VALUES ?value {{ {" ".join(f"wd:{id_}" for id_ in some)} }}
                ?statement ps:{property_id} ?value . ?item p:{property_id} ?statement }}"""
            for row in self._client.read(partial(self._send, query, _Reply[dict[str, _Term]])):
                if (id_ := row["item"].item) and (named := row["value"].item):
                    found.setdefault(named, []).append(id_)
        return found

    def knows(self, property_id: str) -> bool:
        """Whether it has any statement of the property, under the configured IRIs."""
        return bool(self.select(f"{self._prefixes}SELECT ?item WHERE {{ ?item p:{property_id} ?any }} LIMIT 1"))

    def select(self, query: str) -> list[str]:
        """The IRIs bound to `?item`."""
        results = self._client.read(lambda: self._send(query, _Reply[_Row]))
        return [row.item.value for row in results]

    def own_query(self, query: str) -> list[dict[str, str]]:
        """The rows of a user's SELECT query. It may use the usual prefixes without declaring them."""
        prologue = _PROLOGUE.match(query)
        assert prologue
        if (form := prologue["form"].upper()) != "SELECT":
            raise BadQuery(self.url, f"is asked SELECT queries only, not {form or 'this text'}")
        declared = _DECLARATION.findall(prologue[0])
        usual = (line for line in self._prefixes.splitlines() if line.split()[1][:-1] not in declared)
        rows = self._client.read(lambda: self._send(" ".join([*usual, query]), _Reply[dict[str, _Term]]))
        return [{name: term.value for name, term in row.items()} for row in rows]

    def _send(self, query: str, reply: type[_Reply[R]]) -> list[R]:
        if not self.url:
            raise UsageError(f"this scope needs a query service, but wikis.sparql is empty. {WITHOUT_IT}")
        endpoint = SPARQLWrapper(self.url, agent=self._agent, returnFormat=JSON)
        endpoint.timeout = self._timeout
        endpoint.setMethod(POST)  # unlike a GET, never answered from a cache that holds a cut reply
        endpoint.setOnlyConneg(True)
        endpoint.queryString = query  # setQuery guesses the kind of query, and finds ASK in "Nebraska"
        try:
            started = time.monotonic()
            with endpoint.query().response as response:
                self._client.served_in(time.monotonic() - started)
                body = response.read()
        except (HTTPError, SPARQLWrapperException) as error:
            raise self._explain(error) from None
        except URLError as error:
            raise errors.unreachable(self.url, error.reason) from None
        except TimeoutError:
            raise QueryTooLarge(self.url, f"gave no reply within {self._timeout:g} s") from None
        except (HTTPException, OSError):
            raise QueryTooLarge(self.url, "broke off its reply") from None
        try:
            return msgspec.json.decode(body, type=reply).results.bindings
        except (msgspec.DecodeError, UnicodeDecodeError):
            # Blazegraph has sent status 200 by the time it gives up, and appends a Java trace to the JSON so far.
            if body.lstrip().startswith(b"{") and b'"head"' in body:
                raise QueryTooLarge(self.url, "broke off its reply") from None
            raise errors.NoReply(self.url, "answered with something other than query results") from None

    def _explain(self, error: Exception) -> errors.ServiceError:
        """SPARQLWrapper turns some statuses into errors of its own, which keep the body but lose the headers."""
        response = error if isinstance(error, HTTPError) else error.__context__
        assert isinstance(response, HTTPError)
        if isinstance(error, QueryBadFormed):
            # Blazegraph repeats the query and then gives a Java trace, whose first exception says what is wrong.
            said = str(error).partition("Response:")[2].strip()
            cause = re.search(r"MalformedQueryException: (.*?)(\\[rn]|$)", said)
            return BadQuery(self.url, f"refused the query: {(cause[1] if cause else said.removeprefix('b'))[:300]}")
        body = f"{error} {response.read(10_000)!r}".lower()
        if response.code == 504 or (
            response.code in (429, 500) and ("timeoutexception" in body or "timed out" in body)
        ):
            return QueryTooLarge(self.url, "timed out")
        return errors.http_error(self.url, response.code, errors.seconds_to_wait(response.headers.get("Retry-After")))
