"""The actions that change the wiki. Each takes the wiki, the session and the parameters."""

import json

from tests.servers.wikibase import content
from tests.servers.wikibase.errors import ApiError, wikibase_error
from tests.servers.wikibase.state import RIGHT_FOR_LEVEL, now

CONFLICT = ("editconflict", "edit-conflict")


def _forbidden(wiki, session, page):
    if session.user in wiki.blocked:
        return "blockedtext"
    needed = page and RIGHT_FOR_LEVEL.get(page.protection)
    return "protectedpagetext" if needed and needed not in session.rights else None


class _Edit:
    """One change to an entity: made to the base revision, then patched onto the latest."""

    def __init__(self, wiki, session, params, entity_id):
        self.wiki, self.session, self.params, self.id = wiki, session, params, entity_id.split("$")[0].upper()
        self.action, self.page = params["action"], wiki.page(self.id)
        if "baserevid" in params:
            self.base = self.page and self.page.revision(params["baserevid"])
            if not self.base:
                raise wikibase_error("nosuchrevid")
        elif not self.page:
            raise ApiError("no-such-entity", "no-such-entity")
        else:
            self.base = self.page.latest
        whole = self.action == "wbeditentity"
        if self.page.redirect and (whole or self.base is self.page.latest):
            raise wikibase_error("unresolved-redirect")
        if self.page.redirect:
            raise wikibase_error("failed-save", "wikibase-save-unresolved-redirect")
        if why := _forbidden(wiki, session, self.page):
            raise wikibase_error(*(("permissiondenied", why) if whole else ("failed-save", why, "permissionserrors")))
        self.entity = dict(self.base.content)
        self.statements = content.statements(self.entity)

    def statement(self, guid):
        if guid not in self.statements:
            raise wikibase_error("no-such-claim")
        return self.statements[guid]

    def snak(self, prop):
        snak = content.parse_snak(prop, self.params["snaktype"], self.params.get("value"), self.wiki.datatypes)
        content.validate(snak, self.wiki)
        return snak

    def put(self, statement, validate=False):
        statement = content.normal_statement(statement, self.id, self.wiki.datatypes)
        if validate:
            if statement["id"].split("$")[0].upper() != self.id:
                raise wikibase_error("modification-failed")
            for snak in content.snaks_of(statement):
                content.validate(snak, self.wiki)
        self.statements[statement["id"]] = statement
        return statement

    def save(self, kind, about=None, **reply):
        self.entity = new = content.with_statements(self.entity, self.statements)
        latest = self.page.latest
        if self.base is not latest:
            wanted = content.diff(self.base.content, new)
            new = content.patched(latest.content, wanted)
            applied = content.diff(latest.content, new)
            clean = len(applied) == len(wanted)
            alone = all(each.user == self.session.user for each in self.page.revisions if each.revid > self.base.revid)
            if not clean and not (alone and applied):
                raise wikibase_error(*CONFLICT)
            if wanted:
                name = "wikibase-conflict-patched" if clean else "wikibase-self-conflict-patched"
                reply["warnings"] = {self.action: {"messages": [{"name": name, "parameters": [], "type": "warning"}]}}
        self.changed = new != latest.content
        if self.changed:
            summary = ", ".join(filter(None, (about and _in_summary(about), self.params.get("summary"))))
            comment = f"/* {self.action}-{kind}| */ {summary}".strip()
            bot = "bot" in self.params and "bot" in self.session.rights
            self.wiki.save(self.id, new, self.session.user or "127.0.0.1", comment, bot=bot)
        return {"pageinfo": {"lastrevid": self.page.latest.revid}, "success": 1, **reply}


def _in_summary(snak):
    value = snak.get("datavalue", {}).get("value", snak["snaktype"])
    is_entity = isinstance(value, dict) and "id" in value
    return f"[[Property:{snak['property']}]]: " + (f"[[{value['id']}]]" if is_entity else str(value))


