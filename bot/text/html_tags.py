"""Comments and HTML-like tags."""

import re

from bot.text.marked_text import BREAK, GAP, NOTHING, ROW
from bot.text.page_blocks import OPAQUE

_UNSEEN = "ref|references|gallery|imagemap|timeline|mapframe|graph|includeonly|indicator|templatestyles|templatedata"
_UNREADABLE = "s|del|strike|math|chem|ce|score|hiero|pre|source|syntaxhighlight|maplink"
_SEALED = re.compile(rf"<(?:!--|(?:({_UNSEEN})|({_UNREADABLE})|(nowiki))(?:[\s/][^<>]*)?>)", re.IGNORECASE)
_BLANK_REST = re.compile(r"[ \t]*\n")
_SIGN = re.compile(r"[^\w\s&#;.,]|_|^[#;]", re.MULTILINE)

_HTML = (
    "abbr|b|bdi|bdo|big|blockquote|br|caption|center|cite|code|data|dd|dfn|div|dl|dt|em|font|h[1-6]|hr|i|ins|kbd|li|"
    "link|mark|meta|noinclude|ol|onlyinclude|p|poem|q|rb|rp|rt|ruby|samp|section|small|span|strong|sub|sup|table|"
    f"tbody|td|tfoot|th|thead|time|tr|tt|u|ul|var|wbr|{_UNSEEN}|{_UNREADABLE}|nowiki"
)
_TAG = re.compile(rf"<(/?)({_HTML})((?:[\s/][^<>]*)?)>(?:(?<=<li>)\s+)?", re.IGNORECASE)
_NOT_SHOWN = re.compile(r"display ?: ?none|class ?=[^=]{0,80}\b(?:noprint|reference|sortkey|hatnote)\b", re.IGNORECASE)
_STRUCK = re.compile("line-through", re.IGNORECASE)
_AS_WIKITEXT = {
    **dict.fromkeys(("br", "/br", "div", "/div", "center", "/center"), BREAK),
    **dict.fromkeys(("p", "/p", "hr", "/ul", "/ol", "/dl"), GAP),
    **{f"{slash}h{level}": GAP for slash in ("", "/") for level in range(1, 7)},
    "blockquote": f"{GAP}❝",
    "/blockquote": f"❞{GAP}",
    "q": "“",
    "/q": "”",
    "li": f"{ROW}*",
    "dt": f"{ROW};",
    "dd": f"{ROW}:",
    "table": "\n{|\n",
    "/table": "\n|}\n",
    "caption": "\n|+ ",
    "tr": "\n|-\n",
    "td": "\n| {} | ",
    "th": "\n! {} | ",
}


def unsealed(wikitext: str) -> str:
    """Without comments and the tags whose content is not wikitext to be read. This comes before all other parsing."""
    kept: list[str] = []
    at, unclosed = 0, set()
    while opening := _SEALED.search(wikitext, at):
        kept.append(wikitext[at : opening.start()])
        at = opening.end()
        unseen, unreadable, nowiki = opening.groups()
        name = (unseen or unreadable or nowiki or "").lower()
        if not name:
            at = _after_comment(wikitext, opening.start(), kept[-1])
        elif opening[0].endswith("/>") or name in unclosed:
            kept.append(NOTHING)
        elif closing := re.compile(rf"</{name}\s*>", re.IGNORECASE).search(wikitext, at):
            kept.append(NOTHING if unseen else OPAQUE if unreadable else literal(wikitext[at : closing.start()]))
            at = closing.end()
        else:
            unclosed.add(name)
            kept.append(OPAQUE)
            if name in ("s", "del", "strike"):  # it strikes out the rest of the page
                return "".join(kept)
    return "".join(kept) + wikitext[at:]


def _after_comment(wikitext: str, start: int, before: str) -> int:
    """A comment on a line of its own takes the line with it. One that is never closed takes the rest of the page."""
    end = wikitext.find("-->", start + 4)
    if end < 0:
        return len(wikitext)
    alone = before.rstrip(" \t").endswith("\n") or wikitext[start - 1 : start] == "\n"
    return rest.end() if alone and (rest := _BLANK_REST.match(wikitext, end + 3)) else end + 3


def literal(text: str) -> str:
    """Wikitext that shows this text as it is."""
    return _SIGN.sub(lambda sign: f"&#{ord(sign[0])};", text)


def without_html(text: str) -> str:
    """HTML lists and tables become wikitext ones, hidden elements go, and other tags leave only their content."""
    kept, at = [], 0
    hidden, depth = "", 0
    for tag in _TAG.finditer(text):
        closes, name, attributes = tag[1], tag[2].lower(), " ".join(tag[3].split())
        if depth:
            depth += (name == hidden) * (-1 if closes else 1)
        else:
            kept.append(text[at : tag.start()])
            struck = _STRUCK.search(attributes)
            if name in ("span", "sup", "div") and (struck or _NOT_SHOWN.search(attributes)) and attributes[-1] != "/":
                hidden, depth = name, 1
            shown = _AS_WIKITEXT.get(closes + name, NOTHING).replace("{}", attributes.replace("|", ""))
            kept.append(OPAQUE if struck and depth else shown)
        at = tag.end()
    return "".join(kept) + (OPAQUE if depth else text[at:])
