"""The actions that read the wiki. Each takes the wiki, the session and the parameters."""

import hashlib
import json
import re

from tests.servers.wikibase import content, site
from tests.servers.wikibase.errors import ApiError, wikibase_error
from tests.servers.wikibase.state import ENTITY_ID, normal_title, now

TRUNCATED = "This result was truncated because it would otherwise be larger than the limit of {:,} bytes."


def _values(params, name, default="", limit=None):
    values = [value for value in params.get(name, default).split("|") if value]
    if limit and len(values) > limit:
        raise ApiError("toomanyvalues", info=f'Too many values supplied for parameter "{name}". The limit is {limit}.')
    return values


def _batch(session):
    return 500 if "apihighlimits" in session.rights else 50


def _flag(params):
    """How this format version writes a true flag."""
    return True if params.get("formatversion") == "2" else ""


def _entity(wiki, entity_id, params):
    page = wiki.page(entity_id)
    redirect = page and page.redirect
    if redirect:
        page = params.get("redirects") != "no" and wiki.page(redirect)
        page = page if page and not page.redirect else None  # only one redirect is followed
    if not page:
        return {"id": entity_id, "missing": ""}
    props = _values(params, "props", "info|sitelinks|aliases|labels|descriptions|claims|datatype")
    props = {prop.split("/")[0] for prop in props} | {"id", "type"}
    entity = {key: value for key, value in page.latest.content.items() if key in props}
    for part in set(content.TERMS) & set(entity):
        if wanted := _values(params, "sitefilter" if part == "sitelinks" else "languages"):
            entity[part] = {key: value for key, value in entity[part].items() if key in wanted}
    if "info" in props:
        entity |= {"pageid": page.pageid, "ns": page.ns, "title": page.title}
        entity |= {"lastrevid": page.latest.revid, "modified": page.latest.timestamp}
    return entity | ({"redirects": {"from": entity_id, "to": redirect}} if redirect else {})


def _linked_item(wiki, site_id, title):
    for page in wiki.pages.values():
        links = page.latest.content.get("sitelinks", {}) if isinstance(page.latest.content, dict) else {}
        if links.get(site_id, {}).get("title") == title:
            return page.title
    return None


def wbgetentities(wiki, session, params):
    ids = [each.upper() for each in _values(params, "ids", limit=_batch(session))]
    if malformed := [each for each in ids if not ENTITY_ID.fullmatch(each)]:
        raise wikibase_error("no-such-entity", id=malformed[0])
    entities, reply, size = {}, {"success": 1}, 0
    for title in _values(params, "titles", limit=_batch(session)):
        if item := _linked_item(wiki, params["sites"], normal_title(title) if "normalize" in params else title):
            ids.append(item)
        else:
            entities[str(-1 - len(entities))] = {"site": params["sites"], "title": title, "missing": ""}
    for entity_id in ids:
        entity = _entity(wiki, entity_id, params)
        if size + (length := len(json.dumps(entity))) > wiki.size_cap:  # left out, with only a warning
            reply["warnings"] = {"result": {"warnings" if _flag(params) else "*": TRUNCATED.format(wiki.size_cap)}}
        else:
            entities[entity_id], size = entity, size + length
    return reply | {"entities": entities}


def wbsearchentities(wiki, session, params):
    """The items with a label or an alias that starts with the text."""
    hits, language = [], params["language"]
    for page in wiki.pages.values():
        entity = page.latest.content
        if isinstance(entity, dict) and entity.get("type") == "item" and not page.redirect:
            terms = [entity.get("labels", {}).get(language), *entity.get("aliases", {}).get(language, ())]
            texts = [t["value"] for t in terms if t and t["value"].casefold().startswith(params["search"].casefold())]
            hits += [{"id": entity["id"], "match": {"language": language, "text": text}} for text in texts[:1]]
    return {"search": hits[: int(params.get("limit", 7))], "success": 1}


