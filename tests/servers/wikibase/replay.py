"""Replay recorded Wikibase traffic against the stand-in: python -m tests.servers.wikibase.replay FOLDER

Each file in the folder holds a scenario's `exchanges`: an actor, a request and the real wiki's response. An entity
is seeded as it first appears. A reply agrees when it has the recorded error code, messages, warnings, revision ids,
authors, labels and statements. Hashes and generated statement ids are compared up to renaming.
"""

import argparse
import json
import re
from pathlib import Path

from tests.servers.wikibase import faults, site
from tests.servers.wikibase.server import Request, Wikibase
from tests.servers.wikibase.state import PASSWORD, Session

DATATYPES = {
    "P1": "wikibase-item",
    "P2": "wikibase-item",
    "P3": "string",
    "P4": "url",
    "P5": "time",
    "P6": "quantity",
    "P7": "globe-coordinate",
}
NAMES = re.compile(r"[0-9a-f]{40}|Q\d+\$[0-9A-F-]{36}")


def _entity(entity):
    if "missing" in entity:
        return entity
    return {key: entity.get(key) for key in ("id", "lastrevid", "nochange", "redirects", "labels", "claims")}


def outcome(body):
    """The part of a reply that a client can act on."""
    if error := body.get("error"):
        return {"error": error["code"], "messages": [message["name"] for message in error.get("messages", [])]}
    pages = body.get("query", {}).get("pages", {}).values()
    return {
        "warnings": [
            each["name"] for module in body.get("warnings", {}).values() for each in module.get("messages", [])
        ],
        "entities": {key: _entity(entity) for key, entity in body.get("entities", {}).items()},
        "entity": _entity(body["entity"]) if "claims" in body.get("entity", {}) else None,
        "revid": body.get("edit", {}).get("newrevid") or body.get("entity", body.get("pageinfo", {})).get("lastrevid"),
        "history": [[each.get(key) for key in ("revid", "parentid", "user")] for p in pages for each in p["revisions"]],
        "user": body.get("login", {}).get("lgusername") or body.get("query", {}).get("userinfo", {}).get("name"),
    } | {key: body.get(key) for key in ("claim", "claims", "reference", "from", "to")}


class Replay:
    def __init__(self, wiki, exchanges):
        self.wiki, self.exchanges, self.names, self.seeded = wiki, exchanges, {}, set(DATATYPES)
        wiki.groups["QualBot"] = {"bot"}
        for prop, datatype in DATATYPES.items():  # the properties and items that all scenarios share
            wiki.add_property(prop, datatype)
        for number in range(1, 6):
            wiki.add_entity({"id": f"Q{number}"})

    def _prepare(self, exchange):
        """Set up what the recording's operator did outside the API, and return the actor's cookie."""
        wiki, recorded, params = self.wiki, exchange["response"]["body"], exchange["request"]["params"]
        for key, entity in recorded.get("entities", {}).items():
            if key not in self.seeded and "missing" not in entity:
                self.seeded.add(key)
                if page := wiki.page(entity["id"]):
                    del wiki.pages[page.title]
                wiki.add_entity(entity)
                if key != entity["id"]:  # a merge empties the item, then redirects it
                    wiki.add_entity({"id": key})
                    wiki.add_redirect(key, entity["id"])
        error = recorded.get("error", {})
        wiki.lag, wiki.read_only = error.get("lag", 0), error.get("code") == "readonly"
        if "actionthrottledtext" in json.dumps(error):
            wiki.inject(faults.throttled)
        login = exchange["actor"].replace(" (pywikibot)", "@task")
        key = re.sub(r"\W", "", exchange["actor"])
        if key not in wiki.sessions or params["action"] == "login":
            anonymous = login == "anonymous" or "anon" in recorded.get("query", {}).get("userinfo", {})
            wiki.sessions[key] = Session() if anonymous and params["action"] != "login" else wiki.new_session(login)
        return key

    def _send(self, exchange):
        key = self._prepare(exchange)
        recorded = exchange["response"]["body"]
        params = {
            name: NAMES.sub(lambda match: self.names.get(match[0], match[0]), str(value))
            for name, value in exchange["request"]["params"].items()
        }
        if recorded.get("error", {}).get("code") != "badtoken":  # the recordings mask tokens and passwords
            params["token"] = self.wiki.sessions[key].token
        params |= {"lgtoken": site.LOGIN_TOKEN, "lgpassword": PASSWORD}
        request = Request(exchange["request"]["method"], params, {"cookie": f"{self.wiki.cookie_name}={key}"})
        return json.loads(self.wiki.receive(request).body)

    def first_difference(self):
        for number, exchange in enumerate(self.exchanges, 1):
            replies = exchange["response"]["body"], self._send(exchange)
            recorded, given = (json.dumps(outcome(reply), sort_keys=True) for reply in replies)
            if NAMES.sub("#", recorded) != NAMES.sub("#", given):
                return f"exchange {number}\n  recorded {recorded}\n  given    {given}"
            self.names |= zip(NAMES.findall(recorded), NAMES.findall(given), strict=True)
        return None


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    agreed, sent = [], []
    for path in sorted(parser.parse_args().folder.glob("*.json")):
        exchanges = json.loads(path.read_text(encoding="utf-8"))["exchanges"]
        actions = {exchange["request"].get("params", {}).get("action") for exchange in exchanges}
        if None in actions:
            print(f"{path.stem}: left out, since it goes beyond the Action API")
            continue
        with Wikibase() as wiki:
            difference = Replay(wiki, exchanges).first_difference()
        if difference:
            print(f"{path.stem}: differs at {difference}")
        agreed.append(not difference)
        sent += [not difference] * ("wbeditentity" in actions)
    print(f"{sum(agreed)} of {len(agreed)} scenarios agree, and {sum(sent)} of the {len(sent)} that use wbeditentity")
    return 0 if agreed and all(agreed) else 1


if __name__ == "__main__":
    raise SystemExit(main())
