"""What the wiki says about itself: as much of siteinfo and paraminfo as pywikibot reads."""

from tests.servers.wikibase import writes
from tests.servers.wikibase.state import NAMESPACES, now

LOGIN_TOKEN = "login-token+\\"
POSTED = ["login", "logout", *writes.ACTIONS]
QUERY_MODULES = {
    "prop": {"info": "in", "pageprops": "pp", "redirects": "rd", "revisions": "rv"},
    "list": {"recentchanges": "rc", "usercontribs": "uc"},
    "meta": {"siteinfo": "si", "tokens": "", "userinfo": "ui"},
}
LIMITS = {"multi": "", "limit": 50, "lowlimit": 50, "highlimit": 500}


def siteinfo(url, props):
    models = {0: {"defaultcontentmodel": "wikibase-item"}, 120: {"defaultcontentmodel": "wikibase-property"}}
    general = {"sitename": "Stand-in", "generator": "MediaWiki 1.39.17", "wikiid": "standin", "lang": "en"}
    general |= {"server": url, "scriptpath": "/w", "articlepath": "/wiki/$1", "mainpage": "Main Page", "time": now()}
    general |= {"case": "first-letter", "thumblimits": {}, "imagelimits": {}, "magiclinks": {}}
    general["wikibase-conceptbaseuri"] = f"{url}/entity/"
    namespaces = {
        str(ns): {"id": ns, "case": "first-letter", "name": name, "canonical": name, "content": ns == 0}
        | {"subpages": ns > 0}
        | models.get(ns, {})
        for ns, name in NAMESPACES.items()
    }
    known = {"general": general, "namespaces": namespaces, "extensions": [{"name": "WikibaseRepository"}]}
    return {prop: known.get(prop, []) for prop in props}


def _choice(name, modules, parent=""):
    return {"name": name, "type": list(modules), "submodules": {each: parent + each for each in modules}, **LIMITS}


def module(path):
    name = path.split("+")[-1]
    prefixes = {name: prefix for group in QUERY_MODULES.values() for name, prefix in group.items()}
    parameters = {
        "main": [_choice("action", ["paraminfo", "query", "wbgetentities", *POSTED])],
        "query": [
            *(_choice(group, modules, "query+") for group, modules in QUERY_MODULES.items()),
            _choice("generator", ["revisions"], "query+"),
            {"name": "titles", **LIMITS},
        ],
        "query+tokens": [{"name": "type", "type": ["csrf", "login"], **LIMITS}],
        "wbgetentities": [{"name": "ids", **LIMITS}],
    }.get(path, [{"name": "limit", "type": "limit", "max": 500, "highmax": 5000}, {"name": "prop", **LIMITS}])
    posted = {"mustbeposted": ""} if path in POSTED else {}
    return {"name": name, "path": path, "prefix": prefixes.get(name, ""), "parameters": parameters, **posted}
