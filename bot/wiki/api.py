"""The pywikibot adapter: a wiki's Action API.

It uses pywikibot's HTTP layer, configuration and password file, and stays below its request loop, which resends
writes, sleeps, logs in again at a prompt and overwrites `assert`, not all of which can be turned off.
"""

import time
import warnings
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from http.cookiejar import CookieJar
from itertools import islice
from typing import Any
from urllib.parse import urlsplit

import msgspec
import requests
from requests.cookies import extract_cookies_to_jar
from urllib3.exceptions import MaxRetryError

from bot.domain.statement_json import Json
from bot.settings import Settings
from bot.settings.wikis import LOOPBACK
from bot.util.errors import UsageError
from bot.util.stopping import Stop
from bot.wiki import errors
from bot.wiki.login import HOW_TO_LOG_IN, BotPassword, Login, OAuth, login_from_environment
from bot.wiki.pace_and_retries import Client, RequestSize, user_agent
from bot.wiki.user_config import ignored_config_hint, import_pywikibot

Value = str | int | float | bool | Collection[str] | None

NAMES_PER_REQUEST = 50
"""The most ids or titles that one request may name."""
NAMES_WITH_HIGH_LIMITS = 500
READ_ACTIONS = ("query", "wbgetentities", "expandtemplates")
LONGEST_GET = 4000
QUERY_SERVICE_LAG = "wikibase-queryservice"
LAG_IGNORED_FOR = 60
"""Seconds for which reads go without `maxlag` once the query service is known to lag."""
SITE_CODES = {"test.wikidata.org": "test"} | dict.fromkeys(("www.wikidata.org", *LOOPBACK), "wikidata")
"""The hosts that may be sent the password of user-config.py, which is Wikidata's."""


