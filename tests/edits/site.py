"""The wiki of the write tests, set up and inspected through its public API alone, so that it can be a real one."""

import json
import os
import secrets
from contextlib import contextmanager
from dataclasses import dataclass

import pytest
import requests

from bot.domain.evidence import Hierarchy, Quote, Stance
from bot.domain.places import Place
from bot.domain.proposals import READER, Proposal, TaskName
from bot.domain.statement_json import entity_in, find_statement, item_snak, snak, statements_of
from bot.domain.wikidata_ids import Vocabulary
from tests import factories
from tests.servers.wikibase import ADMIN, BOT, HUMAN, PASSWORD, Client, Proxy, Wikibase

DATATYPES = dict.fromkeys(
    ("shares_border", "direction", "plain_direction", "located_in", "imported_from", "inferred_from"), "wikibase-item"
)
DATATYPES |= dict.fromkeys(("stated_in", "heuristic"), "wikibase-item")
DATATYPES |= {"import_url": "url", "retrieved": "time", "end_time": "time", "dissolved": "time"}
POINTS = ("north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest")
UNUSED = 9_000_000


def _login(env, role, default):
    return env.get(f"BORDERBOT_TEST_{role}", default), env.get(f"BORDERBOT_TEST_{role}_PASSWORD", PASSWORD)


class Wiki:
    """Three accounts and a vocabulary. Ids that BORDERBOT_TEST_IDS does not give are created."""

    def __init__(self, api_url, env, stand_in=None):
        self.stand_in = stand_in  # for what only an older version of the wiki could have stored
        self.api_url, self.bot_login = api_url, _login(env, "BOT", BOT)
        self.bot_name = Client(api_url, *self.bot_login).name  # as the wiki spells it
        self.human_login = _login(env, "HUMAN", HUMAN)
        self.human, self.admin = Client(api_url, *self.human_login), Client(api_url, *_login(env, "ADMIN", ADMIN))
        given = json.loads(env.get("BORDERBOT_TEST_IDS", "{}"))
        # On another wiki P17 or P31 means something else, and may be a property that the tests have just made.
        self.ids = {name: f"P{UNUSED + int(id_[1:])}" for name, id_ in Vocabulary() if str(id_)[0] == "P"}
        self.ids |= {name: self.new_item() for name in ("from_coordinates", "from_shapes")}
        self.ids |= {name: given.get(name) or self.new_property(datatype) for name, datatype in DATATYPES.items()}
        for group, names in ("points", POINTS), ("wikipedias", ("enwiki", "dewiki")):
            self.ids[group] = {name: given.get(group, {}).get(name) or self.new_item() for name in names}
        self.note = self.new_property("string")  # for what people add

    def new_property(self, datatype):
        label = {"language": "en", "value": f"borderbot test {secrets.token_hex(6)}"}
        data = {"datatype": datatype, "labels": {"en": label}}
        return self.admin.write("wbeditentity", new="property", data=data)["entity"]["id"]

    def new_item(self, *claims):
        data = {"labels": {"en": {"language": "en", "value": "borderbot test"}}, "claims": list(claims)}
        return self.admin.write("wbeditentity", new="item", data=data)["entity"]["id"]


@contextmanager
def open_wiki():
    """The Wikibase that BORDERBOT_TEST_WIKIBASE names, or else the stand-in."""
    if api_url := os.environ.get("BORDERBOT_TEST_WIKIBASE"):
        yield Wiki(api_url, os.environ)
    else:
        with Wikibase() as stand_in:
            yield Wiki(stand_in.api_url, {}, stand_in)


def claim(property_id, item, **fields):
    return {"type": "statement", "rank": "normal", "mainsnak": item_snak(property_id, item), **fields}


def item_value(item):
    return item_snak("", item)["datavalue"]["value"]


