"""The Wikibase that is edited. Every request is a single attempt; `patience` decides what is repeated."""

import json
import time
from collections.abc import Collection, Iterator
from typing import NamedTuple

from bot.domain.edits import Edit
from bot.domain.errors import Failure
from bot.domain.outcomes import Deleted, Merged, Outcome, Setback, Unanswered
from bot.domain.statements import Json
from bot.domain.stopping import Stop, Stopped
from bot.settings import Settings
from bot.sources.live.api import BATCH, Value, Wiki

WIND_DOWN = 6
"""Seconds after a stop in which requests still start, to check and repair the edit in hand."""


class Revision(NamedTuple):
    id: int
    parent: int
    user: str
    comment: str
    size: int


def open_wiki(url: str, settings: Settings, stop: Stop) -> Wiki:
    """A read that waited and tried again by itself would leave everything read before it out of date."""
    return Wiki(url, settings.model_copy(update={"wikis": settings.wikis.model_copy(update={"attempts": 1})}), stop)


def absence(entity: Json, asked: str) -> Outcome | None:
    if "missing" in entity:
        return Deleted(f"{asked} no longer exists")
    return Merged(f"{asked} is now {entity['id']}") if entity["id"] != asked else None


class Repository:
    def __init__(self, settings: Settings, stop: Stop) -> None:
        self._wiki = open_wiki(settings.wikis.wikibase, settings, stop)
        self._login = self._wiki.configured_login()
        self._editing, self._stop = settings.editing, stop
        self._stopped_at: float | None = None
        self._token = self.account = ""

    @property
    def wiki(self) -> Wiki:
        if self._stop:
            self._stopped_at = self._stopped_at or time.monotonic()
            if time.monotonic() - self._stopped_at > WIND_DOWN:
                raise Stopped
        return self._wiki

    def log_in(self) -> None:
        """Start a session unless there is one."""
        if self._token:
            return
        user = self.wiki.log_in(self._login)
        if "edit" not in user["rights"]:
            raise Failure(f"{user['name']} may not edit: its login needs the grant “Edit existing pages”")
        if self._editing.bot_flag and "bot" not in user["rights"]:
            raise Failure(
                f"editing.bot_flag is set, but {user['name']} has no bot right: the account needs the flag, "
                "and its bot password or OAuth consumer the grant for high-volume editing"
            )
        self.account, self._token = user["name"], self.wiki.token()

    def forget_session(self) -> None:
        self._token = ""

    def entity(self, id_: str) -> Json:
        """With its statements. A merged item answers as its target, and a deleted one as `missing`."""
        return self.entities([id_], "info|claims")[id_]

    def entities(self, ids: Collection[str], props: str = "info") -> dict[str, Json]:
        found: dict[str, Json] = {}
        while wanted := sorted(set(ids) - found.keys())[:BATCH]:  # a reply leaves out what passes its size cap
            given = self.wiki.read("wbgetentities", ids=wanted, props=props).get("entities") or {}
            if not given.keys() & set(wanted):
                raise Setback(Unanswered(f"the wiki does not give {wanted[0]}"))
            found |= given
        return found

    def revisions(self, page: int, since: int | None = None) -> list[Revision]:
        """Newest first, back to and including `since`. Empty if the page was deleted."""
        listed = self._revisions(pageids=page, rvprop="ids|user|comment|size", rvlimit="max", rvendid=since)
        return [
            Revision(each["revid"], each["parentid"], each.get("user", ""), each.get("comment", ""), each["size"])
            for each in listed
        ]

    def contents(self, revisions: Collection[int]) -> Iterator[Json]:
        """The entity at each of these revisions, except those that an administrator has hidden."""
        ids = [str(each) for each in sorted(revisions)]
        for start in range(0, len(ids), BATCH):
            for each in self._revisions(revids=ids[start : start + BATCH], rvprop="ids|content", rvslots="main"):
                if text := each.get("slots", {}).get("main", {}).get("content"):
                    yield json.loads(text) | {"lastrevid": each["revid"]}

    def save(self, edit: Edit) -> int | None:
        """Send the edit, once. Returns the new revision; None if the wiki saw no change in it."""
        claims = [step.after or {"id": step.statement, "remove": ""} for step in edit.steps]
        assertions = {"assert": "bot" if self._editing.bot_flag else "user", "assertuser": edit.account}
        entity = self.wiki.write(
            "wbeditentity",
            id=edit.item,
            baserevid=edit.base,
            data=json.dumps({"claims": claims}),
            summary=edit.summary,
            bot=True,
            maxlag=self._editing.maxlag,
            **assertions,
            token=self._token,  # last, so that a request cut short is refused
        ).get("entity", {})
        if "lastrevid" not in entity:
            raise Setback(Unanswered("the reply names no revision"))
        return None if "nochange" in entity else int(entity["lastrevid"])

    def _revisions(self, **params: Value) -> Iterator[Json]:
        for part in self.wiki.query(prop="revisions", **params):
            for page in part.get("pages", ()):
                yield from page.get("revisions", ())
