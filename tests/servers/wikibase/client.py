"""A person at the public API, of the stand-in or of a real Wikibase."""

import json

import requests
import tenacity

from tests.servers.wikibase.state import HUMAN, PASSWORD


class Refusal(Exception):
    pass


class Client:
    def __init__(self, api_url, login=HUMAN, password=PASSWORD):
        self._api_url, self._http = api_url, requests.Session()
        self._http.headers["User-Agent"] = "borderbot-tests"
        token = self.read("query", meta="tokens", type="login")["query"]["tokens"]["logintoken"]
        result = self.read("login", lgname=login, lgpassword=password, lgtoken=token)["login"]
        if result["result"] != "Success":
            raise Refusal(f"{login} cannot log in: {result}")
        self.name = result["lgusername"]
        self._token = self.read("query", meta="tokens")["query"]["tokens"]["csrftoken"]

    def read(self, action, **params):
        """Dicts and lists among the parameters are sent as JSON."""
        params = {key: json.dumps(value) if isinstance(value, dict | list) else value for key, value in params.items()}
        reply = self._http.post(self._api_url, {"action": action, "format": "json", **params}, timeout=60).json()
        if "error" in reply:
            raise Refusal(reply["error"])
        return reply

    @tenacity.retry(  # a real wiki limits the rate of edits, and on SQLite turns away one of two at the same instant
        retry=tenacity.retry_if_exception_message(match=r".*(actionthrottled|ratelimited|internal_api_error_DB)"),
        stop=tenacity.stop_after_delay(65),
        wait=tenacity.wait_fixed(1),
        reraise=True,
    )
    def write(self, action, **params):
        return self.read(action, token=self._token, **params)

    def entity(self, entity_id):
        return self.read("wbgetentities", ids=entity_id)["entities"][entity_id]

    def history(self, entity_id):
        """Newest first."""
        asked = {"titles": self.entity(entity_id)["title"], "rvprop": "ids|user|comment", "rvlimit": "max"}
        return self.read("query", prop="revisions", formatversion=2, **asked)["query"]["pages"][0]["revisions"]
