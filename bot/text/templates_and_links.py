"""Templates and links rendered to marked text, and marked text to what a reader sees.

A language's file gives the form of each template that it knows. In a form, {1} or {name} is that field, {a|b} the first
of them that is filled, {a|} one that may be empty, {last} the last unnamed field, {all} those joined by commas, {words}
by spaces, {rows} those as a list, and {amount} a figure or range with its unit. A form [[target|words]] is a link.
"""

import re
from collections.abc import Iterator, Mapping
from urllib.parse import unquote

from bot.text.html_tags import literal, unsealed, without_html
from bot.text.language_markup import conventions, form_of, is_unseen, without_namespace
from bot.text.marked_text import (
    FIRST_LINK,
    FIRST_TEMPLATE,
    LINE_END,
    LINK_END,
    LINK_START,
    MARK,
    MOST_MARKS,
    NOTHING,
    tidy,
    without_marks,
)
from bot.text.page_blocks import COMPASS_ROSE, OPAQUE, Link, Text
from bot.text.wikitext_tree import Brackets, Node, parse

MAX_SENTENCE = 3000
"""Characters. A longer sentence, list row, cell or field is not prose, and is one opaque token."""
LONGEST_EXPANSION = 20_000
"""Characters. A template that expands to more stays opaque."""

_FIELD = re.compile(r"\{([\w |-]+)\}")
_LINK_FORM = re.compile(r"\[\[(\{[^}]*\})\|?(.*)\]\]")
_RANGE = {"to", "and", "or", "by", "x", "-", "–", "to(-)", "and(-)"}
_COUNTRY_CODE = re.compile(r"\{\{\s*[A-Z]{2,3}\s*[|}]")  # {{BR}} is not {{br}}
_CODE = re.compile("[A-Z]{2,3}|[a-z]{2,3}")  # {{flag|CAN}} and {{ill|de|…}} link to no page of that name
_FAILED = re.compile(r'^\[\[:[^\[\]|:]+:[^\[\]|]+\]\]$|class="[^"]{0,40}\berror\b')  # a missing or broken template
_OTHER_WIKI = re.compile(
    r"[a-z]{2,3}(?:-[a-z-]+)?|simple|(?i:[bcdmnqsvw]|wikt|wiktionary|wikisource|wikivoyage|commons|wikipedia|help)"
)
_LANGUAGE = re.compile(r"(?!voy)[a-z]{2,3}(?:-[a-z-]+)?|simple")
_ROSE = re.compile(r"(?i)(?:compass.?rose|windroo?se?|rose.des.vents|rosa.d\w+.v\w+nt).*\.(?:svg|png|gif)$")
_LINK_MARK = re.compile(f"{LINK_START}|{LINK_END}")
_EXTERNAL_LINK = re.compile(r"\[(?:https?:|ftp:)?//[^\s\[\]]*+([^\[\]\n]*+)\]")
_STYLE = re.compile(r"'{2,}|__[A-Z]+__")


