"""The Wikibase that is edited. Every request is a single attempt; `errors_and_retries` decides what is repeated."""

import json
import time
from collections.abc import Collection, Iterator
from typing import NamedTuple

from bot.domain.age_rule import AgeRule
from bot.domain.edit_outcomes import Deleted, Merged, Outcome, Protected, SemiProtected, Setback, Unanswered
from bot.domain.edits import Edit, Step
from bot.domain.statement_json import Json, qualifiers_of
from bot.settings import Settings
from bot.util.chunks import chunked
from bot.util.errors import Failure
from bot.util.stopping import Stop, Stopped
from bot.wiki.api import NAMES_PER_REQUEST, Value, Wiki
from bot.wiki.older_revisions import revision_at_cutoff, was_reverted
from bot.wiki.pages import revisions_in, text_of

WIND_DOWN = 6
"""Seconds after a stop in which requests still start, to check and repair the edit in hand."""

SEMI_PROTECTED = "editsemiprotected"
RIGHT_FOR_LEVEL = {"autoconfirmed": SEMI_PROTECTED, "sysop": "editprotected"}
"""Any other level of protection is itself the name of the right."""
HOW_TO_GET_CONFIRMED = (
    "an account may edit such items once it is autoconfirmed (on Wikidata after 4 days and 50 edits); "
    "to start sooner, ask an administrator for the group “confirmed”"
)


class Revision(NamedTuple):
    id: int
    parent: int
    user: str
    comment: str
    size: int
    hidden: bool = False
    """Whether an administrator has hidden its content."""


class MergedItem(NamedTuple):
    id: str
    page: int
    into: int
    """The page that it redirects to."""


def without_retries(settings: Settings) -> Settings:
    """No single read is retried while editing: after a wait, all that was read before would be out of date."""
    return settings.model_copy(update={"wikis": settings.wikis.model_copy(update={"attempts": 1})})


def open_wiki(url: str, settings: Settings, stop: Stop) -> Wiki:
    return Wiki(url, without_retries(settings), stop)


def deleted_or_merged(entity: Json, asked: str) -> Outcome | None:
    if "missing" in entity:
        return Deleted(f"{asked} no longer exists")
    return Merged(f"{asked} is now {entity['id']}") if entity["id"] != asked else None


class Reader:
    """Reads items and their histories. It needs no login."""

    def __init__(self, wiki: Wiki, account: str = "") -> None:
        self._wiki, self.account = wiki, account

    @property
    def wiki(self) -> Wiki:
        return self._wiki

    def entity(self, id_: str) -> Json:
        """The entity with its statements. A merged item answers as its target, and a deleted one as `missing`."""
        return self.entities([id_], "info|claims")[id_]

    def entities(self, ids: Collection[str], props: str = "info", **params: Value) -> dict[str, Json]:
        found: dict[str, Json] = {}
        # A reply leaves out what passes its size cap.
        while wanted := sorted(set(ids) - found.keys())[:NAMES_PER_REQUEST]:
            given = self.wiki.read("wbgetentities", ids=wanted, props=props, **params).get("entities") or {}
            if not given.keys() & set(wanted):
                raise Setback(Unanswered(f"the wiki did not return {wanted[0]}"))
            found |= given
        return found

    def revisions(self, page: int, since: int | None = None) -> Iterator[Revision]:
        """Newest first, back to and including `since`. There are none if the page was deleted."""
        for each in self._revisions(pageids=page, rvprop="ids|user|comment|size|sha1", rvlimit="max", rvendid=since):
            user, comment = each.get("user", ""), each.get("comment", "")
            yield Revision(each["revid"], each["parentid"], user, comment, each["size"], "sha1hidden" in each)

    def merged_into(self, pages: Collection[int]) -> Iterator[MergedItem]:
        """The items that were merged into those on these pages."""
        for ids in chunked(map(str, pages), NAMES_PER_REQUEST):
            parts = self.wiki.query(prop="redirects", rdprop="pageid|title", rdlimit="max", pageids=ids)
            for page in (page for part in parts for page in part.get("pages", ())):
                for each in (each for each in page.get("redirects", ()) if each["ns"] == page["ns"]):
                    yield MergedItem(each["title"].rpartition(":")[2], each["pageid"], page["pageid"])

    def as_it_stood(self, entity: Json, rule: AgeRule) -> Json | None:
        """The entity at the age rule's cutoff; None if it is newer, or that revision was reverted later."""
        revision = revision_at_cutoff(self.wiki, entity["title"], rule) or {}
        text = text_of(revision)
        return json.loads(text) if text and not was_reverted(self.wiki, entity["title"], revision["revid"]) else None

    def contents(self, revisions: Collection[int]) -> Iterator[Json]:
        """The entity at each of these revisions, except those that an administrator has hidden."""
        for ids in chunked(map(str, sorted(revisions)), NAMES_PER_REQUEST):
            for each in self._revisions(revids=ids, rvprop="ids|content", rvslots="main"):
                if text := text_of(each):
                    yield json.loads(text) | {"lastrevid": each["revid"]}

    def _revisions(self, **params: Value) -> Iterator[Json]:
        yield from revisions_in(self.wiki.query(prop="revisions", **params))


