"""What the wiki holds: accounts, sessions, pages and their revisions."""

import itertools
import re
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from tests.servers.wikibase import content

BOT, HUMAN, ADMIN, NEWCOMER = "Borderbot@task", "Human", "Admin", "Newcomer"  # names to log in with
RIGHT_FOR_LEVEL = {"autoconfirmed": "editsemiprotected", "sysop": "editprotected"}
PASSWORD = "stand-in-password-0123456789abcd"  # of every account
OAUTH = ("consumer-key", "consumer-secret", "access-token", "access-secret")  # logs in as the bot
ENTITY_ID = re.compile(r"[QP][1-9]\d*")
NAMESPACES = {-2: "Media", -1: "Special", 0: "", 1: "Talk", 2: "User", 3: "User talk", 4: "Project"}
NAMESPACES |= {5: "Project talk", 6: "File", 7: "File talk", 8: "MediaWiki", 9: "MediaWiki talk", 10: "Template"}
NAMESPACES |= {11: "Template talk", 12: "Help", 13: "Help talk", 14: "Category", 15: "Category talk"}
NAMESPACES |= {120: "Property", 121: "Property talk"}


def now(days_ago=0):
    return (datetime.now(UTC) - timedelta(days=days_ago)).strftime("%Y-%m-%dT%H:%M:%SZ")


@dataclass
class Session:
    user: str | None = None
    rights: frozenset = frozenset()
    token: str = "+\\"


@dataclass
class Revision:
    revid: int
    parentid: int
    user: str
    comment: str
    content: dict | str  # entity JSON, an entity redirect or wikitext; never changed in place
    tags: list = field(default_factory=list)
    bot: bool = False
    timestamp: str = field(default_factory=now)
    hidden: set = field(default_factory=set)  # what an administrator has hidden: content, comment, user


@dataclass
class Page:
    pageid: int
    title: str
    revisions: list = field(default_factory=list)
    protection: str = ""  # the level that editing needs: autoconfirmed or sysop
    wikibase_item: str | None = None

    @property
    def latest(self):
        return self.revisions[-1]

    @property
    def ns(self):
        return next((ns for ns, name in NAMESPACES.items() if self.title.startswith(name + ":")), 0)

    @property
    def redirect(self):
        if isinstance(self.latest.content, dict):
            return self.latest.content.get("redirect")
        match = re.match(r"#REDIRECT\s*\[\[([^\]#]+)", self.latest.content, re.IGNORECASE)
        return match and normal_title(match[1])

    def revision(self, revid):
        return next((revision for revision in self.revisions if revision.revid == int(revid)), None)


def normal_title(title):
    title = title.replace("_", " ").strip()
    return title[:1].upper() + title[1:]


def _title(name):
    return f"Property:{name}" if re.fullmatch(r"P\d+", name) else normal_title(name)


class State:
    def __init__(self):
        self.groups = {"Borderbot": {"bot"}, HUMAN: {"autoconfirmed"}, ADMIN: {"sysop"}, NEWCOMER: set()}  # by account
        self.blocked = set()
        self.sessions = {}
        self.pages = {}
        self.datatypes = {}
        self.lag = 0.0  # seconds, compared with a request's maxlag
        self.read_only = False
        self.size_cap = 12 * 2**20  # bytes of a reply
        self.pages_per_reply = 50  # with content; the rest follow by continuation
        self.last_revid = 0
        self.last_number = {"Q": 0, "P": 0}
        self._pageids = itertools.count(1)

    def page(self, name):
        """The page with this title or entity id, if there is one."""
        return self.pages.get(_title(name))

    def entity(self, entity_id):
        return self.page(entity_id).latest.content

    def save(self, name, new, user=ADMIN, comment="", revid=None, **flags):
        page = self.page(name) or self.pages.setdefault(_title(name), Page(next(self._pageids), _title(name)))
        revid = revid or self.last_revid + 1
        self.last_revid = max(self.last_revid, revid)
        if ENTITY_ID.fullmatch(name):
            self.last_number[name[0]] = max(self.last_number[name[0]], int(name[1:]))
        parentid = page.latest.revid if page.revisions else 0
        page.revisions.append(Revision(revid, parentid, user, comment[:500], new, **flags))
        return page.latest

    def add_property(self, prop, datatype):
        self.add_entity({"id": prop, "datatype": datatype})

    def add_entity(self, entity):
        """Store entity JSON under its own id, unchecked. Its `lastrevid` is kept if the entity is new."""
        entity_id = entity["id"]
        new = content.empty(entity_id) | {part: entity[part] for part in content.TERMS if entity.get(part)}
        if entity_id.startswith("P"):
            new["datatype"] = self.datatypes[entity_id] = entity.get("datatype", "wikibase-item")
        claims = [
            content.normal_statement(each, entity_id, self.datatypes) for each in content.flat(entity.get("claims", {}))
        ]
        new = content.with_statements(new, {statement["id"]: statement for statement in claims})
        revid = None if self.page(entity_id) else entity.get("lastrevid")
        return self.save(entity_id, new, comment="/* wbeditentity-create-item:0| */", revid=revid).revid

    def add_redirect(self, old, new, user=ADMIN):
        comment = f"/* wbcreateredirect:0||{old}|{new} */"
        return self.save(old, {"entity": old, "redirect": new}, user, comment, tags=["mw-new-redirect"]).revid

    def add_page(self, title, wikitext, wikibase_item=None, revid=None, days_ago=365):
        """Create or change a plain page, and return the revision's id. By default it has long passed the age rule."""
        revision = self.save(title, wikitext, revid=revid, timestamp=now(days_ago))
        self.page(title).wikibase_item = wikibase_item or self.page(title).wikibase_item
        return revision.revid

    def expire_sessions(self):
        self.sessions.clear()
