"""What the infoboxes of the German Wikipedia say about a place's parent."""

import re
from typing import NamedTuple

from bot.domain.places import Article
from bot.partof.relations import Level
from bot.text.page import Template, blocks

TEMPLATES = {
    "Infobox Gemeinde in Deutschland": Level.MUNICIPALITY_IN,
    "Infobox Ort in Deutschland": Level.MUNICIPALITY_IN,  # its earlier name
    "Infobox Ortsteil einer Gemeinde": Level.SUBURB_OF,
    "Infobox Ortsteil einer Gemeinde in Deutschland": Level.SUBURB_OF,
}

_LEVELS = {name.casefold(): level for name, level in TEMPLATES.items()}
_NAME = re.compile("[Ii]nfobox[ _](?:Gemeinde|Ort)")
_PARENT_FIELDS = {
    Level.MUNICIPALITY_IN: ("landkreis", "kreis", "region", "regionalverband"),
    Level.SUBURB_OF: ("gemeindename", "gemeinde", "stadt"),
}


class Infobox(NamedTuple):
    level: Level
    parent: str
    """Empty where the infobox names none."""
    key: str
    """The official municipality key, of eight digits."""
    state: str
    is_independent: bool


def infobox_in(article: Article) -> Infobox | None:
    found = blocks(article, _NAME.search) if _NAME.search(article.text) else ()
    if not (box := next((each for each in found if isinstance(each, Template) and each.name in _LEVELS), None)):
        return None
    level = _LEVELS[box.name]
    parent = next(filter(None, (_value(box, name) for name in _PARENT_FIELDS[level])), "")
    key = "".join(_value(box, "gemeindeschlüssel").split())
    says_so = "kreisfrei" in parent.lower() or (not parent and key.endswith("000"))
    is_independent = level is Level.MUNICIPALITY_IN and says_so
    return Infobox(level, "" if is_independent else parent, key, _value(box, "bundesland"), is_independent)


def _value(box: Template, field: str) -> str:
    """With each link's target in place of its words."""
    if field not in box.fields:
        return ""
    value = box.fields[field]
    text = value.text
    for link in reversed(value.links):
        text = text[: link.start] + link.target + text[link.end :]
    return " ".join(text.split())