def _revision(revision, params):
    props = _values(params, "rvprop", "ids|timestamp|flags|comment|user")
    shown = {prop: getattr(revision, prop) for prop in ("user", "timestamp", "comment", "tags") if prop in props}
    if "ids" in props:
        shown |= {"revid": revision.revid, "parentid": revision.parentid}
    is_entity = isinstance(revision.content, dict)
    text = content.stored(revision.content) if is_entity else revision.content
    if "size" in props:
        shown["size"] = len(text.encode())
    if "sha1" in props:
        hidden = "content" in revision.hidden
        shown |= {"sha1hidden": _flag(params)} if hidden else {"sha1": hashlib.sha1(text.encode()).hexdigest()}
    for prop in revision.hidden & shown.keys():
        del shown[prop]
        shown[f"{prop}hidden"] = _flag(params)
    if "content" in props and "content" in revision.hidden:
        shown["slots"] = {"main": {"texthidden": _flag(params)}}
    elif "content" in props:
        if params.get("rvsection") == "0":
            text = re.split(r"(?m)^==", text)[0].rstrip()
        slot = {"contentmodel": "wikibase-item" if is_entity else "wikitext", "content" if _flag(params) else "*": text}
        shown |= {"slots": {"main": slot}} if "rvslots" in params else slot
    return shown


def _history(page, params, reply):
    """The revisions of one page that the rv parameters select."""
    sign = 1 if params.get("rvdir") == "newer" else -1
    start, end = params.get("rvcontinue") or params.get("rvstartid"), params.get("rvendid")
    chosen = [
        revision
        for revision in page.revisions[::sign]
        if (not start or sign * revision.revid >= sign * int(start))
        and (not end or sign * revision.revid <= sign * int(end))
        and (sign > 0 or revision.timestamp <= params.get("rvstart", revision.timestamp))
        and params.get("rvuser", revision.user) == revision.user
        and params.get("rvexcludeuser") != revision.user
    ]
    most = 50 if "content" in params.get("rvprop", "") else 500
    limit = most if params.get("rvlimit") == "max" else min(most, int(params.get("rvlimit", 10)))
    if len(chosen) > limit:
        reply["continue"] = {"rvcontinue": str(chosen[limit].revid), "continue": "||"}
    return chosen[:limit]


def _pages(wiki, session, params, found):
    """The pages asked for, each with the revisions named, if any were."""
    if revids := [int(each) for each in _values(params, "revids", limit=_batch(session))]:
        named = [(page, [each for each in page.revisions if each.revid in revids]) for page in wiki.pages.values()]
        if unknown := set(revids) - {each.revid for _, revisions in named for each in revisions}:
            found["badrevids"] = {str(revid): {"revid": revid, "missing": _flag(params)} for revid in unknown}
        return {page.title: (page, revisions) for page, revisions in named if revisions}
    if pageids := _values(params, "pageids"):
        by_id = {str(page.pageid): page for page in wiki.pages.values()}
        return {by_id[each].title if each in by_id else each: (by_id.get(each), None) for each in pageids}
    pages = {}
    for given in _values(params, "titles", limit=_batch(session)):
        if (title := normal_title(given)) != given:
            found.setdefault("normalized", []).append({"from": given, "to": title})
        seen = set()
        while "redirects" in params and (page := wiki.page(title)) and page.redirect and title not in seen:
            seen.add(title)
            found.setdefault("redirects", []).append({"from": title, "to": page.redirect})
            title = page.redirect
        pages[title] = (wiki.page(title), None)
    return pages


def _describe_pages(wiki, session, params, reply):
    pages, props, described = _pages(wiki, session, params, reply["query"]), _values(params, "prop"), []
    enumerates = any(
        f"rv{name}" in params for name in ("limit", "start", "startid", "endid", "user", "excludeuser", "dir")
    )
    if enumerates and (len(pages) > 1 or "revids" in params):
        raise ApiError("invalidparammix")
    first = 0 if enumerates else int(params.get("rvcontinue", 0))
    for index, (title, (page, revisions)) in enumerate(pages.items()):
        if not page:
            described.append({"ns": 0, "title": title, "missing": _flag(params)})
            continue
        described.append(shown := {"pageid": page.pageid, "ns": page.ns, "title": page.title})
        if "info" in props:
            shown |= {"lastrevid": page.latest.revid} | ({"redirect": _flag(params)} if page.redirect else {})
        if "protection" in _values(params, "inprop"):
            shown["protection"] = [{"type": "edit", "level": page.protection, "expiry": "infinity"}][
                : bool(page.protection)
            ]
        if "pageprops" in props and page.wikibase_item:
            shown["pageprops"] = {"wikibase_item": page.wikibase_item}
        if "redirects" in props and (sources := [each for each in wiki.pages.values() if each.redirect == title]):
            shown["redirects"] = [{"pageid": each.pageid, "ns": each.ns, "title": each.title} for each in sources]
        if "revisions" in props and index >= first + wiki.pages_per_reply:
            reply["continue"] = {"rvcontinue": str(first + wiki.pages_per_reply), "continue": "||"}
        elif "revisions" in props and index >= first:
            revisions = revisions or (_history(page, params, reply) if enumerates else [page.latest])
            shown |= {"revisions": [_revision(revision, params) for revision in revisions]} if revisions else {}
    if described:
        by_id = {str(page.get("pageid", -1 - index)): page for index, page in enumerate(described)}
        reply["query"]["pages"] = described if _flag(params) else by_id


