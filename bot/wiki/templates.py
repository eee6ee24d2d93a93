"""Asking a Wikipedia what templates stand for, many in one request."""

import re
from collections.abc import Collection, Iterator

from bot.util.chunks import chunked
from bot.wiki.api import Wiki

AT_ONCE = 100
LONGEST = 10_000
"""Characters of a template, and of what it stands for."""
MARK = "\u241e"
PAGE = "BorderbotPage"
"""The title under which templates are expanded.

It is made up, so that one that depends on its page can be recognised.
"""
UNKNOWN = re.compile(rf'\[\[:[^\W\da-z][^\[\]|:]*:[^\[\]|]+\]\]|class="error|\{{\{{|{PAGE}')
"""What the wiki gives for a template that it lacks, for one that is broken, and for one that depends on its page."""


def read_expansions(wiki: Wiki, templates: Collection[str]) -> dict[str, str]:
    """The wikitext that each template stands for. Those that the wiki cannot expand are left out."""
    sendable = [each for each in dict.fromkeys(templates) if len(each) <= LONGEST and MARK not in each]
    expanded = (pair for batch in chunked(sendable, AT_ONCE) for pair in _expand(wiki, batch))
    return {template: text for template, text in expanded if len(text) <= LONGEST and not UNKNOWN.search(text)}


def _expand(wiki: Wiki, templates: list[str]) -> Iterator[tuple[str, str]]:
    """Numbered marks set the templates apart. Where a broken one swallows a mark, the halves are sent apart."""
    marks = [f"{MARK}{number}{MARK}" for number in range(len(templates) + 1)]
    text = "".join(mark + template for mark, template in zip(marks, [*templates, ""], strict=True))
    reply = wiki.read("expandtemplates", text=text, title=PAGE, prop="wikitext", formatversion=2)
    parts = re.split(f"({MARK}[0-9]+{MARK})", reply.get("expandtemplates", {}).get("wikitext", ""))
    if parts[1::2] == marks:
        yield from zip(templates, parts[2:-1:2], strict=True)
    elif half := len(templates) // 2:
        yield from _expand(wiki, templates[:half])
        yield from _expand(wiki, templates[half:])
