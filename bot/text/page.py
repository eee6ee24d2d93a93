"""An article as paragraphs, list rows, tables and templates under their headings.

Nothing that a reader of the article sees in its text vanishes: what cannot be rendered is `OPAQUE`. Footnotes,
maintenance tags and pictures leave nothing. Time grows linearly with the page, whatever it holds.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import chain

from bot.domain.places import Article, site_language
from bot.text.html_tags import unsealed
from bot.text.language_markup import conventions, form_of
from bot.text.marked_text import BREAK, GAP, LINK_END, LINK_START, NOTHING, ROW, TEMPLATE, tidy, without_marks
from bot.text.page_blocks import OPAQUE, Block, Cell, Entry, Link, Paragraph, Table, Template, Text
from bot.text.sentences import split
from bot.text.tables import OpenTable
from bot.text.templates_and_links import MAX_SENTENCE, Fields, Renderer, read_template
from bot.text.wikitext_tree import Brackets, Node, parse

__all__ = [
    "MAX_SENTENCE",
    "OPAQUE",
    "Block",
    "Cell",
    "Entry",
    "Link",
    "Paragraph",
    "Table",
    "Template",
    "Text",
    "blocks",
    "lead_sentences",
]

_HEADING = re.compile(rf"\n(={{1,6}})([^\n]{{1,500}}?)\1[ \t\r{NOTHING}]*+(?=\n|\Z)")
_ROW = re.compile(r"[*#:;•]+")
_TERM = re.compile(rf"((?:{LINK_START}[^{LINK_END}]*+|[^:])*+):(.+)")
_TEMPLATE = re.compile(TEMPLATE)
_LEADING_TEMPLATES = re.compile(rf"(?:{TEMPLATE}[\s{NOTHING}]*+)+")
_FINISHED = re.compile(rf"[.!?。][\"”“»){LINK_END}]*$")
_BLANK = f" \t\r{NOTHING}{BREAK}"


def blocks(article: Article, wanted: Callable[[str], object] = bool) -> Iterator[Block]:
    """The blocks in order. `wanted` sees each section's wikitext, heading included; one that fails is not parsed."""
    language = site_language(article.site)
    text = "\n" + (unsealed(article.text) if article.is_wikitext else article.text)
    rendered = cache(partial(_heading, Renderer(language, article.expansions)))
    titles: dict[int, str] = {}
    lead, *rest = _HEADING.split(text)
    for signs, title, body in [("", "", lead), *zip(rest[::3], rest[1::3], rest[2::3], strict=True)]:
        titles = {level: above for level, above in titles.items() if level < len(signs)} | {len(signs): title}
        if wanted(f"{signs}{title}{signs}{body}"):
            headings = tuple(filter(None, map(rendered, titles.values())))
            section = _Section(headings, Renderer(language, article.expansions))
            yield from (section.of_wikitext if article.is_wikitext else section.of_plain_text)(without_marks(body))


def lead_sentences(article: Article) -> Iterator[Text]:
    for block in blocks(article, wanted=lambda section: not section.startswith("=")):
        if isinstance(block, Paragraph):
            yield from block.sentences


def _heading(renderer: Renderer, title: str) -> str:
    return title and renderer.text(tidy(renderer.marked(parse(without_marks(title))))).text.strip("= ")