class Wiki:
    """One wiki, by the URL of its api.php. Making it sends nothing. Its session lives in memory only."""

    def __init__(self, url: str, settings: Settings, stop: Stop) -> None:
        self.url = url
        self._settings, self._wikis = settings, settings.wikis
        self._agent = user_agent(settings.wikis)
        self._client = Client(url, settings.wikis, stop)
        self._pywikibot = import_pywikibot(settings)
        self._cookies = CookieJar()
        self._oauth: tuple[str, ...] | None = None
        self._ignore_lag_until = 0.0
        self._most_names = NAMES_PER_REQUEST
        self._sizes: dict[str, RequestSize] = defaultdict(lambda: RequestSize(self._most_names))
        self._served_in = 0.0

    def call(self, action: str, layout: Any = dict, /, **params: Value) -> Json:
        """One request, sent at once and never again. Lists are joined with `|`; None and False are left out.

        `layout` is a TypedDict for a reply that is too large to be decoded whole.
        """
        response = self._send(action, self._pywikibot.data.api.encode_url(_form({"action": action} | params)))
        retry_after = errors.seconds_to_wait(response.headers.get("Retry-After"))
        if response.status_code != 200:
            raise errors.http_error(self.url, response.status_code, retry_after)
        try:
            reply: Json = msgspec.json.decode(response.content, type=layout)
        except (msgspec.DecodeError, UnicodeDecodeError):
            raise errors.NoReply(self.url, "answered with something other than whole JSON", retry_after) from None
        if "error" in reply:
            raise errors.ApiError(self.url, reply["error"], retry_after)
        return reply

    def write(self, action: str, **params: Value) -> Json:
        """As `call`, but a stop ends the wait for the reply with `Stopped`; the edit may then be saved or not."""
        return self._client.send(lambda: self.call(action, **params))

    def read(self, action: str, layout: Any = dict, /, **params: Value) -> Json:
        """A request that changes nothing: paced, and repeated while the trouble may pass.

        It waits for lagging databases, but not for the query service, whose lag Wikidata reports in the same way.
        A caller that gives `maxlag` itself hears of both.
        """
        usual = {"maxlag": self._wikis.read_maxlag if time.monotonic() > self._ignore_lag_until else None}

        def request() -> Json | None:
            try:
                return self.call(action, layout, **usual | params)
            except errors.ApiError as error:
                if error.error.get("type") == QUERY_SERVICE_LAG and usual["maxlag"] and "maxlag" not in params:
                    return None
                raise

        if (reply := self._client.read(request)) is not None:
            return reply
        self._ignore_lag_until = time.monotonic() + LAG_IGNORED_FOR
        return self.read(action, layout, **params)

    def query(self, **params: Value) -> Iterator[Json]:
        """The `query` part of each reply, in format version 2, following continuation."""
        position: Json | None = {}
        while position is not None:
            found, position = self.query_from(position, **params)
            yield found

    def query_from(self, position: Json, /, **params: Value) -> tuple[Json, Json | None]:
        """The `query` part of one reply, and the position of the next, if there is one."""
        reply = self.read("query", formatversion=2, **params | position)
        if reply.get("continue") == position:
            raise errors.Rejected(self.url, "repeats a continuation without end")
        if not {"query", "continue", "batchcomplete"} & reply.keys():
            raise errors.NoReply(self.url, "did not answer as the MediaWiki API does")
        return reply.get("query", {}), reply.get("continue")

    def in_batches(self, names: Iterable[str], params: Mapping[str, Value]) -> Iterator[list[str]]:
        """As many names at a time as this wiki serves quickly with these parameters. Ask for each before the next."""
        request, waiting = self._sizes[str(params)], iter(names)
        while batch := [*islice(waiting, request.size)]:
            yield batch
            if self._wikis.pause_after_slow:
                request.took(self._served_in)

    def token(self, kind: str = "csrf") -> str:
        return str(self.read("query", meta="tokens", type=kind, maxlag=None)["query"]["tokens"][f"{kind}token"])

    def log_in(self, login: Login | None = None) -> Json:
        """Start a new session, by default with the operator's login. Returns `userinfo`, with rights and any block."""
        login = login or self.configured_login()
        self._cookies.clear()
        self._oauth = login.keys if isinstance(login, OAuth) else None
        try:
            if isinstance(login, BotPassword):
                form = {"lgname": login.name, "lgpassword": login.password, "lgtoken": self.token("login")}
                result = self._client.read(lambda: self.call("login", formatversion=2, **form))["login"]
                if result["result"] != "Success":
                    reason = result.get("reason") or result["result"]
                    raise errors.LoginFailed(self.url, f"refused the login of {login.name}: {reason}")
            found = next(self.query(meta="userinfo", uiprop=["blockinfo", "groups", "rights"], maxlag=None))
        except errors.ApiError as error:
            if not error.code.startswith("mwoauth"):
                raise
            raise errors.LoginFailed(self.url, f"refused the OAuth keys ({error.code})") from None
        if "anon" in found["userinfo"] or "temp" in found["userinfo"]:
            raise errors.LoginFailed(self.url, "did not keep the login")
        if "apihighlimits" in found["userinfo"].get("rights", ()):
            self._most_names = NAMES_WITH_HIGH_LIMITS
        return dict(found["userinfo"])

    def configured_login(self) -> Login:
        """The operator's login: from the environment, else from user-config.py and its password file."""
        self._settings.require_trust()
        if login := login_from_environment():
            return login
        pywikibot = self._pywikibot
        if len(keys := pywikibot.comms.http.get_authentication(self.url) or ()) == 4:
            return OAuth(tuple(keys))
        if not (code := SITE_CODES.get(urlsplit(self.url).hostname or "")):
            raise UsageError(
                f"no login is set up for {self.url}: set BORDERBOT_USERNAME and BORDERBOT_PASSWORD. "
                "A password in user-config.py is sent to Wikidata only"
            )
        try:
            with warnings.catch_warnings(action="ignore"):
                manager = pywikibot.login.LoginManager(site=pywikibot.site.BaseSite(code, "wikidata"))
        except pywikibot.exceptions.NoUsernameError:
            raise UsageError(f"no login is set up: {HOW_TO_LOG_IN}{ignored_config_hint(self._settings)}") from None
        except (OSError, TypeError, ValueError) as error:
            raise UsageError(f"{pywikibot.config.password_file}: {error}") from None
        if not manager.password:
            raise UsageError(f"no password is set up for {manager.username}: {HOW_TO_LOG_IN}")
        return BotPassword(manager.login_name, manager.password)

    def _send(self, action: str, form: str) -> requests.Response:
        get = action in READ_ACTIONS and len(form) <= LONGEST_GET
        headers = {"user-agent": f"{self._agent} Pywikibot/{self._pywikibot.__version__}"}
        self._pywikibot.config.socket_timeout = (min(10, self._wikis.timeout), self._wikis.timeout)
        response = self._pywikibot.comms.http.fetch(
            self.url,
            method="GET" if get else "POST",
            headers=headers if get else headers | {"Content-Type": "application/x-www-form-urlencoded"},
            auth=self._oauth,
            cookies=self._cookies,
            charset="utf-8",
            allow_redirects=False,  # a redirect would turn a write into a GET, or carry a password elsewhere
            default_error_handling=False,
            **{"params" if get else "data": form},
        )
        if isinstance(response, requests.Response):
            self._served_in = response.elapsed.total_seconds()
            self._client.served_in(self._served_in)
            extract_cookies_to_jar(self._cookies, response.request, response.raw)  # type: ignore[no-untyped-call]
            return response
        if response.args and isinstance(response.args[0], MaxRetryError):
            raise errors.unreachable(self.url, response.args[0].reason)
        raise errors.NoReply(self.url, f"gave no complete reply ({type(response).__name__})")


def _form(params: Mapping[str, Value]) -> dict[str, str]:
    return {
        name: "1" if value is True else "|".join(value) if not isinstance(value, str | int | float) else str(value)
        for name, value in {**params, "format": "json"}.items()
        if value is not None and value is not False
    }