@dataclass
class Site:
    """The wiki behind a proxy that injects faults, and a Wikipedia. Only the bot goes through the proxy."""

    wiki: Wiki
    front: Proxy
    wikipedia: Wikibase

    def __post_init__(self):
        self.human, self.admin, self.ids = self.wiki.human, self.wiki.admin, dict(self.wiki.ids)
        self._pages = f"User:{self.wiki.bot_name}/{secrets.token_hex(4)}"
        self.stop_page, self.exclusion_page = f"{self._pages}/stop", f"{self._pages}/exclusions"

    def environment(self):
        wikis = {"WIKIBASE": self.front.api_url, "CONTACT": "operator@example.org", "RETRY_WAIT": "0"}
        wikis["PAUSE_AFTER_SLOW"] = "0"
        wikis["WIKIPEDIAS"] = json.dumps(dict.fromkeys(("enwiki", "dewiki"), self.wikipedia.api_url))
        editing = {"PER_MINUTE": "60000", "STOP_PAGE": self.stop_page, "EXCLUSION_PAGE": self.exclusion_page}
        variables = {f"WIKIS__{name}": value for name, value in wikis.items()}
        variables |= {f"EDITING__{name}": value for name, value in editing.items()}
        variables |= {"IDS": json.dumps(self.ids), "USERNAME": self.wiki.bot_login[0]}
        return {
            f"BORDERBOT_{name}": value for name, value in (variables | {"PASSWORD": self.wiki.bot_login[1]}).items()
        }

    def borders(self, *directions, **fields):
        """A new place with a new neighbour in each direction, its article, and a proposal for each border."""
        neighbours = [self.wiki.new_item() for _ in directions]
        subject = self.wiki.new_item(*(claim(self.ids["shares_border"], each) for each in neighbours))
        statements = statements_of(self.human.entity(subject), self.ids["shares_border"])
        proposals = [
            factories.proposal(
                subject, target, where.split(), (f"Arden {subject}", f"Brill {target}"), statement=each["id"], **fields
            )
            for target, where, each in zip(neighbours, directions, statements, strict=True)
        ]
        self.publish(f"Arden {subject}", subject, *(each.quotes[0].sentence for each in proposals))
        return proposals

    def part_of(self, *existing):
        """A new village that lies in the `existing` units, its article, and the proposal of a new municipality."""
        target = Place(self.wiki.new_item(), "Oberau")
        subject = Place(self.wiki.new_item(*(claim(self.ids["located_in"], each) for each in existing)), "Unterau")
        title, sentence = f"Unterau {subject.id}", "Unterau ist ein Ortsteil der Gemeinde Oberau."
        quote = Quote("dewiki", title, self.publish(title, subject.id, sentence), sentence, stance=Stance.SOURCE)
        hierarchy = Hierarchy((target,), existing, stance=Stance.AGREES)
        return Proposal(TaskName.PART_OF, subject, target, confidence=0.999, evidence=(quote, hierarchy), reader=READER)

    def needs_the_stand_in(self):
        if not self.wiki.stand_in:
            pytest.skip("a real wiki cannot be set up for this through its API")

    def publish(self, title, item, *sentences):
        return self.wikipedia.add_page(title, " ".join(sentences), item)

    def statement(self, proposal):
        """The statement that a proposal is about, as the wiki has it now."""
        entity = self.human.entity(proposal.subject.id)
        if proposal.statement:
            return find_statement(entity, proposal.statement)
        parents = statements_of(entity, self.ids["located_in"])
        (statement,) = [each for each in parents if entity_in(each["mainsnak"]) == proposal.target.id] or [None]
        return statement

    def directions(self, proposal):
        names = {item: name for name, item in self.ids["points"].items()}
        qualifiers = (self.statement(proposal) or {}).get("qualifiers", {})
        return [names[entity_in(each)] for each in qualifiers.get(self.ids["direction"], [])]

    def bot_references(self, proposal):
        references = (self.statement(proposal) or {}).get("references", [])
        return [each for each in references if self.ids["import_url"] in each["snaks"]]

    def notes(self, proposal):
        """What people have noted on the statement, in qualifiers and in references."""
        statement = self.statement(proposal)
        groups = [statement.get("qualifiers", {}), *(each["snaks"] for each in statement.get("references", []))]
        return [each["datavalue"]["value"] for group in groups for each in group.get(self.wiki.note, [])]

    def bot_edits(self, item):
        """Oldest first."""
        return [each for each in reversed(self.human.history(item)) if each["user"] == self.wiki.bot_name]

    # What a person does

    def set_label(self, proposal, text="theirs"):
        self.human.write("wbsetlabel", id=proposal.subject.id, language="en", value=text)

    def add_qualifier(self, proposal, text="theirs"):
        self.qualify(proposal, self.wiki.note, text)

    def add_direction(self, proposal, direction):
        self.qualify(proposal, self.ids["direction"], item_value(self.ids["points"][direction]))

    def qualify(self, proposal, property_id, value):
        guid = self.statement(proposal)["id"]
        self.human.write("wbsetqualifier", claim=guid, property=property_id, snaktype="value", value=json.dumps(value))

    def remove_directions(self, proposal):
        hashes = [each["hash"] for each in self.statement(proposal)["qualifiers"][self.ids["direction"]]]
        self.human.write("wbremovequalifiers", claim=proposal.statement, qualifiers="|".join(hashes))

    def add_reference(self, proposal, text="theirs"):
        snaks = {self.wiki.note: [snak(self.wiki.note, "string", text)]}
        self.human.write("wbsetreference", statement=self.statement(proposal)["id"], snaks=snaks)

    def remove_statement(self, proposal):
        self.human.write("wbremoveclaims", claim=self.statement(proposal)["id"])

    def change_value(self, proposal, item):
        self.human.write("wbsetclaimvalue", claim=proposal.statement, snaktype="value", value=item_value(item))

    def deprecate(self, proposal):
        self.human.write("wbsetclaim", claim=self.statement(proposal) | {"rank": "deprecated"})

    def add_claim(self, entity_id, statement):
        self.human.write("wbeditentity", id=entity_id, data={"claims": [statement]})

    def write_page(self, title, text):
        self.human.write("edit", title=title, text=text)

    def merge_away(self, item):
        self.human.write("wbmergeitems", fromid=item, toid=self.wiki.new_item())

    def administer(self, action, item, **params):
        self.admin.write(action, title=self.human.entity(item)["title"], **params)

    def end_session(self, request):
        """Log out the session that sent this write."""
        form = {"action": "logout", "token": request.params["token"], "format": "json"}
        requests.post(self.wiki.api_url, form, headers={"cookie": request.headers["cookie"]}, timeout=60)


@contextmanager
def open_site(wiki):
    with Proxy(wiki.api_url) as front, Wikibase() as wikipedia:
        yield Site(wiki, front, wikipedia)


def cite(site, border, value):
    site.human.write("wbsetreference", statement=border.statement, snaks={value["property"]: [value]})


def deleted_item(site, border):
    cite(site, border, item_snak(site.ids["imported_from"], gone := site.wiki.new_item()))
    site.administer("delete", gone)
    return gone
