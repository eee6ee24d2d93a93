"""Wikitext as a tree of templates and links, by mwparserfromhell's tokenizer.

The tokenizer backtracks: it takes seconds over a few thousand brackets that are never closed. So it is shown a mask of
the text, of the same length, in which only the brackets that pair up are left. Its tokens then cut the real text.
Tags, lists and tables are read after the templates have been rendered, which is MediaWiki's own order.
"""

import re
from dataclasses import dataclass, field

from mwparserfromhell.parser import CTokenizer, tokens  # type: ignore[attr-defined]

from bot.text.marked_text import NOTHING

MAX_DEPTH = 20
"""Brackets nested deeper than this are plain text."""

_BLANKED = bytes.maketrans(b"<>&:;*#-[]{}\0", b"x" * 13)
_BRACKET = re.compile(rb"\{\{(?!\{)|\[\[(?!\[)|\}\}|\]\]|(\[(?:https?:)?//[^\[\]{}\n]*+\])")
_OPENER = {b"}}": b"{{", b"]]": b"[["}


@dataclass(slots=True)
class Segment:
    """What stands between two bars of a template or link."""

    value: list["Node"] = field(default_factory=list)
    key: list["Node"] | None = None


@dataclass(slots=True)
class Brackets:
    """A template or a link. Its first part is its name or target."""

    is_link: bool
    parts: list[Segment]
    wikitext: str = ""


Node = str | Brackets


def parse(text: str) -> list[Node]:
    if "{{" not in text and "[[" not in text:
        return [text]
    page = Brackets(False, [Segment()])
    stack, at = [(page, 0)], 0
    for token in CTokenizer().tokenize(_mask(text), 0, True):
        kind, parts = type(token), stack[-1][0].parts
        if kind is tokens.Text:
            parts[-1].value.append(text[at : (at := at + len(token["text"]))])
        elif kind is tokens.TemplateOpen or kind is tokens.WikilinkOpen:
            node = Brackets(kind is tokens.WikilinkOpen, [Segment()])
            parts[-1].value.append(node)
            stack.append((node, at))
            at += 2
        elif kind is tokens.TemplateClose or kind is tokens.WikilinkClose:
            node, start = stack.pop()
            at += 2
            node.wikitext = text[start:at].replace(NOTHING, "")
        elif kind is tokens.TemplateParamEquals:
            parts[-1] = Segment(key=parts[-1].value)
            at += 1
        else:
            parts.append(Segment())
            at += 1
    return page.parts[0].value


def _mask(text: str) -> str:
    plain = text.encode("ascii", "replace")
    mask = bytearray(plain.translate(_BLANKED).replace(b"\n=", b"\nx").replace(b"//", b"xx"))
    if mask.startswith(b"="):
        mask[:1] = b"x"
    for at in _paired(plain):
        mask[at : at + 2] = plain[at : at + 2]
    return mask.decode()


def _paired(text: bytes) -> list[int]:
    """Where the brackets stand that have a partner. The end of a template gives up the links left open in it."""
    paired: list[int] = []
    opened: list[tuple[bytes, int]] = []
    depths: list[int] = []  # of the brackets nested in each open one
    templates = 0
    for found in _BRACKET.finditer(text):
        bracket = found[0]
        if found[1]:  # an external link, whose end may come just before that of a picture
            continue
        if bracket not in _OPENER:
            opened.append((bracket, found.start()))
            depths.append(0)
            templates += bracket == b"{{"
        elif templates if bracket == b"}}" else opened and opened[-1][0] == b"[[":
            opener, depth = b"", 0
            while opener != _OPENER[bracket]:
                opener, start = opened.pop()
                depth = max(depth, depths.pop())
            templates -= bracket == b"}}"
            if depths:
                depths[-1] = max(depths[-1], depth + 1)
            if depth < MAX_DEPTH:
                paired += start, found.start()
    return paired