class Repository(Reader):
    """Logs in, and edits."""

    def __init__(self, settings: Settings, stop: Stop) -> None:
        super().__init__(open_wiki(settings.wikis.wikibase, settings, stop))
        self._login = self._wiki.configured_login()
        self._editing, self._stop = settings.editing, stop
        self._stopped_at: float | None = None
        self._token = ""
        self._rights: Collection[str] = ()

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
        self.account, self._rights, self._token = user["name"], user["rights"], self.wiki.token()

    def forget_session(self) -> None:
        self._token = ""

    def check_access(self, item: str) -> None:
        """Raise a `Setback` if the wiki lags, or the item is protected or gone. It takes two small requests."""
        info = self.entities([item], maxlag=self._editing.maxlag)[item]
        if gone := deleted_or_merged(info, item):
            raise Setback(gone)
        lacking = self.rights_needed(info["pageid"]).difference(self._rights)
        if lacking == {SEMI_PROTECTED}:
            raise Setback(SemiProtected(f"{item} is semi-protected, and {self.account} is not confirmed yet"))
        if lacking:
            raise Setback(Protected(f"editing {item} needs the user right {min(lacking)}; ask on its talk page"))

    def rights_needed(self, page: int) -> set[str]:
        """What the page's protection asks of an editor."""
        parts = self.wiki.query(prop="info", inprop="protection", pageids=page)
        protections = (
            each for part in parts for found in part.get("pages", ()) for each in found.get("protection", ())
        )
        return {RIGHT_FOR_LEVEL.get(each["level"], each["level"]) for each in protections if each["type"] == "edit"}

    def blocked(self, accounts: Collection[str]) -> set[str]:
        """Those of the accounts that are blocked on the wiki. A name that it does not know is not."""
        found: set[str] = set()
        for names in chunked(sorted(accounts), NAMES_PER_REQUEST):
            for part in self.wiki.query(list="users", ususers=names, usprop="blockinfo"):
                found |= {user["name"] for user in part.get("users", ()) if "blockid" in user}
        return found

    def save(self, edit: Edit) -> int | None:
        """Send the edit, once. Returns the new revision; None if the wiki saw no change in it."""
        action, change = _one_piece(edit.steps[0]) if edit.piecewise else ("wbeditentity", _whole_statements(edit))
        assertions = {"assert": "bot" if self._editing.bot_flag else "user", "assertuser": edit.account}
        reply = self.wiki.write(
            action,
            **change,
            summary=edit.summary,
            bot=True,
            maxlag=self._editing.maxlag,
            **assertions,
            token=self._token,  # last, so that a request cut short is refused
        )
        saved = reply.get("entity") or reply.get("pageinfo", {})
        if "lastrevid" not in saved:
            raise Setback(Unanswered("the reply names no revision"))
        return None if "nochange" in saved else int(saved["lastrevid"])


def _whole_statements(edit: Edit) -> dict[str, str]:
    claims = [step.after or {"id": step.statement, "remove": ""} for step in edit.steps]
    return {"id": edit.item, "baserevid": str(edit.base), "data": json.dumps({"claims": claims})}


def _one_piece(piece: Step) -> tuple[str, dict[str, str]]:
    """The action and its parameters. With no base revision the wiki applies it to the latest, and erases nothing."""
    assert piece.before
    assert piece.after
    if references := _missing(piece.before.get("references", []), piece.after.get("references", [])):
        return "wbremovereferences", {"statement": piece.statement, "references": _hashes(references)}
    if qualifiers := _missing(qualifiers_of(piece.before), qualifiers_of(piece.after)):
        return "wbremovequalifiers", {"claim": piece.statement, "qualifiers": _hashes(qualifiers)}
    (added,) = _missing(qualifiers_of(piece.after), qualifiers_of(piece.before))
    snak = {"property": added["property"], "snaktype": "value", "value": json.dumps(added["datavalue"]["value"])}
    return "wbsetqualifier", {"claim": piece.statement, **snak}


def _missing(these: list[Json], among: list[Json]) -> list[Json]:
    return [each for each in these if each not in among]


def _hashes(pieces: list[Json]) -> str:
    return "|".join(dict.fromkeys(each["hash"] for each in pieces))
