"""Wikitext to plain lines in which links stay marked.

This is one pass with a stack rather than a wikitext parser, because the parsers backtrack: a page of unclosed
brackets would take them quadratic time.
"""

import html
import re
from collections.abc import Iterator

LINK = re.compile("\ue000([^\ue000-\ue002]*)\ue001([^\ue000-\ue002]*)\ue002")
"""A link in the output: its target and its text."""

COMPASS_BOX = "Places adjacent to"
"""The heading under which a box of adjacent places comes out as a list, followed by the name at its centre."""

_MAX_DEPTH = 40  # MediaWiki's own limit on nesting
_LONGEST_CENTRE = 200
_SIDE = re.compile("(North|South)(east|west)?|East|West|[NS][EW]?|[EW]")
_MARKS = re.compile("[\ue000-\ue002]")
_HIDDEN = re.compile(
    r"<!--|<(ref|references|gallery|math|timeline|imagemap|score|nowiki|pre|s|del|table|mapframe|sup)(?:[\s/][^<>]*)?>",
    re.IGNORECASE,
)
_BRACKETS = re.compile(r"(\{\{|\}\}|\[\[|\]\](?:[a-zäöüß]+)?|\|)")
_NOT_PROSE = re.compile(r"\s*(file|image|category|datei|bild|kategorie|[a-z]{2}(?=:\S))\s*:", re.IGNORECASE)
_EXTERNAL_LINK = re.compile(r"\[(?:https?:)?//[^\s\[\]]*+([^\[\]\n]*+)\]")
_LINE_BREAK = re.compile(r"</?br\s*/?>|•|·", re.IGNORECASE)
_DECORATION = re.compile(r"'{2,}|</?[a-zA-Z][^<>]*>|__[A-Z]+__")
_ENTITY = re.compile(r"&#?\w{1,10};")
_MAY_BE_MARKED = re.compile("[<'_&•·]")
_NUMBERED = re.compile(r"^\s*\d\s*=")

_SHOW_FIRST = {"nowrap", "nobr", "small", "big", "em", "strong", "abbr", "sic", "nobold", "noitalic", "not a typo"}
_SHOW_LAST = {"lang", "transl", "transliteration", "langx"}
_LINK_FIRST = {"flag", "flagu", "flagcountry", "flag country", "ill", "interlanguage link", "interlanguage link multi"}
_LISTS = {"hlist", "ubl", "unbulleted list", "plainlist", "flatlist"}
_LAYOUT = {"columns-list", "div col", "collist"}
_COMPASS_BOXES = {
    *("geographic location", "geographic location (8-way)", "geographic location 2", "compass-table"),
    *("adjacent communities", "adjacent places", "canadian city geographic location (8-way)"),
}
_CHARACTERS = {"nbsp": " ", "ndash": "–", "mdash": "—", "snd": " – ", "spaced ndash": " – ", "'": "'", "'s": "'s"}


def plain_lines(wikitext: str) -> Iterator[str]:
    """The lines of a page, without templates, footnotes, pictures and tables."""
    tables = 0
    for line in _expand(_EXTERNAL_LINK.sub(r"\1", _without_hidden(_MARKS.sub("", wikitext)))).split("\n"):
        start = line.lstrip(" \t:")[:2]
        tables += start == "{|"
        if not tables and not start.startswith(("|", "!")):
            yield _plain(line) if _MAY_BE_MARKED.search(line) else line
        tables -= bool(tables) and start == "|}"


def _plain(line: str) -> str:
    line = _DECORATION.sub("", _LINE_BREAK.sub(", ", line))
    return _ENTITY.sub(lambda entity: _MARKS.sub("", html.unescape(entity[0])), line)