def wbeditentity(wiki, session, params):
    data = json.loads(params["data"])
    if "new" in params:
        letter = "Q" if params["new"] == "item" else "P"
        entity_id = f"{letter}{wiki.last_number[letter] + 1}"
        for statement in content.flat(data.get("claims", {})):
            for snak in content.snaks_of(statement):
                content.validate(content.normal_snak(snak, wiki.datatypes), wiki)
        revid = wiki.add_entity(data | {"id": entity_id})
        return {"entity": wiki.entity(entity_id) | {"lastrevid": revid}, "success": 1}
    edit = _Edit(wiki, session, params, params["id"])
    if "clear" in params:
        if edit.base is not edit.page.latest:
            raise wikibase_error(*CONFLICT)
        edit.entity, edit.statements = edit.entity | content.empty(edit.id), {}
    for part in content.TERMS:
        edit.entity[part] = edit.entity[part] | (data.get(part) or {})
    for statement in content.flat(data.get("claims", {})):
        if "remove" not in statement:
            edit.put(statement, validate=True)
        elif not edit.statements.pop(statement["id"], None):
            raise wikibase_error("modification-failed")
    reply = edit.save("update:0")
    revision = reply.pop("pageinfo") | ({} if edit.changed else {"nochange": ""})
    return reply | {"entity": edit.entity | revision}  # the base with this change, not what was saved


def wbsetlabel(wiki, session, params):
    edit = _Edit(wiki, session, params, params["id"])
    label = {"language": params["language"], "value": params["value"]}
    edit.entity["labels"] = edit.entity["labels"] | {params["language"]: label}
    reply = edit.save("set:1")
    revision = reply.pop("pageinfo")
    return reply | {"entity": {"id": edit.id, "labels": {params["language"]: label}, **revision}}


def wbsetclaim(wiki, session, params):
    claim = json.loads(params["claim"])
    edit = _Edit(wiki, session, params, claim["id"])
    return edit.save("update:2", claim=edit.put(claim, validate=True))


def wbcreateclaim(wiki, session, params):
    edit = _Edit(wiki, session, params, params["entity"])
    return edit.save("create:1", claim=edit.put({"mainsnak": edit.snak(params["property"])}))


def wbsetclaimvalue(wiki, session, params):
    edit = _Edit(wiki, session, params, params["claim"])
    statement = edit.statement(params["claim"])
    return edit.save("set:1", claim=edit.put(statement | {"mainsnak": edit.snak(statement["mainsnak"]["property"])}))


def wbremoveclaims(wiki, session, params):
    guids = params["claim"].split("|")
    edit = _Edit(wiki, session, params, guids[0])
    for guid in guids:
        del edit.statements[edit.statement(guid)["id"]]
    return edit.save("remove:1", claims=guids)


def wbsetqualifier(wiki, session, params):
    edit = _Edit(wiki, session, params, params["claim"])
    statement, snak = edit.statement(params["claim"]), edit.snak(params["property"])
    kept = [each for each in content.flat(statement.get("qualifiers", {})) if each["hash"] != params.get("snakhash")]
    if snak in kept:
        raise wikibase_error("modification-failed")
    return edit.save("add:1", snak, claim=edit.put(statement | {"qualifiers": [*kept, snak]}))


def wbsetreference(wiki, session, params):
    edit = _Edit(wiki, session, params, params["statement"])
    statement = edit.statement(params["statement"])
    reference = content.normal_reference({"snaks": json.loads(params["snaks"])}, wiki.datatypes)
    kept = [each for each in statement.get("references", []) if each["hash"] != params.get("reference")]
    if reference in kept:
        raise wikibase_error("modification-failed")
    edit.put(statement | {"references": [*kept, reference]})
    return edit.save("add:2", statement["mainsnak"], reference=reference)


