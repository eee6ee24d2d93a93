"""Whether an article still has a sentence that was quoted from it."""

import re
from collections.abc import Iterator
from itertools import accumulate

from msgspec.structs import replace

from bot.domain.places import Article
from bot.text.page import OPAQUE, Entry, Paragraph, blocks

_POSSIBLE_END = re.compile(r"(?<=[.!?]) (?=[^a-zß-ÿа-я])")
_PRONOUNCED = re.compile(r"([^(),]{1,60})\((?:[^()]|\([^()]*\))*\)(?=, (?:officially|formally) | is (?:an?|one) )")
_SIDE = re.compile(r"(?i:north|south|east|west)|\b[NSEW]{1,3}\b")
_FORM_ONLY = re.compile(rf"\(\d[\d,.–]* (?:sq )?(?:mi|km|ft|m|nmi|acres|ha)[2²]?\)|(?<=[mi])[2²]|[\s{OPAQUE}]")
_BRACKET = re.compile(r"\([^()]*\)")
_EMPTIED = re.compile(r"\([ ,;)]|[ ,;]\)")


def still_stands(quote: str, article: Article) -> bool:
    """Whether the article has this very sentence or list row. Footnotes, link targets and spacing may differ.

    Give the article the expansions of its templates if the quote was read with them.
    """
    versions = [article, replace(article, expansions={})] if article.expansions else [article]
    return any(_stands_among(quote, list(_texts(version))) for version in versions)


def _texts(article: Article) -> Iterator[str]:
    for block in blocks(article):
        if isinstance(block, Paragraph):
            yield from (sentence.text for sentence in block.sentences)
        elif isinstance(block, Entry):
            yield block.text.text


def _stands_among(quote: str, texts: list[str]) -> bool:
    """Stored quotes were not all split and rendered alike: one may begin and end at any full stop that could end a
    sentence, and one whose brackets lost their templates is compared without the brackets that name no direction."""
    if _EMPTIED.search(quote):
        quote, *texts = (
            _BRACKET.sub(lambda aside: aside[0] * bool(_SIDE.search(aside[0])), t) for t in (quote, *texts)
        )
    wanted = "".join(_pieces(quote))
    pieces = [piece for text in texts for piece in _pieces(text)]
    page, ends = "".join(pieces), {0, *accumulate(map(len, pieces))}
    return bool(wanted or quote in texts) and any(
        at + len(wanted) in ends and page.startswith(wanted, at) for at in ends
    )


def _pieces(text: str) -> list[str]:
    """Without spacing, and without the pronunciations and conversions that only plain text has."""
    if (name := _PRONOUNCED.match(text)) and not _SIDE.search(name[0], name.end(1)):
        text = name[1] + text[name.end() :]
    return [_FORM_ONLY.sub("", piece).replace("•", ",").replace("·", ",") for piece in _POSSIBLE_END.split(text)]
