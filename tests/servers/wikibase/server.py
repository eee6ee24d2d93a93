"""The HTTP side: a front that records requests and injects faults, before the stand-in or a real wiki."""

import re
import secrets
import socket
import threading
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urljoin, urlsplit

import urllib3

from tests.servers.wikibase import content, faults, index, reads, site, writes
from tests.servers.wikibase.errors import ApiError
from tests.servers.wikibase.faults import Reply
from tests.servers.wikibase.state import BOT, OAUTH, PASSWORD, Session, State


@dataclass
class Request:
    method: str
    params: dict
    headers: dict  # names in lower case
    script: str = "api.php"

    @property
    def action(self):
        return self.params.get("action")


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):  # clients time out and get killed
            super().handle()

    def do_POST(self):
        length = int(self.headers.get("Content-Length", 0))
        body = self.rfile.read(length)
        params = dict(parse_qsl(f"{urlsplit(self.path).query}&{body.decode()}", keep_blank_values=True))
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.command, params, headers, urlsplit(self.path).path.rpartition("/")[2])
        reply = self.server.front.receive(request) if len(body) == length else None
        if reply is None:
            self.close_connection = True
            return
        self.send_response(reply.status)
        for header in [*reply.headers, ("Content-Length", str(len(reply.body)))]:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(reply.body)

    def do_GET(self):
        self.do_POST()

    def log_message(self, *_):
        pass


class Front:
    """Serves on a free loopback port inside a `with` block. Any path but index.php is the API."""

    def __init__(self):
        self.requests = []
        self._faults = []
        self._lock = threading.RLock()

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.front = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.api_url = f"{self.url}/w/api.php"
        self.cookie_name = f"session{self._server.server_port}"  # cookies ignore ports
        threading.Thread(target=self._server.serve_forever, args=(0.1,), daemon=True).start()
        return self

    def __exit__(self, *_):
        with suppress(OSError):  # on Linux this wakes the server, which otherwise notices after 0.1 s
            self._server.socket.shutdown(socket.SHUT_RDWR)
        self._server.shutdown()
        self._server.server_close()

    @property
    def writes(self):
        return [request for request in self.requests if request.action in writes.ACTIONS]

    def inject(self, fault, action=None, times=1, when=lambda request: True):
        """Meet the next `times` matching requests (all, if None) with a fault. Faults that match together nest."""
        self._faults.append({"fault": fault, "action": action, "times": times, "when": when})

    def clear_faults(self):
        self._faults.clear()

    def receive(self, request):
        answer = partial(self.answer, request)
        with self._lock:
            self.requests.append(request)
            for rule in reversed(self._faults):
                if rule["times"] != 0 and rule["action"] in (None, request.action) and rule["when"](request):
                    rule["times"] = rule["times"] and rule["times"] - 1
                    answer = partial(rule["fault"], answer)
        return answer()


class Proxy(Front):
    """Passes requests on to the wiki at `api_url`, so that faults can be injected before a real one too."""

    def __init__(self, api_url):
        super().__init__()
        self._upstream, self._connections = api_url, urllib3.PoolManager(maxsize=8, timeout=60)

    def __exit__(self, *_):
        super().__exit__()
        self._connections.clear()

    def answer(self, request):
        headers = {name: value for name, value in request.headers.items() if name in ("cookie", "user-agent")}
        form = {"encode_multipart": False} if request.method == "POST" else {}
        url = urljoin(self._upstream, request.script) if request.script == "index.php" else self._upstream
        response = self._connections.request(request.method, url, fields=request.params, headers=headers, **form)
        passed = [
            (name, re.sub(r"(?i); *(domain=[^;]*|secure)", "", value) if name.lower() == "set-cookie" else value)
            for name, value in response.headers.items()
            if name.lower() in ("content-type", "set-cookie", "retry-after")
        ]
        return Reply(response.data, response.status, passed)


class Wikibase(Front, State):
    def __init__(self):
        Front.__init__(self)
        State.__init__(self)
        self.query_service_lag = 0  # seconds
        self.rows_per_list = 500

    def answer(self, request):
        with self._lock:
            if request.script == "index.php":
                return index.show(self, request.params)
            maxlag = float(request.params.get("maxlag", "inf"))
            if self.query_service_lag / 60 > max(maxlag, self.lag):
                return faults.query_service_lag(self.query_service_lag)(None)
            if self.lag > maxlag:
                return faults.maxlag(self.lag)(None)
            try:
                if request.action == "login":
                    return self._login(request)
                return Reply.of(content.in_nfc(self.call(self._session(request), request.params, request.method)))
            except ApiError as error:
                return Reply.of({"error": error.body})

    def new_session(self, login):
        """A bot password named `lowvol` lacks the high-volume grant, and with it the bot right; `basic`, any."""
        user, _, suffix = login.partition("@")
        rights = {"read", "writeapi"} if suffix == "basic" else {"read", "edit", "writeapi"}
        if "bot" in self.groups[user] and suffix != "lowvol":
            rights |= {"bot", "apihighlimits"}
        if "sysop" in self.groups[user]:
            rights |= {*writes.ADMIN_ACTIONS, "editprotected"}
        if self.groups[user]:
            rights.add("editsemiprotected")
        return Session(user, frozenset(rights), secrets.token_hex(16) + "+\\")

    def _session(self, request):
        if authorization := request.headers.get("authorization"):
            if f'oauth_token="{OAUTH[2]}"' not in authorization:
                raise ApiError("mwoauth-invalid-authorization")
            return self.sessions.setdefault("oauth", self.new_session(BOT))
        cookie = re.search(rf"{self.cookie_name}=(\w+)", request.headers.get("cookie", ""))
        return self.sessions.get(cookie and cookie[1], Session())

    def _login(self, request):
        name, password, token = (request.params.get(f"lg{each}", "") for each in ("name", "password", "token"))
        if token != site.LOGIN_TOKEN or request.method != "POST":
            return Reply.of({"login": {"result": "WrongToken"}})
        if password != PASSWORD or name.partition("@")[0] not in self.groups:
            return Reply.of({"login": {"result": "Failed", "reason": "Incorrect username or password entered."}})
        key = secrets.token_hex(16)
        self.sessions[key] = session = self.new_session(name)
        cookie = ("Set-Cookie", f"{self.cookie_name}={key}; path=/; HttpOnly")
        return Reply.of({"login": {"result": "Success", "lgusername": session.user}}, cookie)

    def call(self, session, params, method="POST"):
        action = params.get("action")
        if params.get("assert") == "user" and not session.user:
            raise ApiError("assertuserfailed")
        if params.get("assert") == "bot" and "bot" not in session.rights:
            raise ApiError("assertbotfailed")
        if params.get("assertuser", session.user) != session.user:
            raise ApiError("assertnameduserfailed")
        if action in reads.ACTIONS:
            return reads.ACTIONS[action](self, session, params)
        if action not in site.POSTED:
            raise ApiError("badvalue", info=f'Unrecognized value for parameter "action": {action}.')
        if method != "POST":
            raise ApiError("mustbeposted")
        if params.get("token") != session.token:
            raise ApiError("badtoken")
        if action == "logout":
            vars(session).update(vars(Session()))
            return {}
        if self.read_only:
            raise ApiError("readonly", readonlyreason="Maintenance")
        if params.get("tags"):
            raise ApiError("badtags")
        if action in writes.ADMIN_ACTIONS and action not in session.rights:
            raise ApiError("permissiondenied")
        return writes.ACTIONS[action](self, session, params)
