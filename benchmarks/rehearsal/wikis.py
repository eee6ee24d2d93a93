"""The world's wikis, with the real caps on batches and replies. They join ready-made JSON, which costs little."""

import re

from benchmarks.rehearsal.world import World, compact
from tests.servers.wikibase.faults import Reply
from tests.servers.wikibase.server import Front, Request
from tests.servers.wikibase.state import now

BATCH, ROWS, REPLY = 50, 500, 12 * 2**20
HIGH_BATCH = 500
_FLAGGED_BOT = {"tokens": {"logintoken": "+"}, "userinfo": {"name": "Bot", "rights": ["apihighlimits"]}}
LOGGED_IN = compact({"login": {"result": "Success"}, "query": _FLAGGED_BOT})
FIRST_REVISION, REVISIONS_A_PAGE = 1_000_000_000, 100
YESTERDAY, LONG_AGO = now(days_ago=1).encode(), now(days_ago=365).encode()


class GeneratedWiki(Front):
    """`kind` is `wikidata`, `commons` or a Wikipedia's language."""

    def __init__(self, world: World, kind: str) -> None:
        super().__init__()
        self.world, self.kind, self.sent = world, kind, 0
        self.is_logged_in = False

    def answer(self, request: Request) -> Reply:
        params = request.params
        self.is_logged_in |= request.action == "login"
        names = params.get("ids", params.get("titles", "")).split("|")
        if request.action == "login" or "meta" in params:
            body = LOGGED_IN
        elif len(names) > (HIGH_BATCH if self.is_logged_in else BATCH):
            body = compact({"error": {"code": "toomanyvalues"}})
        elif request.action == "wbgetentities":
            body = self._entities(names, info_only=params.get("props") == "info")
        elif request.action == "expandtemplates":
            body = compact({"expandtemplates": {"wikitext": re.sub(r"\{\{\w+\|(\w+).*?}}", r"[[\1]]", params["text"])}})
        elif "revids" in params:
            body = self._revisions([int(id_) - FIRST_REVISION for id_ in params["revids"].split("|")])
        elif "rvstart" in params:
            body = self._revisions([REVISIONS_A_PAGE * self._cell(names[0])])
        elif "bltitle" in params:
            body = self._backlinks(int(params.get("blcontinue", 0)), params["bllimit"])
        else:
            body = self._pages(names, params) if "titles" in params else compact({"query": {}})
        self.sent += len(body)
        return Reply(body)

    def _entities(self, ids: list[str], *, info_only: bool) -> bytes:
        entities, size = [], 0
        for id_ in ids:
            entity = b'"%s":%s' % (id_.encode(), self.world.entity(id_, info_only=info_only))
            if (size := size + len(entity)) > REPLY:
                return b'{"warnings":{"result":"truncated"},"entities":{%s}}' % b",".join(entities)
            entities.append(entity)
        return b'{"entities":{%s}}' % b",".join(entities)

    def _backlinks(self, start: int, limit: str) -> bytes:
        end = start + (ROWS if limit == "max" else min(ROWS, int(limit)))
        pages = [{"pageid": cell, "ns": 0, "title": self.world.ids[cell]} for cell in self.world.cells[start:end]]
        more = {"continue": {"blcontinue": str(end)}} if end < self.world.places else {}
        return compact({"query": {"backlinks": pages}} | more)

    def _pages(self, titles: list[str], params: dict[str, str]) -> bytes:
        targets = {
            title: re.sub(r"^Old | \(town\)$", "", title) if "redirects" in params else title for title in titles
        }
        redirects = [{"from": title, "to": target} for title, target in targets.items() if title != target]
        first, pages, size, more = int(params.get("rvcontinue", 0)), [], 0, b""
        for index, title in enumerate(dict.fromkeys(targets.values())):
            cell = self._cell(title)
            page = {"pageid": index + 1, "ns": 0, "title": title}
            page |= (
                {} if cell is None or self.kind == "commons" else {"pageprops": {"wikibase_item": self.world.ids[cell]}}
            )
            revision = b""
            if cell is not None and "rvprop" in params and index >= first and not more:
                revision = self._revision(
                    cell, self.world.recent_edits(cell, self.kind), with_text="content" in params["rvprop"]
                )
                if (size := size + len(revision)) > REPLY:
                    revision, more = b"", b',"continue":{"rvcontinue":"%d"}' % index
            pages.append(compact(page)[:-1] + revision + b"}")
        return b'{"query":{"redirects":%s,"pages":[%s]}%s}' % (compact(redirects), b",".join(pages), more)

    def _cell(self, title: str) -> int | None:
        return self.world.by_title.get(title.removeprefix("Data:").removesuffix(".map"))

    def _revisions(self, numbers: list[int]) -> bytes:
        pages = (self._revision(*divmod(number, REVISIONS_A_PAGE), with_text=True) for number in numbers)
        return b'{"query":{"pages":[%s]}}' % b",".join(b'{"ns":0%s}' % page for page in pages)

    def _revision(self, cell: int, edits: int, *, with_text: bool) -> bytes:
        """The page after so many of the last week's edits."""
        slots = b""
        if with_text:
            text = self.world.shape(cell) if self.kind == "commons" else self.world.article(cell, self.kind)
            slots = b',"slots":{"main":{"contentmodel":"wikitext","content":%s}}' % text
        id_, saved = FIRST_REVISION + REVISIONS_A_PAGE * cell + edits, YESTERDAY if edits else LONG_AGO
        return b',"revisions":[{"revid":%d,"parentid":%d,"timestamp":"%s"%s}]' % (id_, id_ - 1, saved, slots)