class Renderer:
    """Renders one section, and remembers what its marks stand for."""

    def __init__(self, language: str, expansions: Mapping[str, str]) -> None:
        self.language = language
        self._expansions = expansions
        self._trail = re.compile(f"[{trail}]*" if (trail := conventions(language).trail) else "")
        self._links: list[tuple[str, str]] = []
        self._unknown: list[Brackets] = []

    def marked(self, nodes: list[Node]) -> str:
        """Wikitext in which only lists, tables and entities are left to be read."""
        text = _EXTERNAL_LINK.sub(lambda link: link[1].strip() or NOTHING, self._rendered(nodes))
        return _STYLE.sub(lambda style: "'" if style[0] == "''''" else NOTHING, without_html(text))

    def text(self, marked: str) -> Text:
        """What a reader sees of marked text that has been through `tidy`."""
        if len(marked) > MAX_SENTENCE:
            return Text(OPAQUE, is_too_long=True)
        shown, *rest = MARK.split(marked)
        pieces, length = [shown], len(shown)
        links, templates, opened = [], [], None
        for mark, following in zip(rest[::2], rest[1::2], strict=True):
            if ord(mark) >= FIRST_TEMPLATE:
                templates.append(self.template_at(mark).wikitext)
                following = OPAQUE + following
            elif mark != LINK_END:
                opened = length, self._links[ord(mark) - FIRST_LINK]
            elif opened:
                links += [Link(opened[0], length, *opened[1])] if length > opened[0] else []
                opened = None
            pieces.append(following)
            length += len(following)
        return Text("".join(pieces), tuple(links), tuple(templates))

    def lines(self, marked: str) -> Text:
        """The text of a cell or field, which keeps its line breaks."""
        rows = (row.lstrip(f"*#:; {NOTHING}") for row in LINE_END.split(marked))
        return self.text("\n".join(filter(None, map(tidy, rows))))

    def template_at(self, mark: str) -> Brackets:
        return self._unknown[ord(mark) - FIRST_TEMPLATE]

    def _rendered(self, nodes: list[Node]) -> str:
        pieces: list[str] = []
        for node in nodes:
            if not isinstance(node, str):
                pieces.append(self._wikilink(node) if node.is_link else self._template(node))
            elif pieces and pieces[-1].endswith(LINK_END) and (trail := self._trail.match(node)):
                pieces[-1] = pieces[-1][:-1] + trail[0] + LINK_END
                pieces.append(node[trail.end() :])
            else:
                pieces.append(node)
        return "".join(pieces)

    def _wikilink(self, link: Brackets) -> str:
        target = self._rendered(link.parts[0].value).strip()
        prefix, colon, _ = target.partition(":")
        if colon and is_unseen(self.language, prefix):
            return COMPASS_ROSE if _ROSE.search(target) else NOTHING
        if colon and _LANGUAGE.fullmatch(prefix):  # it goes to the sidebar, though with words it was meant for the text
            return OPAQUE if len(link.parts) > 1 else NOTHING
        return self._link(target, self._rendered(link.parts[-1].value) if len(link.parts) > 1 else "")

    def _link(self, target: str, words: str) -> str:
        words = " ".join((words.strip() or target.lstrip(":")).split()).replace("|", literal("|"))
        prefix, colon, _ = target.lstrip(":").partition(":")
        title, _, section = tidy(unquote(target).replace("_", " ")).lstrip(": ").partition("#")
        elsewhere = colon and (_OTHER_WIKI.fullmatch(prefix) or is_unseen(self.language, prefix))
        if elsewhere or not title or MARK.search(title + section) or len(self._links) >= MOST_MARKS:
            return words
        self._links.append((title[0].upper() + title[1:].rstrip(), section.strip()))
        return chr(FIRST_LINK + len(self._links) - 1) + _LINK_MARK.sub("", words) + LINK_END

    def _template(self, template: Brackets) -> str:
        shown = self._known(template) or self._expanded(template)
        if shown or len(self._unknown) >= MOST_MARKS:
            return shown or OPAQUE
        self._unknown.append(template)
        return chr(FIRST_TEMPLATE + len(self._unknown) - 1)

    def _known(self, template: Brackets) -> str | None:
        name, fields = read_template(template, self.language)
        form = form_of(self.language, name)
        if form is None or _COUNTRY_CODE.match(template.wikitext):
            return None
        if "{" not in form:
            return form or NOTHING
        values = _with_summaries({key: self._rendered(nodes).strip() for key, nodes in fields.items()})
        if link := _LINK_FORM.fullmatch(form):
            target, words = _filled(link[1], values), _filled(link[2], values)
            return self._link(target, words or "") if target and not _CODE.fullmatch(target) else None
        shown = _filled(form, values)
        return NOTHING if shown == "" else shown

    def _expanded(self, template: Brackets) -> str | None:
        expansion = self._expansions.get(template.wikitext)
        if expansion is None or len(expansion) > LONGEST_EXPANSION or _FAILED.search(expansion):
            return None
        expansions, self._expansions = self._expansions, {}  # an expansion that names itself must not loop
        shown = self._rendered(parse(unsealed(without_marks(expansion))))
        self._expansions = expansions
        return shown or NOTHING


def _with_summaries(fields: dict[str, str]) -> dict[str, str]:
    unnamed = [value for key, value in fields.items() if key.isdecimal() and value]
    return fields | {
        "last": "".join(unnamed[-1:]),
        "all": ", ".join(unnamed),
        "words": " ".join(unnamed),
        "rows": "".join(f"<li>{value}" for value in unnamed),
        "amount": " ".join(unnamed[: 4 if len(unnamed) > 3 and unnamed[1] in _RANGE else 2]),
    }


def _filled(form: str, fields: dict[str, str]) -> str | None:
    """None where a field that the form needs is empty."""
    pieces = _FIELD.split(form)
    for at in range(1, len(pieces), 2):
        keys = pieces[at].split("|")
        pieces[at] = next(filter(None, map(fields.get, keys)), "")
        if not pieces[at] and "" not in keys:
            return None
    return "".join(pieces)


class Fields(Mapping[str, Text]):
    """The fields of a template, each rendered when it is asked for."""

    def __init__(self, fields: dict[str, list[Node]], renderer: Renderer) -> None:
        self._fields, self._renderer = fields, renderer

    def __getitem__(self, key: str) -> Text:
        return self._renderer.lines(self._renderer.marked(self._fields[key]))

    def __contains__(self, key: object) -> bool:
        return key in self._fields

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)


def read_template(template: Brackets, language: str) -> tuple[str, dict[str, list[Node]]]:
    """Its name and its fields. What follows the colon of {{formatnum:12}} and the like is the first field."""
    first, *rest = template.parts[0].value or [""]
    name, colon, argument = without_namespace(language, first if isinstance(first, str) else OPAQUE).partition(":")
    fields: dict[str, list[Node]] = {"1": [argument, *rest]} if colon else {}
    unnamed = len(fields)
    for part in template.parts[1:]:
        unnamed += part.key is None
        fields[str(unnamed) if part.key is None else _folded(part.key)] = part.value
    return _folded([name, *(() if colon else rest)]) + colon, fields


def _folded(nodes: list[Node]) -> str:
    text = "".join([node if isinstance(node, str) else OPAQUE for node in nodes])
    return " ".join(text.replace("_", " ").replace(NOTHING, "").split()).casefold()