def _remove_by_hash(wiki, session, params, guid, part):
    if not params.get(part):
        raise ApiError("missingparam")
    edit = _Edit(wiki, session, params, guid)
    statement, hashes = edit.statement(guid), set(params[part].split("|"))
    present = content.flat(statement.get(part, []))
    if not hashes <= {each["hash"] for each in present}:
        raise wikibase_error(f"no-such-{part[:-1]}")
    edit.put(statement | {part: [each for each in present if each["hash"] not in hashes]})
    removed = next(each for each in present if each["hash"] in hashes)
    return edit.save("remove:1", removed if part == "qualifiers" else statement["mainsnak"])


def wbremovequalifiers(wiki, session, params):
    return _remove_by_hash(wiki, session, params, params["claim"], "qualifiers")


def wbremovereferences(wiki, session, params):
    return _remove_by_hash(wiki, session, params, params["statement"], "references")


def wbmergeitems(wiki, session, params):
    source, target = (_Edit(wiki, session, params, params[end]) for end in ("fromid", "toid"))
    present = [(each["mainsnak"], each.get("qualifiers")) for each in target.statements.values()]
    for statement in source.statements.values():
        if (statement["mainsnak"], statement.get("qualifiers")) not in present:
            target.put(statement | {"id": None})
    source.entity, source.statements = content.empty(source.id), {}
    ends = {
        end: {"id": edit.id, "type": "item"} | edit.save(kind)["pageinfo"]
        for end, edit, kind in (("from", source, "to:0"), ("to", target, "from:0"))
    }
    wiki.add_redirect(source.id, target.id, session.user)
    return {"success": 1, "redirected": 1, **ends}


def edit(wiki, session, params):
    page, tags, comment = wiki.page(params["title"]), [], params.get("summary", "")
    if why := _forbidden(wiki, session, page):
        raise ApiError("blocked" if why == "blockedtext" else "protectedpage")
    if "undo" in params:
        undone = page.revision(params["undo"])
        reverse = content.diff(undone.content, page.revision(undone.parentid).content)
        new, tags = content.patched(page.latest.content, reverse), ["mw-undo"]
        comment = comment or f"Undo revision {undone.revid} by {undone.user}"
        if len(content.diff(page.latest.content, new)) != len(reverse):
            raise ApiError("undofailure")
    else:
        new = params["text"]
    revision = wiki.save(params["title"], new, session.user or "127.0.0.1", comment, tags=tags)
    revids = {"oldrevid": revision.parentid, "newrevid": revision.revid, "newtimestamp": now()}
    return {"edit": {"result": "Success", "title": params["title"], **revids}}


def delete(wiki, session, params):
    title = wiki.page(params["title"]).title
    del wiki.pages[title]
    wiki.datatypes.pop(title.removeprefix("Property:"), None)
    return {"delete": {"title": params["title"]}}


def protect(wiki, session, params):
    page = wiki.page(params["title"])
    page.protection = next((level for level in RIGHT_FOR_LEVEL if f"edit={level}" in params["protections"]), "")
    wiki.save(page.title, page.latest.content, session.user, f'Protected "[[{page.title}]]"')
    return {"protect": {"title": page.title}}


def revisiondelete(wiki, session, params):
    for revid in params["ids"].split("|"):
        wiki.page(params["target"]).revision(revid).hidden |= set(params["hide"].split("|"))
    return {"revisiondelete": {"status": "Success"}}


def block(wiki, session, params):
    wiki.blocked.add(params["user"])
    return {"block": {"user": params["user"]}}


def unblock(wiki, session, params):
    wiki.blocked.discard(params["user"])
    return {"unblock": {"user": params["user"]}}


ADMIN_ACTIONS = {action.__name__: action for action in (delete, protect, revisiondelete, block, unblock)}
ACTIONS = ADMIN_ACTIONS | {
    action.__name__: action
    for action in (
        *(wbeditentity, wbsetlabel, wbsetclaim, wbcreateclaim, wbsetclaimvalue, wbremoveclaims, wbsetqualifier),
        *(wbsetreference, wbremovequalifiers, wbremovereferences, wbmergeitems, edit),
    )
}