def _changes(wiki, params, user=None, title=None):
    """Revisions of all pages, newest first."""
    changes = [
        {"title": page.title, "revid": each.revid, "parentid": each.parentid, "user": each.user}
        | {"timestamp": each.timestamp, "comment": each.comment}
        | ({"bot": _flag(params)} if each.bot else {})
        for page in wiki.pages.values()
        for each in page.revisions
        if user in (None, each.user) and title in (None, page.title)
    ]
    return sorted(changes, key=lambda change: -change["revid"])


def _userinfo(wiki, session, params):
    if not session.user:
        return {"id": 0, "name": "127.0.0.1", "anon": _flag(params), "groups": ["*"], "rights": ["read", "edit"]}
    info = {"id": list(wiki.groups).index(session.user) + 1, "name": session.user, "ratelimits": {}}
    info |= {"groups": ["*", "user", *wiki.groups[session.user]], "rights": sorted(session.rights)}
    return info | ({"blockid": 1, "blockedby": "Admin", "blockreason": ""} if session.user in wiki.blocked else {})


def _user(wiki, name, params):
    if name not in wiki.groups:
        return {"name": name, "missing": _flag(params)}
    return {"name": name} | ({"blockid": 1, "blockedby": "Admin", "blockreason": ""} if name in wiki.blocked else {})


def _backlinks(wiki, params, reply):
    """The entities whose statements use a property or an item anywhere, in the order of their page ids."""
    target, start = wiki.page(params["bltitle"]), int(params.get("blcontinue", "0|0").partition("|")[2])
    used = f'"{params["bltitle"].removeprefix("Property:")}"'
    pages = [
        page
        for page in wiki.pages.values()
        if page.pageid >= start and page is not target and str(page.ns) in _values(params, "blnamespace", str(page.ns))
        if isinstance(page.latest.content, dict) and used in json.dumps(page.latest.content.get("claims"))
    ]
    limit = params.get("bllimit", "10")
    limit = wiki.rows_per_list if limit == "max" else min(wiki.rows_per_list, int(limit))
    if len(pages) > limit:
        reply["continue"] = {"blcontinue": f"0|{pages[limit].pageid}", "continue": "-||"}
    return [{"pageid": page.pageid, "ns": page.ns, "title": page.title} for page in pages[:limit]]


def query(wiki, session, params):
    found, meta, lists = {}, _values(params, "meta"), _values(params, "list")
    reply = {"query": found} | ({"curtimestamp": now()} if "curtimestamp" in params else {})
    if "userinfo" in meta:
        found["userinfo"] = _userinfo(wiki, session, params)
    if "tokens" in meta:
        kinds = _values(params, "type", "csrf")
        found["tokens"] = {f"{kind}token": site.LOGIN_TOKEN if kind == "login" else session.token for kind in kinds}
    if "siteinfo" in meta:
        found |= site.siteinfo(wiki.url, _values(params, "siprop", "general"))
    if "users" in lists:
        found["users"] = [_user(wiki, name, params) for name in _values(params, "ususers", limit=_batch(session))]
    if "backlinks" in lists:
        found["backlinks"] = _backlinks(wiki, params, reply)
    if "usercontribs" in lists:
        found["usercontribs"] = _changes(wiki, params, user=params["ucuser"])
    if "recentchanges" in lists:
        found["recentchanges"] = _changes(wiki, params, title=params.get("rctitle"))
    _describe_pages(wiki, session, params, reply)
    return reply | ({} if "continue" in reply else {"batchcomplete": _flag(params)})


def paraminfo(wiki, session, params):
    return {"paraminfo": {"modules": [site.module(path) for path in _values(params, "modules")]}}


ACTIONS = {action.__name__: action for action in (wbgetentities, wbsearchentities, query, paraminfo)}