class _Section:
    def __init__(self, headings: tuple[str, ...], renderer: Renderer) -> None:
        self._headings, self._renderer = headings, renderer

    def of_plain_text(self, text: str) -> Iterator[Block]:
        for line in map(str.strip, text.split("\n")):
            yield from self._entries(line) if _ROW.match(line) else self._paragraph([line])

    def of_wikitext(self, text: str) -> Iterator[Block]:
        return self._layout(self._renderer.marked(parse(text)).split("\n"))

    def _boxes_in(self, marked: str) -> Iterator[Template]:
        return self._boxes([*map(self._renderer.template_at, _TEMPLATE.findall(marked))])

    def _boxes(self, nodes: Iterable[Node]) -> Iterator[Template]:
        """The unknown templates that have named fields, wherever they stand."""
        for node in nodes:
            if isinstance(node, Brackets) and not node.is_link:
                name, fields = read_template(node, self._renderer.language)
                if (form := form_of(self._renderer.language, name)) is None and _has_named_fields(node):
                    yield self._template(node)
                if form != "":
                    yield from self._boxes([inner for value in fields.values() for inner in value])

    def _template(self, template: Brackets) -> Template:
        name, fields = read_template(template, self._renderer.language)
        return Template(self._headings, name, Fields(fields, self._renderer), template.wikitext)

    def _layout(self, lines: Iterable[str]) -> Iterator[Block]:
        """Tables, and the text between them."""
        tables: list[OpenTable] = []
        outside: list[str] = []
        for written in lines:
            line = written.lstrip(_BLANK)
            opens, closes, is_row = line.lstrip(": ").startswith("{|"), line.startswith("|}"), line.startswith("|")
            if tables and (closes or (tables[-1].is_implied and not line.startswith(("|", "!")))):
                yield from self._table(tables.pop())
            if opens or (is_row and not closes and not tables):
                yield from self._running_text(outside)
                outside = []
                if tables:
                    tables[-1].add(OPAQUE)
                tables.append(OpenTable(is_implied=not opens))
            if not opens and tables:
                tables[-1].add(line[2:].lstrip("|! ") if closes else line)
            elif not opens:
                outside += _html_rows(line[2:] if closes else written.strip())
        for table in tables:
            yield from self._table(table)
        yield from self._running_text(outside)

    def _table(self, table: OpenTable) -> Iterator[Block]:
        if lines := table.columns_of_a_list():
            yield from self._running_text([each for line in (table.caption, "", *lines) for each in _html_rows(line)])
        else:
            yield table.closed(self._headings, self._renderer)
            yield from self._boxes_in("".join(line for row in table.rows for cell in row for line in cell.lines))

    def _running_text(self, lines: list[str]) -> Iterator[Block]:
        """Lists and paragraphs. A single line break does not end a paragraph."""
        pending: list[str] = []
        for line, following in zip(lines, [*lines[1:], ""], strict=False):
            bare = line.strip(_BLANK)
            if not line.strip() or _ROW.match(bare) or bare.startswith("----"):
                yield from self._paragraph(pending)
                yield from chain(self._entries(bare), self._boxes_in(bare)) if _ROW.match(bare) else ()
                pending = [bare.lstrip("-")] if bare.startswith("-") else []
            elif leading := self._standing_alone(bare, "".join(pending[-1:]), following):
                if boxes := [*self._boxes_in(leading)]:
                    yield from chain(self._paragraph(pending), boxes)
                    pending = []
                templates = map(self._renderer.template_at, _TEMPLATE.findall(leading))
                yield from [self._template(each) for each in templates if not _has_named_fields(each)]
                pending += filter(None, [line.partition(leading)[2]])
            elif line.strip(f" {NOTHING}"):
                pending.append(line)
        yield from self._paragraph(pending)

    def _standing_alone(self, line: str, before: str, following: str) -> str:
        """The unknown templates that begin a line, unless they may be words of a sentence."""
        if not (leading := _LEADING_TEMPLATES.match(line)):
            return ""
        templates = [self._renderer.template_at(mark) for mark in _TEMPLATE.findall(leading[0])]
        rest, before = line[leading.end() :], before.rstrip(_BLANK)[-10:]
        is_box = any("\n" in each.wikitext or "infobox" in each.wikitext[:20].lower() for each in templates)
        first = (rest or following).lstrip(_BLANK)[:1]
        after_an_end = not before or _FINISHED.search(before) or (is_box and before.endswith(":"))
        before_a_start = not (first.islower() or (first and first in ",(–—-"))
        return leading[0] if after_an_end and before_a_start and (is_box or not rest) else ""

    def _paragraph(self, lines: list[str]) -> Iterator[Block]:
        if text := tidy(" ".join(lines)):
            sentences = split(text, conventions(self._renderer.language))
            yield Paragraph(self._headings, tuple(map(self._renderer.text, sentences)))
            yield from self._boxes_in(text)

    def _entries(self, line: str) -> Iterator[Entry]:
        content = line.lstrip("*#:;•")
        signs = line[: len(line) - len(content)]
        term = signs.endswith(";")
        both = _TERM.fullmatch(content) if term else None
        for is_term, text in zip((term, False), both.groups() if both else (content,), strict=False):
            if shown := tidy(text):
                yield Entry(self._headings, len(signs), is_term, self._renderer.text(shown))


def _html_rows(line: str) -> list[str]:
    """A line with its HTML lists and paragraphs on lines of their own. A list within a row is one level deeper."""
    if ROW not in line and GAP not in line:
        return [line]
    signs = row[0][:10] if (row := _ROW.match(line.lstrip(_BLANK))) else ""
    return line.replace(ROW, f"\n{signs}").replace(GAP, "\n\n").split("\n")


def _has_named_fields(template: Brackets) -> bool:
    return any(part.key is not None for part in template.parts)
