"""What the infoboxes of the German Wikipedia say about a place's parent."""

import re
from typing import NamedTuple

from bot.partof.relations import Level
from bot.text.markup import LINK, plain_lines

TEMPLATES = {
    "Infobox Gemeinde in Deutschland": Level.MUNICIPALITY_IN,
    "Infobox Ort in Deutschland": Level.MUNICIPALITY_IN,  # its earlier name
    "Infobox Ortsteil einer Gemeinde": Level.SUBURB_OF,
    "Infobox Ortsteil einer Gemeinde in Deutschland": Level.SUBURB_OF,
}
LONGEST = 20_000
"""Characters of an infobox that are read."""

_PARENT_FIELDS = {
    Level.MUNICIPALITY_IN: ("Landkreis", "Kreis", "Region", "Regionalverband"),
    Level.SUBURB_OF: ("Gemeindename", "Gemeinde", "Stadt"),
}
_START = re.compile(
    r"\{\{\s*+(?:Vorlage:)?(" + "|".join(TEMPLATES).replace(" ", "[ _]") + r")\s*+(?:<!--[^>]{0,300}>\s*+)?(?=\|)",
    re.IGNORECASE,
)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_SEPARATOR = re.compile(r"\{\{|\[\[|\}\}|\]\]|\|")


class Infobox(NamedTuple):
    level: Level
    parent: str
    """Empty where the infobox names none."""
    key: str
    """The official municipality key, of eight digits."""
    state: str
    is_independent: bool


def infobox_in(wikitext: str) -> Infobox | None:
    if not (start := _START.search(wikitext)):
        return None
    level = next(level for name, level in TEMPLATES.items() if name.lower() == start[1].replace("_", " ").lower())
    fields = _fields(_COMMENT.sub("", wikitext[start.end() : start.end() + LONGEST]))
    parent = next(filter(None, (_value(fields.get(name, "")) for name in _PARENT_FIELDS[level])), "")
    key = "".join(_value(fields.get("Gemeindeschlüssel", "")).split())
    says_so = "kreisfrei" in parent.lower() or (not parent and key.endswith("000"))
    is_independent = level is Level.MUNICIPALITY_IN and says_so
    return Infobox(level, "" if is_independent else parent, key, _value(fields.get("Bundesland", "")), is_independent)


def _fields(text: str) -> dict[str, str]:
    """The arguments of a template, from its first bar to its closing braces."""
    fields, depth, start = {}, 0, 0
    for mark in _SEPARATOR.finditer(text):
        if not depth and mark[0] in ("|", "}}"):
            name, _, value = text[start : mark.start()].partition("=")
            fields[name.strip()], start = value, mark.end()
            if mark[0] == "}}":
                break
        elif mark[0] != "|":
            depth = max(0, depth + (1 if mark[0] in ("{{", "[[") else -1))
    return fields


def _value(wikitext: str) -> str:
    return " ".join(LINK.sub(r"\1", " ".join(plain_lines(wikitext))).split()) if wikitext.strip() else ""
