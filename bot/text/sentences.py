"""Articles as sentences that keep their links."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from typing import NamedTuple

import sentencex  # type: ignore[import-untyped]

from bot.domain.places import Article
from bot.text.markup import LINK, plain_lines

MAX_SENTENCE = 3000
"""Characters. Anything longer is not prose and is not read, so that no later step depends on the size of a page."""

_WINDOW = 2 * MAX_SENTENCE
_HEADING = re.compile(r"(={2,7})([^=].*?)={2,7}")
_FOOTNOTE = re.compile(
    r"\[(?:\d{1,3}|[a-z]|(?:note|nb|n|Anm\.?) ?\d{1,3}|[a-z ]{3,30} needed)\](?::\s?\d[\d–-]{0,10})?"
)
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff]")
_FUSED = re.compile(r"(?:(?<=[a-zß-ÿ\d)\ue002][.!?])|(?<=[A-Z]{2}\.))(?=[A-ZÀ-Þ][a-zß-ÿ ]|\ue000)")
_UNFINISHED = re.compile(r"\b(?:Ste?|Sta|Sto|Mts?|Ft|Pt|Co|Lkr|Kr|Gem|bzw|ehem|sog)\. $")
_ORDINAL = re.compile(r"\b\d{1,2}\. $")
_ORDINALS_END_IN_A_DOT = {"de"}
_PRONOUNCED = re.compile(r"([^(),]{1,60})\((?:[^()]|\([^()]*\))*\)(?=, (?:officially|formally) | is (?:an?|one) )")
_SIDE = re.compile(r"(?i:north|south|east|west)|\b[NSEW]{1,3}\b")
_CONVERSION = re.compile(r"\(\d[\d,.–]* (?:sq )?(?:mi|km|km2|km²|ft|m|nmi|acres|ha)\)")


class Link(NamedTuple):
    start: int
    end: int
    target: str


class Sentence(NamedTuple):
    text: str
    links: tuple[Link, ...] = ()
    headings: tuple[str, ...] = ()
    """From the top level down; empty in the lead."""
    listed: bool = False
    """Whether it is an entry of a list."""


def sentences(article: Article, wanted: Callable[[tuple[str, ...]], bool] = lambda _: True) -> Iterator[Sentence]:
    """The sentences in order. `wanted` chooses sections by their headings."""
    language = article.site.removesuffix("wiki")
    text = _INVISIBLE.sub("", unicodedata.normalize("NFC", article.text))
    lines = plain_lines(text) if article.is_wikitext else iter(LINK.sub(r"\2", text).split("\n"))
    for headings, listed, paragraph in _paragraphs(lines, joined=article.is_wikitext):
        if wanted(headings):
            for marked in _split(paragraph, language):
                if len(marked) <= MAX_SENTENCE:
                    yield Sentence(*_unmark(marked), headings, listed)


def still_stands(sentence: str, article: Article) -> bool:
    """Whether the article has this very sentence. Footnotes, link targets and spacing may differ."""
    wanted = _letters(sentence)
    return any(_letters(other.text) == wanted for other in sentences(article))


def _letters(text: str) -> str:
    """Without spacing, and without the pronunciations and conversions that only plain text has."""
    if (name := _PRONOUNCED.match(text)) and not _SIDE.search(name[0], name.end(1)):
        text = name[1] + text[name.end() :]
    return "".join(_CONVERSION.sub("", text).split())


def _paragraphs(lines: Iterator[str], joined: bool) -> Iterator[tuple[tuple[str, ...], bool, str]]:
    """Headings, whether it is a list entry, and text. In wikitext a single line break does not end a paragraph."""
    levels: dict[int, str] = {}
    pending: list[str] = []
    for line in (*map(str.strip, lines), ""):
        heading = _HEADING.fullmatch(line) if len(line) < 500 else None
        listed = line.startswith(("*", "#", ":", ";", "•"))
        if pending and (heading or listed or not line or not joined):
            yield tuple(levels.values()), False, " ".join(pending)
            pending = []
        if heading:
            depth, title = len(heading[1]), LINK.sub(r"\2", heading[2]).strip()
            levels = {level: name for level, name in levels.items() if level < depth}
            levels |= {depth: title} if title else {}
        elif listed:
            yield tuple(levels.values()), True, line.lstrip("*#:;• ")
        elif line:
            pending.append(line)


def _split(paragraph: str, language: str) -> Iterator[str]:
    """Links are marked in the paragraph; a sentence never ends inside one."""
    text = _FUSED.sub(" ", " ".join(_FOOTNOTE.sub("", paragraph).split()))
    # The splitter sees each link as one capitalised word of the same length.
    masked = LINK.sub(lambda link: "X".ljust(len(link[0]), "x"), text)
    start = 0
    for end in _ends(masked, language):
        if end < len(text) and end - start < MAX_SENTENCE and _is_unfinished(masked[start:end], language):
            continue
        if sentence := text[start:end].strip():
            yield sentence
        start = end


def _ends(text: str, language: str) -> Iterator[int]:
    """Where the splitter would end sentences. It sees a window at a time, as unclosed quotes make it quadratic."""
    start = 0
    while start < len(text):
        window = text[start : start + _WINDOW]
        ends = [start + piece["end_index"] for piece in sentencex.get_sentence_boundaries(language, window)]
        if start + _WINDOW >= len(text):
            yield from ends
            return
        yield from ends[:-1]
        start = ends[-2] if len(ends) > 1 else start + _WINDOW


def _is_unfinished(piece: str, language: str) -> bool:
    """Whether the splitter stopped at a dot that ends no sentence: in "Ste. Anne", "19. Jahrhundert" or a bracket."""
    ordinal = language in _ORDINALS_END_IN_A_DOT and _ORDINAL.search(piece[-8:])
    bracketed = piece.rfind("(", -200) > piece.rfind(")")
    return bool(_UNFINISHED.search(piece[-8:]) or ordinal or bracketed or not piece.endswith(" "))


def _unmark(marked: str) -> tuple[str, tuple[Link, ...]]:
    text, *rest = LINK.split(marked)
    links = []
    for target, label, following in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        links.append(Link(len(text), len(text) + len(label), target))
        text += label + following
    return text, tuple(links)