def _without_hidden(text: str) -> str:
    """Drop comments, and the tags whose content is not prose."""
    kept, position, unclosed = [], 0, set()
    while opening := _HIDDEN.search(text, position):
        kept.append(text[position : opening.start()])
        position, name = opening.end(), (opening[1] or "").lower()
        if opening[0].endswith("/>") or name in unclosed:
            continue
        if closing := re.compile(rf"</{name}\s*>" if name else r"-->|\Z", re.IGNORECASE).search(text, position):
            position = closing.end()
        else:
            unclosed.add(name)
    return "".join(kept) + text[position:]


def _expand(text: str) -> str:
    """Replace templates and links, innermost first. A bracket that is never closed stays as it is."""
    stack: list[tuple[str, list[list[str]]]] = [("", [[]])]  # each opening bracket, with its arguments so far

    def close(render: bool, trail: str = "") -> None:
        bracket, pieces = stack.pop()
        arguments = ["".join(argument) for argument in pieces]
        if not render:
            shown = bracket + "|".join(arguments)
        else:
            shown = _template(arguments) if bracket == "{{" else _link(arguments, trail)
        stack[-1][1][-1].append(shown)

    for token in _BRACKETS.split(text):
        if token in ("{{", "[[") and len(stack) < _MAX_DEPTH:
            stack.append((token, [[]]))
        elif token == "|" and len(stack) > 1:
            stack[-1][1].append([])
        elif token.startswith("]]") and stack[-1][0] == "[[":
            close(True, token[2:])
        elif token == "}}" and any(bracket == "{{" for bracket, _ in stack):
            while stack[-1][0] != "{{":
                close(False)
            close(True)
        else:
            stack[-1][1][-1].append(token)
    while len(stack) > 1:
        close(False)
    return "".join(stack[0][1][0])


def _link(arguments: list[str], trail: str = "") -> str:
    target = arguments[0]
    if _NOT_PROSE.match(target):
        return trail
    text = LINK.sub(r"\2", arguments[-1].strip() or target).lstrip(":")
    title = " ".join(_MARKS.sub("", target).partition("#")[0].replace("_", " ").split()).lstrip(":")
    return f"\ue000{title[:1].upper()}{title[1:]}\ue001{' '.join((text + trail).split())}\ue002"


def _template(arguments: list[str]) -> str:
    """What a template adds to the prose. Most add nothing."""
    name = " ".join(arguments[0].replace("_", " ").lower().split())
    unnumbered = (_NUMBERED.sub("", argument) for argument in arguments[1:])
    values = [argument.strip() for argument in unnumbered if "=" not in argument] or [""]
    if name in ("convert", "cvt"):
        is_range = len(values) > 3 and values[1] in ("to", "and", "or", "by", "-", "–")
        return " ".join(values[: 4 if is_range else 2])
    if name in _LINK_FIRST:
        return f"{_link(values[:1])} "
    if name in _SHOW_FIRST:
        return values[0]
    if name in _SHOW_LAST:
        return values[-1]
    if name in _LISTS:
        return ", ".join(values)
    if name in _LAYOUT:
        return f"\n{values[-1]}\n"
    if name in _COMPASS_BOXES:
        return _compass_box(arguments[1:])
    if name == "navboxes":  # a fold-out that often holds a compass box
        return "".join(argument[at:] for argument in arguments if (at := argument.find(f"\n======={COMPASS_BOX}")) >= 0)
    return _CHARACTERS.get(name, "")


def _compass_box(arguments: list[str]) -> str:
    pairs = (argument.partition("=") for argument in arguments)
    cells = {_cell_name(key.strip()): " ".join(value.split()) for key, _, value in pairs}
    centre = LINK.sub(r"\2", cells.get("Centre") or cells.get("Center") or "")[:_LONGEST_CENTRE]
    rows = "".join(f"* {side}: {places}\n" for side, places in cells.items() if _SIDE.fullmatch(side) and places)
    return f"\n======={COMPASS_BOX} {centre}=======\n{rows}======= =======\n"


def _cell_name(key: str) -> str:
    return key.upper() if len(key) <= 2 else key.capitalize()
